"""All that decides the course of a fit, as data for the one training loop."""

import math
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, Self

from connote.tables import Tables

BLOCK = 16
"""Positions of one review whose gradients are taken together, so that each row is written once for all."""

SCORE_LIMIT = 8.0
"""Scores are clipped here before the sigmoid."""


@dataclass(frozen=True)
class FitPlan:
    name: str
    """Of the method."""
    step: Literal["tree", "dse"]
    dim: int
    window: int
    negatives: int
    subsample: float
    spared_uses: int
    """A small corpus has little to spare, so the default threshold is at least this many uses."""
    learning_rate: float
    sigma: float
    sentiment_weight: float
    negative_groups: int
    """How many sets of negatives a block draws. The positions of a group share one."""
    min_uses: int
    """A node has a row of its own for the words that it uses this often."""
    offset_pace: float
    """A node's own rows learn at this share of the rate."""
    direction_pace: float
    epochs: int = 0
    seed: int = 0
    discounts_kind_domains: bool = False
    """A label is predicted beyond its domain's own share of positive reviews."""

    @classmethod
    def of(cls, tables: Tables) -> Self:
        """The plan that a model was fitted by. A field that its release lacked takes its default."""
        stored = {
            each.name: tables.settings[each.name] for each in fields(cls) if each.name in tables.settings
        }
        return cls(**{**stored, "sigma": stored["sigma"] or math.inf})

    @property
    def is_mixture(self) -> bool:
        """Each word has a common vector and one for each domain, and p(z) chooses between them."""
        return self.step == "dse"

    def as_json(self) -> dict[str, Any]:
        return {name: None if value == math.inf else value for name, value in asdict(self).items()}
