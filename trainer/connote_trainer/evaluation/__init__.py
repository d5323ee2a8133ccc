"""Judges a stored model on reviews that it has not seen."""

from connote_trainer.evaluation.report import evaluate

__all__ = ["evaluate"]
