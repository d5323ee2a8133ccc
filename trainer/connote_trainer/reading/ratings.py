"""Turns stars, other scales and label words into labels."""

import math
import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from connote.errors import InputError
from connote_trainer.reading.options import ReadOptions
from connote_trainer.reading.scales import Scale, parse_scales, scale_option

FIVE_STARS = Scale(1.0, 5.0)
# The middle quarter of a scale is neutral: 3 of 1-5, or 5 and 6 of 1-10.
_NEUTRAL_BAND = 0.125
MISSING = frozenset(("", "-", "--", "—", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"))
_UNRATED = re.compile(r"none|un(rated|labell?ed|sup|known)|not rated|no rating")
_WORDS = {
    word: value
    for value, words in {
        1.0: "positive pos good true yes y recommended like fresh positiv positif positivo 好评 正面",
        -1.0: "negative neg bad false no n notrecommended dislike rotten negativ négatif negativo 差评 负面",
        0.0: "neutral neu mixed ok okay neutre neutro 中评 中性",
    }.items()
    for word in words.split()
}
_SPELT = {word: str(number) for number, word in enumerate(("one", "two", "three", "four", "five"), 1)}
_NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?"
_STARS = r"[- ]*(?:st(?:ar|er|el)\w*|étoiles?|estrel\w+|points?|つ?星|分|★|⭐|\*)?"
_ONE_NUMBER = re.compile(rf"(?:rated|rating:?|label_)? *({_NUMBER}){_STARS}\.?")
# A rating and the top of its scale, in either order, with any words: "4 van 5 sterren", "5つ星のうち4.0".
_TWO_NUMBERS = re.compile(
    rf"\D{{0,20}}?({_NUMBER})(?: */ *|(?! to )\D{{0,12}}[^\W\d]\D{{0,12}}?)({_NUMBER})\D{{0,12}}"
)
_TOPS = (5, 10, 20, 100)


class Kind(IntEnum):
    NONE = 0
    RATING = 1  # A number on the scale.
    WORD = 2  # 1, 0 or -1, from a label word.
    CODE = 3  # A number in a label column. What 0 means depends on which others occur.
    UNREADABLE = 4


class Mark(NamedTuple):
    kind: Kind
    value: float = math.nan
    out_of: float | None = None


@lru_cache(maxsize=4096)
def parse_mark(cell: str) -> Mark:
    cell = " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("\ufe0f", "").split()).strip("\"'")
    if cell in MISSING or _UNRATED.fullmatch(cell):
        return Mark(Kind.NONE)
    word = re.sub(r"^(very|somewhat|slightly|strongly|extremely)|[ _]", "", cell.removeprefix("__label__"))
    if word in _WORDS:
        return Mark(Kind.WORD, _WORDS[word])
    if drawn := re.fullmatch(r"([★⭐*]+)(½|1⁄2)?☆*", cell):
        return Mark(Kind.RATING, len(drawn[1]) + 0.5 * bool(drawn[2]))
    cell = re.sub(r"[a-z]+", lambda word: _SPELT.get(word[0], word[0]), cell.removeprefix("__label__"))
    cell = cell.replace("−", "-")
    if match := _ONE_NUMBER.fullmatch(cell) or _TWO_NUMBERS.fullmatch(cell):
        numbers = [float(number.replace(",", ".")) for number in match.groups()]
        value, *out_of = numbers if "/" in cell else sorted(numbers)
        if not out_of or out_of[0] in _TOPS or "/" in cell:
            return Mark(Kind.RATING, value, *out_of)
    return Mark(Kind.UNREADABLE)


def captioned_mark(cell: str) -> Mark:
    """In a column that is known to hold ratings, any one number counts: "4 - Good", "星4つ"."""
    cell = re.sub(r"−|(?<!\w)[‐-—－](?=\d)", "-", cell)
    captioned = re.fullmatch(r"[^\d#-]{0,12}((?:(?<!\w)-)?\d{1,3}(?:[.,]\d)?)[^\d?]*", cell)
    return parse_mark(captioned[1] if captioned and parse_mark(cell).kind == Kind.UNREADABLE else cell)


class Ratings:
    """Checks each distinct value as it is met, and settles what the values mean once all are known."""

    def __init__(self, options: ReadOptions) -> None:
        self.scales = parse_scales(options.scale)
        self._scale = self.scales.get("", FIVE_STARS)  # The ratings of every other are put on this one.
        self._unrated = options.unrated
        self._codes: set[float] = set()
        self._table_codes: set[float] = set()
        self._meanings: set[str] = set()
        self._label_column: str | None = None
        self._has_ratings = False

    def read(self, cell: str, column: str | None, is_label: bool, owner: str, others: Iterable[str]) -> Mark:
        """`owner` is the file or category whose scale counts. From the `others`, a refusal suggests one."""
        declared = self.scales.get(owner) or self.scales.get("")
        low, high, words = scale = declared or FIVE_STARS
        word = " ".join(cell.casefold().split())
        mark = Mark(Kind.RATING, words.index(word) + 1) if word in words else captioned_mark(word)
        if self._unrated and (cell.strip() == self._unrated or mark.value == parse_mark(self._unrated).value):
            return Mark(Kind.NONE)
        if mark.kind != Kind.RATING:
            return mark
        if is_label and not declared and not mark.out_of:
            self._label_column = column
            self._table_codes.add(mark.value)
            if not -1 <= mark.value <= 5:
                raise self._unclear_codes(_numbers(others))
            return Mark(Kind.CODE, mark.value)
        if mark.out_of is not None and mark.out_of != high:
            # One column may hold both 3/4 and 8/10, but 1/1 and 3/2021 are on no scale.
            if mark.out_of <= low or (mark.out_of > (10 if declared else 100) and mark.out_of not in _TOPS):
                return Mark(Kind.UNREADABLE)
            high = mark.out_of if declared else high
        if not low <= mark.value <= high or mark.out_of not in (None, high):
            seen = {mark.value} | _numbers(others)
            top = mark.out_of or next((top for top in (1, 5, 10, 100) if max(seen) <= top), max(seen))
            unrated = f", or --unrated {mark.value:g} if it means no rating" if mark.value < low else ""
            raise InputError(
                f"{cell.strip()!r} in column {column!r} does not fit the scale {scale}. "
                f"Declare the file's own, as in {scale_option(owner, Scale(min(1, *seen), top))}{unrated}."
            )
        self._has_ratings = True
        share = (mark.value - low) / (high - low)
        return Mark(Kind.RATING, self._scale.low + share * (self._scale.high - self._scale.low))

    def end_table(self) -> None:
        if self._table_codes:
            self._meanings.add(_meaning(self._table_codes))
        self._codes |= self._table_codes
        self._table_codes = set()

    def settle(self) -> tuple[float, float] | None:
        """Return the scale, or None where there are no ratings."""
        meaning = _meaning(self._codes)
        if meaning == "unclear":
            raise self._unclear_codes(self._codes)
        if meaning != "binary" and "binary" in self._meanings:
            raise InputError(
                f"Column {self._label_column!r} holds 0 and 1 in one file and is on another scale in "
                "another. Write the labels as positive and negative, or on one scale."
            )
        return self._scale[:2] if meaning == "stars" or self._has_ratings else None

    def interpret(
        self, kinds: NDArray[np.int8], values: NDArray[np.float32]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return each row's polarity (1, 0, -1, or NaN if unlabelled) and its rating."""
        coded = kinds == Kind.CODE
        rated = (kinds == Kind.RATING) | (coded & (5 in self._codes))
        low, high, _ = self._scale
        lean = (values - (low + high) / 2) / (high - low)
        polarity = np.where(rated, np.sign(lean) * (np.abs(lean) >= _NEUTRAL_BAND - 1e-6), values)
        if self._codes <= {0, 1}:
            polarity[coded & (values == 0)] = -1
        return polarity.astype(np.float32), np.where(rated, values, np.nan).astype(np.float32)

    def _unclear_codes(self, codes: set[float]) -> InputError:
        shown = ", ".join(f"{code:g}" for code in sorted(codes)[:12])
        return InputError(
            f"Column {self._label_column!r} holds {shown}, and which are positive is unclear. If higher is "
            f"better, declare the scale, as in --scale {min(1, *codes):g}-{max(codes):g}; "
            "if it is not sentiment, pass --no-labels."
        )


def _meaning(codes: set[float]) -> str:
    if codes <= {-1, 0, 1}:
        return "binary" if codes == {0, 1} else "signs"
    return "stars" if min(codes) >= 1 and max(codes) == 5 else "unclear"


def _numbers(cells: Iterable[str]) -> set[float]:
    return {mark.value for mark in map(parse_mark, cells) if mark.kind == Kind.RATING}
