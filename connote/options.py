"""An option is declared once: as a parameter or a dataclass field, with an `About` in its annotation.

Python's checks and help, the HTTP schemas and the command line are all made from that declaration.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache
from numbers import Real
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from connote.errors import InputError
from connote.suggest import closest

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class About:
    """What an option, or a field of a reply, means."""

    help: str
    least: float | None = None
    most: float | None = None
    example: Any = None
    metavar: str | None = None
    flags: tuple[str, ...] = ()
    """Its spellings on the command line, where the name alone does not give them."""

    def __hash__(self) -> int:  # `typing` hashes annotations, and an example may be a list.
        return hash(self.help)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        examples = {} if self.example is None else {"examples": [self.example]}
        return {**handler(schema), "description": self.help, **examples}


@dataclass(frozen=True)
class Option:
    name: str
    type: Any
    default: Any
    about: About

    @property
    def choices(self) -> tuple[Any, ...]:
        literals = (member for member in members(self.type) if get_origin(member) is Literal)
        return get_args(next(literals, None))

    def checker(self) -> Callable[[Any], None] | None:
        """What refuses a value outside the option's range or choices, if it has any."""
        name, least, most, choices = self.name, self.about.least, self.about.most, self.choices
        allowed = (None,) if type(None) in members(self.type) else ()

        def check_range(value: Any) -> None:
            is_number = isinstance(value, (int, float, Real))  # The first two are quick to check.
            if value not in allowed and not (
                is_number and value >= least and (most is None or value <= most)
            ):
                bounds = f"{least} or more" if most is None else f"between {least} and {most:,}"
                raise InputError(f"{name} must be {bounds}; it is {value!r}.", param=name)

        def check_choice(value: Any) -> None:
            if value not in choices and value not in allowed:
                raise InputError(f"{name} must be one of {', '.join(choices)}; it is {value!r}.", param=name)

        return check_choice if choices else None if least is None else check_range


def members(annotation: Any) -> tuple[Any, ...]:
    """The alternatives of a union, or else the type itself."""
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


@cache
def options_of(declaration: Callable[..., Any]) -> dict[str, Option]:
    """The parameters of a function, or the fields of a dataclass, that have an `About`."""

    def found() -> Iterator[Option]:
        for name, parameter in inspect.signature(declaration).parameters.items():
            if get_origin(parameter.annotation) is Annotated:
                kind, *notes = get_args(parameter.annotation)
                if abouts := [note for note in notes if isinstance(note, About)]:
                    yield Option(name, kind, parameter.default, abouts[-1])

    return {option.name: option for option in found()}


def check_options(declaration: Callable[..., Any], values: Mapping[str, Any]) -> None:
    for name, option in options_of(declaration).items():
        if name in values and (check := option.checker()):
            check(values[name])


class Checked:
    """A dataclass of options, which holds them to their limits."""

    def __post_init__(self) -> None:
        check_options(type(self), vars(self))


def groups_of(declaration: Callable[..., Any]) -> dict[str, type]:
    """Its parameters that are themselves dataclasses of options."""
    annotations = {name: each.annotation for name, each in inspect.signature(declaration).parameters.items()}
    return {name: kind for name, kind in annotations.items() if isinstance(kind, type) and is_dataclass(kind)}


def all_options(*declarations: Callable[..., Any]) -> dict[str, Option]:
    """Their options, and those of their groups."""
    found: dict[str, Option] = {}
    for declaration in declarations:
        found |= options_of(declaration) | all_options(*groups_of(declaration).values())
    return found


def build(values: Mapping[str, Any], *kinds: type) -> list[Any]:
    """Make each dataclass, with its groups, from one flat set of keyword arguments."""
    known = list(all_options(*kinds))
    for name in values.keys() - known:
        candidates = closest(name, known, limit=3)
        advice = f"Did you mean: {', '.join(candidates)}?" if candidates else f"There are {', '.join(known)}."
        raise InputError(f"There is no option {name!r}. {advice}", param=name, candidates=candidates)

    def made(kind: type) -> Any:
        own = {name: values[name] for name in options_of(kind) if name in values}
        return kind(**own, **{name: made(group) for name, group in groups_of(kind).items()})

    return list(map(made, kinds))


def explained(function: Callable[..., Any], *declarations: Callable[..., Any]) -> str:
    """The function's docstring, followed by each of its options and those of the declarations."""
    lines = [inspect.getdoc(function) or "", "", "Args:"]
    own = options_of(function)
    for option in (own | all_options(*declarations) | own).values():  # Its own come first, and prevail.
        choices = f" One of {', '.join(map(repr, option.choices))}." if option.choices else ""
        lines.append(f"    {option.name}: {option.about.help}{choices}")
    return "\n".join(lines) if lines[3:] else lines[0]
