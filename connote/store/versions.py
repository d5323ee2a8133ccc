"""Versions as the catalogue lists them, and how `name@version` finds one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from typing_extensions import TypedDict

from connote.errors import InputError
from connote.store.errors import NewerFormat, UnknownModel

FORMAT = 2
"""Goes up when an older release would misread a version's tables."""
DEFAULT_NAME = "default"


@dataclass(frozen=True)
class Published:
    model: str
    live: bool


@dataclass(frozen=True)
class Version:
    name: str
    version: int
    uid: str
    """Random, so it tells apart the `default@1` of two stores."""
    fingerprint: str
    """Of its contents, so it is the same in any store."""
    live: bool
    kept: bool
    """Pruning spares it."""
    promotion: int | None
    """Its place in the order of going live, unless it never did or was rolled back."""
    format: int
    created: str
    method: str
    words: int
    domains: int
    reviews: int
    bytes: int
    settings: dict[str, Any]
    metrics: dict[str, Any]

    @property
    def model(self) -> str:
        return f"{self.name}@{self.version}"

    def as_dict(self) -> "VersionSummary":
        return cast(VersionSummary, {name: getattr(self, name) for name in VersionSummary.__annotations__})

    def check_format(self) -> None:
        if self.format > FORMAT:
            raise NewerFormat(
                f"{self.model} was made by a newer release (format {self.format}; "
                f"this one reads up to {FORMAT}). Upgrade Connote.",
                param="model",
            )


class VersionSummary(TypedDict):
    """What callers see of a `Version`."""

    model: str
    name: str
    version: int
    fingerprint: str
    live: bool
    kept: bool
    format: int
    created: str
    method: str
    words: int
    domains: int
    reviews: int
    bytes: int
    settings: dict[str, Any]
    metrics: dict[str, Any]


def check_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        raise InputError(
            f"{name[:100]!r} cannot name a model. Use up to 64 letters, digits, '.', '_' and '-', "
            "starting with a letter or digit.",
            param="name",
        )


def resolve(versions: Sequence[Version], model: str | None) -> Version:
    """Find `name@version`, or a name's live version. With no name: `default`, or else the oldest name."""
    name, pinned, number = (model or "").partition("@")
    if not name:
        name = DEFAULT_NAME if any(each.name == DEFAULT_NAME for each in versions) else versions[0].name
    named = [each for each in versions if each.name == name]
    for each in named:
        if str(each.version) == number if pinned else each.live:
            return each
    candidates = [each.model for each in named or [each for each in versions if each.live]][-20:]
    raise UnknownModel(
        f"There is no model {str(model)[:100]!r}. The store has: {', '.join(candidates)}.",
        param="model",
        candidates=candidates,
    )


def formerly_live(versions: Sequence[Version], name: str) -> list[Version]:
    """Where successive rollbacks of a name would lead."""
    earlier = [each for each in versions if each.name == name and each.promotion and not each.live]
    return sorted(earlier, key=lambda each: -(each.promotion or 0))
