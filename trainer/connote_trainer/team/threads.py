"""How a stage spreads its pieces over all the threads of all the processes.

Every process runs every stage, on its own copy of the corpus. A stage cuts its work into pieces, and either

    for result in team.map(count, pieces):    # takes each piece's result, in order, in every process,
        total += result

    team.each(add_to_total, pieces)           # or lets the pieces fill a table,
    team.ranks.sum(total)                     # and adds up the processes' tables.

With `map`, the result is the same for any team. The pieces themselves must not use the team.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

import numpy as np

from connote.arrays import Array
from connote_trainer.team.ranks import Ranks

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_AHEAD = 4
"""Pieces for each thread that may be under way or waiting. So memory is bounded, and Ctrl-C is quick."""
_SENT_AT_ONCE = 8
"""Results for each thread. With fewer, the processes would often wait for each other."""
_MOST_OWNERS = 8
"""In a process. An owner reads everything to find its own rows, so more would gain little."""


@dataclass(frozen=True)
class Team:
    threads: int = 1
    """In each process."""
    ranks: Ranks = field(default_factory=Ranks)

    def map(self, work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        """What `work` makes of each piece, in order. Results are pickled, so small ones are best."""
        own = self._own_results(work, pieces)
        return own if self.ranks.size == 1 else self._all_results(own)

    def each(self, work: Callable[[Piece], object], pieces: Iterable[Piece]) -> None:
        """Do this process's share of the pieces."""
        deque(self._own_results(work, pieces), maxlen=0)

    def split(self, rows: int) -> list[Array]:
        """A mask of rows for each thread of each process, as the pieces of `each`.

        Where every row is filled by its owner alone, a table is the same for any team.
        """
        owners = self.ranks.size * min(self.threads, _MOST_OWNERS)
        # In runs, so that threads seldom write to the same cache line.
        return [np.arange(rows) // 4 % owners == owner for owner in range(owners)]

    def _own_results(self, work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
        if self.threads == 1:
            yield from map(work, self.ranks.share(pieces))
            return
        pool, waiting = ThreadPoolExecutor(self.threads), deque[Future[Result]]()
        try:
            for piece in self.ranks.share(pieces):
                waiting.append(pool.submit(work, piece))
                if len(waiting) >= _AHEAD * self.threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _all_results(self, own: Iterator[Result]) -> Iterator[Result]:
        while any(shares := self.ranks.gather(list(islice(own, _SENT_AT_ONCE * self.threads)))):
            for turn in range(len(shares[0])):
                yield from (share[turn] for share in shares if turn < len(share))
