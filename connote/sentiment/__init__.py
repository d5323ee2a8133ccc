"""Scores reviews from n-gram evidence and the embeddings, in any domain of the tree."""

from connote.sentiment.scorer import Scorer, Scores

__all__ = ["Scorer", "Scores"]
