"""Cuts texts into clauses, and finds the words that are negated or only wished for."""

from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.sentiment import cues as role
from connote.sentiment.cues import Cues
from connote.text import WORD, Units
from connote.text.lexicon import find_slot
from connote.text.scanner import chain

PLAIN, NEGATED, WISHED, IDLE = range(4)
"""A unit's mood, in the low bits of its marks. An `IDLE` negator negates nothing: "not only"."""
MOOD = 3
NEGATOR, OPENS_CLAUSE, OPENS_SENTENCE, CONTRASTS, OUTWEIGHED, LISTED, RULED, COMPARED = (
    4 << bit for bit in range(8)
)
"""The other marks. `CONTRASTS` is on the first unit of a clause that is set against the one before.

`LISTED` words have a role in the cues, and `RULED` ones are a negator and its scope, which holds an opinion.
"""

_OPENERS = role.JOINS | role.TURNS | role.CONCEDES
_ENDINGS = role.PAUSES | role.STOPS
_WISH_REACH, _RIVAL_UNITS = 4, 4
_LIMIT_VALENCE = round(1.5 / role.VALENCE_STEP)
_LONGEST_SCOPE = 10


@dataclass(frozen=True)
class Clauses:
    """One entry a unit."""

    marks: Array
    valences: Array
    """In steps of `VALENCE_STEP`, whatever the mood."""

    @property
    def moods(self) -> Array:
        return self.marks & MOOD


def clauses_of(units: Units, cues: Cues) -> Clauses:
    roles, valences = _look_up(cues.keys, cues.words, cues.find(units.keys), units.keys, units.starts)
    marks = (roles & (role.GRAMMAR | role.OPINION) != 0) * np.uint16(LISTED)
    _mark_clauses(roles, units.starts, marks)
    _mark_moods(roles, valences, units.flags, cues.scope[0], cues.scope[1], marks)
    return Clauses(marks, valences)


@inline
def _places(values: Array) -> Array:
    """Those that are not zero, found without a branch that the processor would guess wrong."""
    places, count = np.empty(len(values) + 1, np.int64), 0
    for at in range(len(values)):
        places[count] = at
        count += values[at] != 0
    return places[:count]


@kernel
def _look_up(
    table_keys: Array, entries: Array, found: Array, keys: Array, starts: Array
) -> tuple[Array, Array]:
    """The units of a phrase all have its roles, and share its valence."""
    roles, valences = np.empty(len(keys), np.uint16), np.empty(len(keys), np.int8)
    for at in range(len(keys)):
        roles[at], valences[at] = max(found[at], 0), max(found[at], 0) >> role.VALENCE_SHIFT
    text = taken = 0
    for at in _places(roles >> role.LENGTH_SHIFT):
        if at < taken:
            continue
        while starts[text + 1] <= at:
            text += 1
        key = keys[at]
        for last in range(at + 1, min(at + 1 + (roles[at] >> role.LENGTH_SHIFT), starts[text + 1])):
            key = chain(key, keys[last])
            entry = entries[find_slot(table_keys, entries, key)]
            if entry > 0:
                taken = last + 1
                for unit in range(at, taken):
                    roles[unit] = entry
                    valences[unit] = round(np.int8(entry >> role.VALENCE_SHIFT) / (taken - at))
    return roles, valences


@kernel
def _mark_clauses(roles: Array, starts: Array, marks: Array) -> None:
    for text in range(len(starts) - 1):
        before, sentence, conceding = role.STOPS, starts[text], False
        for at in range(starts[text], starts[text + 1]):
            own = roles[at]
            ended = at == starts[text] or (before & _ENDINGS and not own & _ENDINGS)
            if ended or own & _OPENERS & ~before:
                mark = OPENS_CLAUSE
                if ended and before & role.STOPS:
                    mark, sentence, conceding = mark | OPENS_SENTENCE, at, False
                if own & (role.TURNS | role.CONCEDES) or (conceding and ended):
                    mark |= CONTRASTS
                if own & role.TURNS:
                    for earlier in range(sentence, at):
                        marks[earlier] |= OUTWEIGHED
                    sentence = at
                conceding = own & role.CONCEDES != 0 or (conceding and not ended and not own & role.TURNS)
                marks[at] |= mark
            marks[at] |= OUTWEIGHED * conceding
            before = own | before & role.STOPS * (own & _ENDINGS != 0)


@inline
def _ends_scope(flags: Array, marks: Array, at: int) -> bool:
    return at == len(marks) or marks[at] & OPENS_CLAUSE != 0 or not flags[at] & WORD


@inline
def _govern(roles: Array, flags: Array, marks: Array, at: int, step: int, reach: int, mood: int) -> None:
    """Set the mood of the words beside `at`, to the end of the clause or of the first opinion in it."""
    cue, found = at, False
    while reach and abs(at - cue) < _LONGEST_SCOPE and not (step < 0 and marks[at] & OPENS_CLAUSE):
        near = at + step
        if near == len(marks) or not flags[near] & WORD or (step > 0 and marks[near] & OPENS_SENTENCE):
            break
        if found and step > 0 and roles[near] & role.GRAMMAR:
            break
        at = near
        if marks[at] & MOOD != NEGATED:
            marks[at] = marks[at] & ~MOOD | mood
        found |= roles[at] & role.OPINION != 0
        reach = 0 if marks[at] & OPENS_CLAUSE else reach - (not roles[at] & role.GRAMMAR)
    if found:
        for ruled in range(min(cue, at), max(cue, at) + 1):
            marks[ruled] |= RULED


@inline
def _is_limit(roles: Array, valences: Array, flags: Array, marks: Array, at: int) -> bool:
    """Whether a word of degree follows: "can't ask for more". It praises unless a word blames."""
    degree, blames = 0, False
    for near in range(at + 1, at + _LONGEST_SCOPE):
        if _ends_scope(flags, marks, near):
            break
        degree, blames = near if roles[near] & role.DEGREE else degree, blames or valences[near] < 0
    if degree and not blames:
        valences[degree] = max(valences[degree], _LIMIT_VALENCE)
    return degree > 0


@kernel
def _mark_moods(roles: Array, valences: Array, flags: Array, reach: int, side: int, marks: Array) -> None:
    for at in _places(roles & (role.NEGATES | role.FALSE_NEGATOR | role.WISH | role.COMPARES)):
        own = roles[at]
        if own & role.COMPARES:
            for rival in range(at + 1, at + 1 + _RIVAL_UNITS):
                if _ends_scope(flags, marks, rival):
                    break
                marks[rival] |= COMPARED
        elif own & role.FALSE_NEGATOR or (own & role.LIMIT and _is_limit(roles, valences, flags, marks, at)):
            marks[at] |= IDLE * (marks[at] & MOOD == PLAIN)
        elif own & role.NEGATES:
            marks[at] |= NEGATOR
            is_last = _ends_scope(flags, marks, at + 1)
            step = -1 if side == role.PREVIOUS or (side == role.EITHER and is_last) else 1
            _govern(roles, flags, marks, at, step, reach, NEGATED)
        elif marks[at] & MOOD != NEGATED:
            _govern(roles, flags, marks, at, 1, _WISH_REACH, WISHED)
