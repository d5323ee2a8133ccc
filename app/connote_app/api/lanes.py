"""Where slow queries run, so that the event loop stays free for probes and small ones."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from connote_app.api.errors import Overloaded

Result = TypeVar("Result")


class Lane:
    """A few threads and a bounded queue. Only the event loop may call it."""

    def __init__(self, threads: int, queue: int) -> None:
        self._pool = ThreadPoolExecutor(threads)
        self._queue = queue
        self._free = threads + queue

    async def run(self, client: Receive, work: Callable[..., Result], *arguments: Any) -> Result:
        """Work whose client hangs up leaves the queue at once."""
        if not self._free:
            raise Overloaded(
                f"The server is busy, and its queue of {self._queue:,} (CONNOTE_MAX_QUEUE) is full. "
                "Try again in a moment."
            )
        self._free -= 1
        job, gone = self._pool.submit(work, *arguments), asyncio.ensure_future(_hang_up(client))
        try:
            result: asyncio.Future[Any] = asyncio.wrap_future(job)
            await asyncio.wait((result, gone), return_when=asyncio.FIRST_COMPLETED)
            if job.cancel():
                raise ClientDisconnect
            return await result
        finally:
            gone.cancel()
            self._free += 1


async def _hang_up(client: Receive) -> None:
    while (await client())["type"] != "http.disconnect":
        pass
