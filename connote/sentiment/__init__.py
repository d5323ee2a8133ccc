"""Scores reviews from n-gram evidence and the embeddings, in any domain of the tree."""

from connote.sentiment.opinions import Opinions, Tone, Tones
from connote.sentiment.scorer import Scorer, Scores

__all__ = ["Opinions", "Scorer", "Scores", "Tone", "Tones"]
