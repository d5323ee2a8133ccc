"""Judges a stored model on reviews that it has not seen."""

from trainer.evaluation.report import evaluate

__all__ = ["evaluate"]
