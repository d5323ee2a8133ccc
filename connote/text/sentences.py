"""Where sentences start, by ICU's rules."""

import re
from itertools import pairwise

import numpy as np
from icu4py.breakers import SentenceBreaker

from connote.arrays import Array
from connote.text.scanner import PlacedUnits

_RUN_ON = re.compile(r"\.(?<=[a-z]{2}\.)(?=[A-Z][a-z'’ ])")
"""Exports drop line breaks, and ICU reads "one star.I sent it back" as one sentence."""
_CAPITAL_START = re.compile(r"[.!?]\s+[A-Z]")
_LOWER_CASE_STOP = re.compile(r"\.(?<!\.\.)(?<!\.\w\.)(?=\s+[a-z])")


def _with_plain_stops(text: str) -> str:
    """ICU takes a stop before a small letter for an abbreviation's, but some writers use no capitals."""
    return text if _CAPITAL_START.search(text) else _LOWER_CASE_STOP.sub("!", text)


def sentence_starts(units: PlacedUnits) -> Array:
    """The first unit of each sentence. No sentence spans two texts."""
    text, starts = units.text.encode(errors="replace").decode(), units.text_starts  # ICU refuses half a pair.
    # One call for all the texts is twice as fast. A new paragraph always starts a sentence.
    joined = "".join(
        _with_plain_stops(text[start:stop]) + "\u2029" for start, stop in pairwise(starts.tolist())
    )
    joined = _RUN_ON.sub("!", joined)
    lengths = np.fromiter(map(len, SentenceBreaker(joined, "und")), np.int32)  # Its offsets count UTF-16.
    places = lengths.cumsum() - lengths
    places -= (starts[1:] + np.arange(1, len(starts))).searchsorted(places, "right")
    firsts = np.unique(units.begins.searchsorted(places.astype(np.int32)))
    return firsts[firsts < len(units.keys)]
