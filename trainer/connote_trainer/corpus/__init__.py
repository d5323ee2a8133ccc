"""The token corpus on disk. Only `connote_trainer.corpus.build` needs more than NumPy."""

from connote_trainer.corpus.arrays import Corpus

__all__ = ["Corpus"]
