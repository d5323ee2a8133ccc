"""Where slow queries run, so that the event loop stays free for probes and small ones."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from app.api.errors import Overloaded

Result = TypeVar("Result")


class Lane:
    """A few threads and a bounded queue. Only the event loop may call it."""

    def __init__(self, threads: int, queue: int) -> None:
        self._pool = ThreadPoolExecutor(threads)
        self._queue = queue
        self._free = threads + queue

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        if not self._free:
            raise Overloaded(
                f"The server is busy, and its queue of {self._queue:,} (CONNOTE_MAX_QUEUE) is full. "
                "Try again in a moment."
            )
        self._free -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work, *arguments)
        finally:
            self._free += 1
