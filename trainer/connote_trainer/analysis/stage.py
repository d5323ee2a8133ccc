"""What follows the fit is a list of stages. Each method names its own, in `connote_trainer.methods`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from connote.tables import Tables
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import FitPlan
from connote_trainer.recipe import Recipe
from connote_trainer.team import Ranks, Team

if TYPE_CHECKING:
    from connote_trainer.corpus.scanning import ShuffledReviews


@dataclass(frozen=True)
class Work:
    corpus: Corpus
    tables: Tables
    """The model so far."""
    plan: FitPlan
    recipe: Recipe
    threads: int = 1
    reviews: "ShuffledReviews | None" = None
    """Their text, in the corpus's order, where it is still at hand."""
    ranks: Ranks = field(default_factory=Ranks)
    scratch: Path | None = None
    """A folder for what grows with the corpus."""

    @property
    def team(self) -> Team:
        return Team(self.threads, self.ranks)


Stage = Callable[[Work], Tables]
