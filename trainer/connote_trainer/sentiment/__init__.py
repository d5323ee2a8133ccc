"""Trains the sentiment scorer."""

from connote_trainer.sentiment.train import add_scorer, train_sentiment

__all__ = ["add_scorer", "train_sentiment"]
