"""The token corpus on disk. Only `trainer.corpus.build` needs more than NumPy."""

from trainer.corpus.arrays import Corpus

__all__ = ["Corpus"]
