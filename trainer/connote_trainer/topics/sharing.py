"""Makes sure that a phrase is nobody's own text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.text import Lexicon, scan
from connote.text.lexicon import find_slot
from connote.text.scanner import chain
from connote.topics.stored import LEAST_PEOPLE
from connote_trainer.corpus import Corpus
from connote_trainer.topics.pieces import Piece, over_pieces


def are_shared(corpus: Corpus, texts: Sequence[str]) -> Array:
    """Whether `LEAST_PEOPLE` distinct people wrote each text, word for word, anywhere in their reviews."""
    units = scan(texts)
    # Every start of a text is in the table too, so that a search stops at the first word that leads nowhere.
    keys, rows = np.unique(_running_keys(units.keys, units.starts), return_inverse=True)
    table = Lexicon.build(keys, np.arange(len(keys), dtype=np.int32))
    met, people = np.zeros((len(keys), LEAST_PEOPLE), np.uint64), np.zeros(len(keys), np.uint8)

    def meet(piece: Piece) -> None:
        text = piece.units.keys, piece.units.starts, corpus.authors[piece.reviews]
        _meet(table.keys, table.words, text, met, people)

    for _ in over_pieces(corpus, meet, threads=1):
        pass
    return people[rows[units.starts[1:] - 1]] == LEAST_PEOPLE


@kernel
def _running_keys(keys: Array, starts: Array) -> Array:
    running = keys.copy()
    for text in range(len(starts) - 1):
        for at in range(starts[text] + 1, starts[text + 1]):
            running[at] = chain(running[at - 1], keys[at])
    return running


@kernel
def _meet(table_keys: Array, table_rows: Array, text: Any, met: Array, people: Array) -> None:
    keys, starts, authors = text
    for review, author in enumerate(authors):
        for first in range(starts[review], starts[review + 1]):
            key = keys[first]
            for at in range(first + 1, starts[review + 1] + 1):
                row = table_rows[find_slot(table_keys, table_rows, key)]
                if row < 0:
                    break
                if people[row] < LEAST_PEOPLE and author not in met[row, : people[row]]:
                    met[row, people[row]] = author
                    people[row] += 1
                key = chain(key, keys[min(at, len(keys) - 1)])
