"""Scores every row of a review file or table. It is in the trainer because the readers are."""

from connote_trainer.scoring.columns import RowScorer
from connote_trainer.scoring.files import score_rows

__all__ = ["RowScorer", "score_rows"]
