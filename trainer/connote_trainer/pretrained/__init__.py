"""Vectors that were learnt from other text: `--pretrained`. Only the trainer ever needs their source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `--help` reads this module, and must not wait for NumPy.
    from connote.arrays import Array

Encoder = Callable[[Sequence[str]], "Array"]
"""Gives a row for each term, of zeros if it has none."""


@dataclass(frozen=True)
class Pretrained:
    name: str
    encode: Encoder = field(repr=False)
