"""The three methods, as data for the one training loop."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from connote.limits import check_choice, check_range
from trainer.settings import FitSettings, MethodName

BLOCK = 16
"""Positions of one review whose gradients are taken together, so that each row is written once for all."""

SCORE_LIMIT = 8.0
"""Scores are clipped here before the sigmoid."""


@dataclass(frozen=True)
class Method:
    name: MethodName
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

    def as_json(self) -> dict[str, Any]:
        return {name: None if value == math.inf else value for name, value in asdict(self).items()}


_JOINT = Method(
    name="joint",
    step="tree",
    dim=100,
    window=5,
    negatives=10,
    subsample=1e-4,
    spared_uses=30,  # With more, a small corpus has "the" and "is" among every word's neighbours.
    learning_rate=0.03,
    sigma=0.5,
    sentiment_weight=1.0,
    negative_groups=1,
    min_uses=5,
    offset_pace=1.0,
    direction_pace=0.0,
)

METHODS = {
    "joint": _JOINT,
    "hierarchical": replace(
        _JOINT,
        name="hierarchical",
        dim=100,
        window=4,
        negatives=10,
        subsample=1e-4,
        spared_uses=300,
        learning_rate=0.025,
        sigma=0.2,
        sentiment_weight=0.0,
        offset_pace=0.3,
    ),
    "dse": Method(
        name="dse",
        step="dse",
        dim=200,
        window=3,
        negatives=5,
        subsample=1e-3,
        spared_uses=300,
        learning_rate=0.0125,
        sigma=math.inf,
        sentiment_weight=1.0,
        negative_groups=4,
        min_uses=1,
        offset_pace=1.0,
        direction_pace=0.005,
    ),
}


def default_epochs(tokens: int) -> int:
    """A small corpus needs many passes to settle, and a huge one few."""
    return min(60, max(3, round(10 * (1e7 / max(tokens, 1)) ** 0.35)))


def choose_method(settings: FitSettings, tokens: int) -> Method:
    """Fill in what the settings leave open."""
    check_settings(settings)
    given = {
        name: value for name, value in asdict(settings).items() if value is not None and name != "method"
    }
    method = METHODS[settings.method]
    subsample = min(max(method.subsample, round(method.spared_uses / max(tokens, 1), 5)), 0.01)
    return replace(method, **{"epochs": default_epochs(tokens), "subsample": subsample, **given})


_RANGES = {
    "dim": (2, 512),
    "window": (1, 24),
    "negatives": (1, 32),
    "subsample": (0, 1),
    "epochs": (1, 10_000),
    "learning_rate": (1e-6, 1_000),
    "sigma": (1e-3, 1e6),
    "sentiment_weight": (0, 100),
    "seed": (0, 2**32 - 1),
}


def check_settings(settings: FitSettings) -> None:
    check_choice("method", settings.method, tuple(METHODS))
    for name, (least, most) in _RANGES.items():
        if (value := getattr(settings, name)) is not None:
            check_range(name, value, least, most)
