"""Sentences from the reviews, stored on request, and their index."""
