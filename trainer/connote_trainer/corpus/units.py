"""Reads stored reviews back in the form that the scanner gives them at query time."""

import numpy as np

from connote.arrays import Array
from connote.text import Units
from connote_trainer.corpus.arrays import FLAG_BITS, Corpus


def unpack_units(stream: Array, starts: Array, unit_keys: Array) -> Units:
    packed = stream[starts[0] : starts[-1]]
    flags = packed.astype(np.uint8) & (1 << FLAG_BITS) - 1
    return Units(starts - starts[0], unit_keys.take(packed >> FLAG_BITS), flags)


def units_of(corpus: Corpus, first: int, stop: int) -> Units:
    return unpack_units(corpus.units, corpus.unit_starts[first : stop + 1], corpus.unit_keys)
