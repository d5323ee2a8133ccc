"""Makes sure that a phrase is nobody's own text."""

from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.text import Lexicon, scan
from connote.text.lexicon import find_slot
from connote.text.scanner import chain
from connote.topics.stored import LEAST_PEOPLE
from connote_trainer.corpus import Corpus
from connote_trainer.team import Team
from connote_trainer.topics.pieces import Piece, over_pieces


def are_shared(corpus: Corpus, texts: Sequence[str], team: Team) -> Array:
    """Whether `LEAST_PEOPLE` distinct people wrote each text, word for word, anywhere in their reviews."""
    units = scan(texts)
    # Every start of a text is in the table too, so that a search stops at the first word that leads nowhere.
    keys, rows = np.unique(_running_keys(units.keys, units.starts), return_inverse=True)
    table = Lexicon.build(keys, np.arange(len(keys), dtype=np.int32))
    met, people = np.zeros((len(keys), LEAST_PEOPLE), np.uint64), np.zeros(len(keys), np.uint8)
    wholes = rows[units.starts[1:] - 1]
    is_whole = np.bincount(wholes, minlength=len(keys)) > 0

    def find(piece: Piece) -> tuple[Array, Array, Array]:
        found = _find(table.keys, table.words, is_whole, piece.units.keys, piece.units.starts)
        return *found, corpus.authors[piece.reviews]

    for found in over_pieces(corpus, find, team):
        _meet(*found, met, people)
    return people[wholes] == LEAST_PEOPLE


@kernel
def _running_keys(keys: Array, starts: Array) -> Array:
    running = keys.copy()
    for text in range(len(starts) - 1):
        for at in range(starts[text] + 1, starts[text + 1]):
            running[at] = chain(running[at - 1], keys[at])
    return running


@kernel
def _find(
    table_keys: Array, table_rows: Array, is_whole: Array, keys: Array, starts: Array
) -> tuple[Array, Array]:
    """The rows of the whole texts that the reviews have, and where each review's start."""
    found, found_starts = [], np.zeros_like(starts)
    for review in range(len(starts) - 1):
        for first in range(starts[review], starts[review + 1]):
            key = keys[first]
            for at in range(first + 1, starts[review + 1] + 1):
                row = table_rows[find_slot(table_keys, table_rows, key)]
                if row < 0:
                    break
                if is_whole[row]:
                    found.append(row)
                key = chain(key, keys[min(at, len(keys) - 1)])
        found_starts[review + 1] = len(found)
    return np.array(found, np.int32), found_starts


@kernel
def _meet(rows: Array, starts: Array, authors: Array, met: Array, people: Array) -> None:
    for review, author in enumerate(authors):
        for row in rows[starts[review] : starts[review + 1]]:
            if people[row] < LEAST_PEOPLE and author not in met[row, : people[row]]:
                met[row, people[row]] = author
                people[row] += 1
