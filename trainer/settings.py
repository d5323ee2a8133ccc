"""The options of a training run. `None` means that the value is chosen to suit the corpus."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

MethodName = Literal["joint", "dse", "hierarchical"]
DeviceName = Literal["auto", "cpu", "cuda"]


@dataclass(frozen=True)
class CorpusSettings:
    min_reviews: int | None = None
    """Smaller categories merge into their parent."""
    max_depth: int | None = None
    min_count: int | None = None
    max_words: int = 100_000
    min_words: int = 0
    """Shorter reviews are not fitted."""
    stem: bool = False
    stop_words: bool = False


@dataclass(frozen=True)
class FitSettings:
    method: MethodName = "joint"
    dim: int | None = None
    window: int | None = None
    negatives: int | None = None
    subsample: float | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    sigma: float | None = None
    """The spread of a node's vector around its parent's."""
    sentiment_weight: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class RunSettings:
    device: DeviceName = "auto"
    threads: int | None = None
    resume: bool = False
    checkpoint: Path | None = None
    checkpoint_seconds: float = 10.0
    work_dir: Path | None = None
