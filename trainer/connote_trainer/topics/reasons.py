"""Finds the phrases that say why a topic is praised or complained about."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
from connote.text import WORD
from connote.text.characters import SPACELESS, kind_of
from connote.text.scanner import chain
from connote.topics.mentions import find_terms
from connote.topics.stored import PRAISE
from connote_trainer.corpus import Corpus
from connote_trainer.corpus.units import unpack_units
from connote_trainer.topics.pieces import find_sorted
from connote_trainer.topics.roles import (
    DESCRIBES,
    GRAMMAR,
    INTENSIFIER,
    KNOWN,
    NEGATOR,
    NOUN,
    OPENER,
    VAGUE,
    Roles,
    odds_alone,
)

_LONGEST, _KEPT = 5, 5
"""Words in a phrase, and phrases of each tone for a topic."""
_LEAST_REVIEWS = 3
_ONE_SIDED = 2
"""A phrase is at least this many times as frequent in its own tone as in the other."""
_LEAST_ODDS, _SURE_REVIEWS = 0.5, 6
"""Without the topic's words, a phrase has its tone by these log-odds, or by more if few reviews have it."""
_COMMON_SHARE, _DESCRIBING_ODDS, _TELLING_ODDS = 0.0005, 1.0, 3.0
_WHOLE_SHARE = 0.25
"""A phrase ends its clause in this share of its reviews: "does not work" does, and "does not look" not."""
_OWN_RATE = 1.5
"""A phrase names its topic, or has a word that is this many times as frequent there as near the others."""
_FULLER = 0.15
"""A phrase gives way to a longer one that this share of its reviews have."""


class Reason(NamedTuple):
    cell: int
    reviews: int
    words: tuple[int, ...]
    others: tuple[int, ...]
    """The words that are not the topic's own."""


def find_reasons(corpus: Corpus, roles: Roles, cells: Array, clauses: Array) -> Iterator[Reason]:
    """The best phrases of each of one node's cells. Its clauses come sorted by cell."""
    counts, describes = roles.tables.counts, roles.have(DESCRIBES)
    is_common = counts > _COMMON_SHARE * counts.sum()

    def says_why(word: int, odds: float) -> bool:
        """Alone, "itchy" and "leaks" do, and "great" and "started" do not."""
        return not is_common[word] and odds > (_DESCRIBING_ODDS if describes[word] else _TELLING_ODDS)

    shared = _shared_phrases(corpus, roles, cells, clauses)
    distinct = dict[tuple[int, ...], int]()  # Most of what is said of one topic is said of others too.
    places = [distinct.setdefault(reason.others, len(distinct)) for reason in shared]
    odds = odds_alone(roles.tables, [spelt(corpus.words, words) for words in distinct])[places]
    odds *= [1 if reason.cell % 3 == PRAISE else -1 for reason in shared]
    odds *= [
        len(reason.words) > 1 or says_why(reason.words[0], own)
        for reason, own in zip(shared, odds, strict=True)
    ]
    is_content = (~roles.have(GRAMMAR)).data

    def gist(reason: Reason) -> set[int]:
        """Phrases of small words alone are all alike: "wouldn't charge", "does not charge"."""
        return {word for word in reason.others if is_content[word]} or {-1}

    for _, group in groupby(zip(shared, odds.tolist(), strict=True), lambda pair: pair[0].cell):
        telling = [
            reason for reason, odds in group if odds > _LEAST_ODDS * max(_SURE_REVIEWS / reason.reviews, 1)
        ]
        telling.sort(key=lambda reason: -reason.reviews)
        for _ in range(_KEPT):
            if not telling:
                break
            core = set(telling[0].others)
            fuller = (each for each in telling if each.reviews >= _FULLER * telling[0].reviews)
            best = max((each for each in fuller if core <= set(each.words)), key=lambda each: len(each.words))
            yield best
            said = gist(best)
            telling = [each for each in telling if said.isdisjoint(gist(each))]


def spelt(spellings: list[str], words: tuple[int, ...]) -> str:
    text = " ".join([spellings[word] for word in words])
    if text.isascii():
        return text
    return re.sub(
        "(?<=(.)) (?=(.))", lambda gap: "" if {*map(kind_of, gap.groups())} == {SPACELESS} else " ", text
    )


def _shared_phrases(corpus: Corpus, roles: Roles, cells: Array, clauses: Array) -> list[Reason]:
    """Each cell's phrases that several reviews have, and that the topic's other tone seldom has."""
    starts = np.append(0, clauses["length"].cumsum(dtype=np.int64))
    places = np.arange(starts[-1]) + np.repeat(clauses["first"] - starts[:-1], clauses["length"])
    units = unpack_units(corpus.units[places], starts, corpus.unit_keys)
    is_word = roles.last_words == np.arange(len(roles.bits))
    found = find_terms(roles.tables.arrays, units).longest(is_word | roles.have(NOUN))
    clause = found.texts(units)
    offset = (found.first - starts[clause]).astype(np.uint32)
    is_own, is_negated = (clauses[bits][clause] >> offset & 1 == 1 for bits in ("own", "negated"))
    is_last = found.stop == starts[clause + 1]
    goes_on = ~is_last & np.append(found.stop[:-1] == found.first[1:], False)
    ends_clause = is_last | (units.flags.take(found.stop, mode="clip") & WORD == 0)
    ends_clause[:-1] |= goes_on[:-1] & roles.have(OPENER)[found.term[1:]]
    word_cells = cells[clause]
    keys, begins, lengths = _phrases(
        word_cells // 3, found.term, roles.bits, (is_own, is_negated, goes_on, ends_clause)
    )

    # The key's last bit tells the two tones apart, and equal keys stay in order of their clauses.
    keys = (keys >> 2 << 1).astype(np.int64) | (word_cells[begins] % 3 == PRAISE)
    order = keys.argsort(kind="stable")
    keys, said_in = keys[order], clause[begins[order]]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    is_new = (np.diff(keys, prepend=-1) != 0) | (np.diff(said_in, prepend=-1) != 0)
    reviews = np.add.reduceat(is_new, firsts, dtype=np.int32)

    sizes, cell = np.bincount(cells, minlength=cells[-1] + 3), cells[said_in[firsts]]
    has_other, other = find_sorted(keys[firsts], keys[firsts] ^ 1)
    opposite = np.zeros(len(firsts))
    opposite[has_other] = reviews[other] / sizes[cell[other]]
    # A word that describes needs nothing more before the topic, nor anywhere if it is a known opinion.
    is_enough = roles.have(KNOWN)[found.term] | np.append(is_own[1:], False)
    is_whole = ends_clause | (roles.have(DESCRIBES)[found.term] & is_enough)
    whole = np.add.reduceat(is_whole[(begins + lengths - 1)[order]], firsts, dtype=np.int32)
    is_told = (reviews >= _LEAST_REVIEWS) & (whole >= np.maximum(_WHOLE_SHARE * reviews, 2))
    kept = np.flatnonzero(is_told & (reviews / sizes[cell] >= _ONE_SIDED * opposite))
    kept = kept[np.lexsort((begins[order[firsts[kept]]], cell[kept]))]

    terms, own, chosen = found.term.data, is_own.data, order[firsts[kept]]
    columns = cell[kept], reviews[kept], begins[chosen], begins[chosen] + lengths[chosen]
    return [
        Reason(
            cell, count, tuple(terms[begin:end]), tuple(terms[at] for at in range(begin, end) if not own[at])
        )
        for cell, count, begin, end in zip(*(column.tolist() for column in columns), strict=True)
    ]


@kernel
def _phrases(topics: Array, words: Array, roles: Array, marks: Any) -> tuple[Array, Array, Array]:
    """The key, first word and length of each run of words that could stand as a phrase."""
    is_own, is_negated, goes_on, ends_clause = marks
    keys, begins = np.empty(_LONGEST * len(words), np.uint64), np.empty(_LONGEST * len(words), np.int32)
    lengths, uses = np.empty(len(keys), np.uint8), np.zeros(len(roles), np.int32)
    all_uses = np.bincount(words)
    found = first = 0
    while first < len(words):
        stop = first
        while stop < len(words) and topics[stop] == topics[first]:
            uses[words[stop]] += 1
            stop += 1
        least = _OWN_RATE * (stop - first) / max(len(words) - (stop - first), 1)
        for begin in range(first, stop):
            # "Does not work" is better with its "does".
            opening = roles[words[begin]] | roles[words[begin + goes_on[begin]]] & NEGATOR
            if opening & GRAMMAR and not opening & (NEGATOR | INTENSIFIER):
                continue
            key = np.uint64(topics[first] + 1)
            judges = tells = names = belongs = negated = negates = False
            for last in range(begin, min(begin + _LONGEST, stop)):
                word = words[last]
                role = roles[word]
                if uses[word] < _LEAST_REVIEWS or role & OPENER:
                    break
                key = chain(key, np.uint64(word))
                # A plain word before a noun only says which kind: "canola oil".
                is_kind = goes_on[last] and roles[words[last + 1]] & NOUN > 0
                names |= is_own[last]
                is_graded = last > begin and roles[words[last - 1]] & INTENSIFIER > 0  # "Too many".
                judges |= not is_own[last] and (is_graded or role & (NEGATOR | DESCRIBES | KNOWN) > 0)
                tells |= not (is_own[last] or is_kind or role & (GRAMMAR | NOUN | VAGUE))
                belongs |= not role & GRAMMAR and uses[word] > least * (all_uses[word] - uses[word])
                negated |= is_negated[last]
                negates |= role & NEGATOR != 0
                # "Fell off" is whole only at the end of a clause, and "hold a charge" only with its "won't".
                is_whole = (ends_clause[last] or not role & GRAMMAR) and (negates or not negated)
                if is_whole and ((judges or tells) if names else (judges and belongs)):
                    keys[found], begins[found], lengths[found] = key, begin, last + 1 - begin
                    found += 1
                if not goes_on[last]:
                    break
        for at in range(first, stop):
            uses[words[at]] = 0
        first = stop
    return keys[:found], begins[:found], lengths[:found]
