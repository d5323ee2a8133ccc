"""Trains the sentiment scorer."""

from trainer.sentiment.train import train_sentiment

__all__ = ["train_sentiment"]
