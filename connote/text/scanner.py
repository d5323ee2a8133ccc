"""Cuts text into units: words, single characters of scripts without spaces, and marks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.text import characters
from connote.text.characters import ACCENT, APOSTROPHE, DIGIT, HYPHEN, IGNORED, LETTER, SPACELESS, UNSEEN
from connote.text.markup import without_markup

WORD = 1
"""Flags a unit that is not punctuation or a symbol."""
GLUED = 2
"""Flags a unit that may form one word with the unit before it: after a hyphen, or in unspaced script."""

_BLANK = np.uint32(ord(" "))
_N, _T, _POINT, _COMMA, _LOWER = ord("n"), ord("t"), ord("."), ord(","), 0x20


@dataclass(frozen=True)
class Units:
    """Text `t` owns units `starts[t]:starts[t + 1]`."""

    starts: Array
    keys: Array
    """A 64-bit hash of each unit, the same in every model."""
    flags: Array


@dataclass(frozen=True)
class PlacedUnits(Units):
    text: str
    """All the texts end to end, without markup. `begins` and `ends` point into it."""
    text_starts: Array
    begins: Array
    ends: Array
    codes: Array
    """The code points of `text`."""


def code_points(text: str) -> Array:
    """Each of them is then described in `characters.KINDS` and `characters.STEPS`."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    if not text.isascii():
        for code in set(_unseen(codes, characters.KINDS).tolist()):
            characters.describe(code)
    return codes


def scan(texts: Sequence[str]) -> PlacedUnits:
    text = "".join(map(without_markup, texts))
    codes = code_points(text)
    text_starts = np.cumsum([0, *map(len, texts)])
    starts = np.empty_like(text_starts)
    keys, flags = np.empty(len(codes), np.uint64), np.empty(len(codes), np.uint8)
    begins, ends = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    n = _scan(codes, text_starts, characters.KINDS, characters.STEPS, starts, keys, flags, begins, ends)
    return PlacedUnits(starts, keys[:n], flags[:n], text, text_starts, begins[:n], ends[:n], codes)


@inline
def mix(key: np.uint64) -> np.uint64:
    """Spread every bit of a key over all the others."""
    key = (key ^ (key >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return key ^ (key >> np.uint64(32))


@inline
def chain(first: np.uint64, second: np.uint64) -> np.uint64:
    """The key of two units, or runs of units, in this order."""
    return mix(first * np.uint64(characters.BASE) + second)


def phrase_keys(units: Units) -> Array:
    """The key of each text's units taken as one run, or 0 where it has none."""
    return _chained(units.keys, units.starts)


@kernel
def _chained(keys: Array, starts: Array) -> Array:
    chained = np.zeros(len(starts) - 1, np.uint64)
    for text in range(len(chained)):
        for at in range(starts[text], starts[text + 1]):
            chained[text] = chain(chained[text], keys[at]) if at > starts[text] else keys[at]
    return chained


@kernel
def _unseen(codes: Array, kinds: Array) -> Array:
    found = np.empty(len(codes), np.uint32)
    n = 0
    for code in codes:
        if kinds[code] == UNSEEN:
            found[n] = code
            n += 1
    return found[:n]


@inline
def _next_visible(codes: Array, kinds: Array, at: int, stop: int) -> int:
    while at < stop and kinds[codes[at]] == IGNORED:
        at += 1
    return at


@inline
def _finish_word(
    codes: Array, kinds: Array, steps: Array, key: np.uint64, at: int, stop: int
) -> tuple[np.uint64, int]:
    """Return the key and the end of a word that has `key` up to `at`, and may go on past a mark."""
    last = codes[at - 1]
    while at < stop:
        code = codes[np.uint64(at)]
        kind = kinds[code]
        if kind < ACCENT:
            if kind == IGNORED:
                at += 1
                continue
            in_number = kinds[last] == DIGIT and code in (_POINT, _COMMA)
            if kind != APOSTROPHE and not in_number:
                break
            after = _next_visible(codes, kinds, at + 1, stop)
            if after == stop or kinds[codes[after]] != (DIGIT if in_number else LETTER):
                break
            if last | _LOWER == _N and codes[after] | _LOWER == _T:  # "doesn't" is "doesnt"
                at = after
                continue
        key = key * steps[code, 0] + steps[code, 1]
        last = code
        at += 1
    return key, at


@kernel
def _scan(
    codes: Array,
    text_starts: Array,
    kinds: Array,
    steps: Array,
    starts: Array,
    keys: Array,
    flags: Array,
    begins: Array,
    ends: Array,
) -> int:
    n = 0
    for text in range(len(text_starts) - 1):
        starts[text] = n
        at, stop = text_starts[text], text_starts[text + 1]
        after_hyphen = after_spaceless = -1
        while at < stop:
            begin = at
            code = codes[np.uint64(at)]
            kind = kinds[code]
            if kind >= LETTER:
                key = np.uint64(0)
                while kind >= ACCENT:
                    key = key * steps[code, 0] + steps[code, 1]
                    at += 1
                    code = codes[np.uint64(at)] if at < stop else _BLANK
                    kind = kinds[code]
                if kind == characters.SPACE:  # Most words end here, and skip the costly call below.
                    keys[n], begins[n], ends[n] = mix(key), begin, at
                    flags[n] = WORD | GLUED if begin == after_hyphen else WORD
                    n, at = n + 1, at + 1
                    continue
                key, at = _finish_word(codes, kinds, steps, key, at, stop)
                flag = WORD | GLUED if begin == after_hyphen else WORD
                if at + 1 < stop and kinds[codes[at]] == HYPHEN and kinds[codes[at + 1]] >= LETTER:
                    after_hyphen = at + 1
            elif kind == SPACELESS:
                key = steps[code, 1]
                at = _next_visible(codes, kinds, at + 1, stop)
                while at < stop and kinds[codes[at]] == ACCENT:
                    key = key * steps[codes[at], 0] + steps[codes[at], 1]
                    at += 1
                flag = WORD | GLUED if begin == after_spaceless else WORD
                after_spaceless = at
            else:
                at += 1
                if kind != characters.MARK:
                    continue
                key, flag = steps[code, 1], 0
            keys[n], flags[n], begins[n], ends[n] = mix(key), flag, begin, at
            n += 1
    starts[-1] = n
    return n
