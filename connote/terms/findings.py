"""What a method finds when it compares two sides, before the words are put in order."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.queries.terms import Kind
from connote.tables import Embeddings, Tables
from connote.terms.figures import WordFigures
from connote.terms.sides import Side
from connote.terms.statistics import Shifts


@dataclass(frozen=True)
class Findings:
    """The arrays run in parallel with the sides' words."""

    here: Side
    there: Side
    shifts: Shifts | None
    """None where the sides have too little in common to tell."""
    p_common: Array | None
    polarity: Array | None
    polarity_against: Array | None


Finder = Callable[[Tables, WordFigures, Kind, int, int], Findings]
"""Takes the node, and then the node that it is compared with."""


def distances(here: Side, there: Side) -> Array:
    """Between each word's vectors on the two sides."""
    embeddings, lineages = Embeddings.read(here.tables.arrays), here.tables.taxonomy.lineages
    ours, theirs = (embeddings.at(lineages[side.node], side.words) for side in (here, there))
    return np.linalg.norm(ours - theirs, axis=1)
