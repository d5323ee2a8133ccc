"""What the processes of a run tell each other. Here there is one; `distributed.py` has those of torchrun."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from connote.errors import InputError

Value = TypeVar("Value")


class Replica:
    """A table of which each process trains its own copy."""

    def settle(self) -> None:
        """Note that the copies are equal, after a change that every process made."""

    def merge(self) -> None:
        """Make them equal again, by combining what each process has learnt since."""

    def revert(self) -> None:
        """Make them equal again, by forgetting it."""


class Ranks:
    """All processes must make the same calls in the same order, since each call waits for the others."""

    size, rank = 1, 0

    @property
    def leads(self) -> bool:
        """The leader saves checkpoints and publishes."""
        return self.rank == 0

    def share(self, pieces: Iterable[Value]) -> Iterator[Value]:
        return islice(pieces, self.rank, None, self.size)

    def gather(self, value: Value) -> list[Value]:
        """Every process's value, in order of rank."""
        return [value]

    def agreed(self, value: Value) -> Value:
        """The leader's value.

        Hosts may round differently, and then choose other terms or axes. So what the pieces of a stage
        read must pass through here, if it was computed from floats since the stage began.
        """
        return value

    def sum(self, table: Any) -> None:
        """Add the other processes' tables to this one, which is an array or a tensor."""

    def replica(self, table: Any) -> Replica:
        """`table` has rows, and is the same in every process so far."""
        return Replica()

    def check_same(self, about: Mapping[str, Any]) -> None:
        everyone = self.gather(about)
        if differing := sorted({name for other in everyone for name in about if other[name] != about[name]}):
            raise InputError(
                f"The processes differ in {', '.join(differing)}. Give each the same files and options."
            )
