"""What all queries share."""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

from typing_extensions import TypedDict

from connote.errors import InputError
from connote.options import About, explained, options_of

if TYPE_CHECKING:
    from connote.arrays import Array as Vector
    from connote.parts import Parts
else:
    Vector = list[float] | str  # A float32 array in Python. In JSON a list, or base64 on request.

__all__ = ["Vector"]

Function = TypeVar("Function", bound=Callable[..., Any])

DOMAIN_HELP = "An id, a full path such as 'Home > Kitchen', or a leaf name that is unique."
DomainName = Annotated[
    str | None, About(f"{DOMAIN_HELP} Left out, it is the root.", metavar="DOMAIN", flags=("--domain", "-d"))
]
Words = str | Sequence[str]
PCommon = Annotated[float | None, About("The chance that the word is used here as it is elsewhere.")]
Polarity = Annotated[float | None, About("From -1, blame, to 1, praise. Null without labels.")]


class Reply(TypedDict):
    model: Annotated[str, About("The exact version that answered.", example="default@1")]
    fingerprint: Annotated[str, About("A digest of its contents. Two stores' `default@1` differ in it.")]


class DomainReply(Reply):
    domain: Annotated[str, About("The domain that answered.")]


class Queries:
    """The base of the classes that together make `Model`."""

    name: str

    @functools.cached_property
    def _parts(self) -> "Parts":
        """Reached only once `close` has removed the instance's own."""
        raise InputError(f"The model {self.name} is closed.")

    def _reply(self) -> Reply:
        return {"model": self.name, "fingerprint": self._parts.fingerprint}

    def _reply_in(self, node: int) -> DomainReply:
        parts = self._parts
        return {"model": self.name, "fingerprint": parts.fingerprint, "domain": parts.tree[node].name}


def query(method: Function) -> Function:
    """Hold a method's arguments to their declared limits, and list them in its help."""
    checks = {name: check for name, option in options_of(method).items() if (check := option.checker())}
    by_place = [
        (place, checks[name])
        for place, name in enumerate(inspect.signature(method).parameters)
        if name in checks
    ]

    @functools.wraps(method)
    def checked(*arguments: Any, **named: Any) -> Any:
        for place, check in by_place:
            if place >= len(arguments):
                break
            check(arguments[place])
        for name in named:
            if name in checks:
                checks[name](named[name])
        return method(*arguments, **named)

    checked.__doc__ = explained(method)
    return cast(Function, checked)


def listed(words: str | Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)
