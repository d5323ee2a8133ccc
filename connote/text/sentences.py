"""Where sentences start, by ICU's rules."""

from itertools import pairwise

import numpy as np
from icu4py.breakers import SentenceBreaker

from connote.arrays import Array
from connote.text.scanner import PlacedUnits


def sentence_starts(units: PlacedUnits) -> Array:
    """The first unit of each sentence. No sentence spans two texts."""
    text, places = units.text.encode(errors="replace").decode(), []  # ICU refuses half a surrogate pair.
    for start, stop in pairwise(units.text_starts.tolist()):
        for sentence in SentenceBreaker(text[start:stop], "und"):  # Its own offsets count UTF-16 units.
            places.append(start)
            start += len(sentence)
    firsts = np.unique(units.begins.searchsorted(np.array(places, np.int32)))
    return firsts[firsts < len(units.keys)]
