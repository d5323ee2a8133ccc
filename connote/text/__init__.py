"""The one tokeniser. `scan` cuts text into units, and a model's `Lexicon` turns units into its words."""

from connote.text.lexicon import CONTINUED, UNKNOWN, Lexicon
from connote.text.phrases import Phrases, terms_of
from connote.text.scanner import GLUED, WORD, PlacedUnits, Units, scan

__all__ = [
    "CONTINUED",
    "GLUED",
    "UNKNOWN",
    "WORD",
    "Lexicon",
    "Phrases",
    "PlacedUnits",
    "Units",
    "scan",
    "terms_of",
]
