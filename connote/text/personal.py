"""Masks what is shaped like a phone number, a card number or an e-mail address."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from connote.arrays import Array
from connote.jit import inline, kernel
from connote.text.characters import DIGIT, IGNORED, KINDS
from connote.text.markup import without_markup
from connote.text.scanner import code_points

_LEAST_DIGITS, _SURE_DIGITS, _LONGEST_GAP = 7, 9, 3
_NUMBER = re.compile(
    rf"[+(]{{0,2}}\d(?:[\s.．·/_()（）\[\]\-‐-―−－]{{0,{_LONGEST_GAP}}}\d){{{_LEAST_DIGITS - 1},}}"
)
_YEAR, _DAY = r"(?:1[89]|20)\d\d", r"[0-3]?\d"
_DATES = re.compile(
    rf"\(?(?:{_YEAR}\D+{_YEAR}|(?:{_YEAR}\D{_DAY}\D{_DAY}|{_DAY}\D{_DAY}\D{_YEAR})(?: {_DAY})?)"
)
_LOCAL_PHONE = re.compile(r"\(?(?:\d+|\d{2,4}\D{1,3}\d{4,6}|\d{2,3}(?:\D\d{2,3}){2,3})")
"""How a number of under `_SURE_DIGITS` digits is grouped if it is a phone's, and not a list of sizes."""

_NAME = (
    r"(?:[^\W\u0e00-\u109f\u3000-\u9fff]|[+%'-]){1,64}"  # Scripts without spaces run on into the sentence.
)
_DOT = r"(?:\s?[(\[{<]\s?(?:dot|\.)\s?[)\]}>]\s?|\sdot\s|\s\.\s?|[.．])"
_AT = r"(?:[@＠]|[(\[{<](?:at|@)[)\]}>]|[(\[]\sat\s[)\]])\s?"
_MAIL_HOST = r"(?:gmail|hotmail|yahoo|outlook|icloud|aol|protonmail)(?![a-z])"
_HOST = re.compile(
    rf"{_AT}(?:(?:{_NAME}{_DOT}){{1,5}}[a-z]{{2,24}}|{_NAME}\.\s(?:com|net|org|edu)(?![a-z])|{_MAIL_HOST})"
    # A bare "at" is mostly just a word: "bought at amazon.com".
    rf"|\bat\s(?:{_MAIL_HOST}(?:{_DOT}[a-z]{{2,3}}(?![a-z])){{1,2}}|(?:{_NAME}\sdot\s){{1,3}}[a-z]{{2,4}}(?![a-z]))",
    re.IGNORECASE,
)
_MAILBOX = re.compile(rf"{_NAME}(?:{_DOT}{_NAME}){{0,5}}\s{{0,3}}\Z", re.IGNORECASE)
_LONGEST_MAILBOX = 80
_INVISIBLE = re.compile("[\u00ad\u200c-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")

_AT_SIGN, _WIDE_AT_SIGN, _LOWER = ord("@"), ord("＠"), 0x202020
_SPELLED_SIGNS = tuple(
    np.uint32(int.from_bytes(sign) | _LOWER)
    for sign in (b"dot", b".co", b"at)", b"at]", b"at>", b"t )", b"t ]")
)
"""Three characters with the bit of lower case set, which also makes "]" and "}" one."""


def masked(texts: Sequence[str], fill: str = "•") -> list[str]:
    """Return texts of the same lengths, so that offsets still hold. Pass many at once: it is far faster."""
    plain, result = list(map(without_markup, texts)), list(texts)
    starts = np.cumsum([0, *map(len, plain)])
    numbers, addresses = _suspects(code_points("".join(plain)), starts, KINDS)
    for suspects, find in (numbers, _numbers), (addresses, _addresses):
        for text in np.flatnonzero(suspects).tolist():
            result[text] = _mask(result[text], plain[text], find, fill)
    return result


def _mask(text: str, plain: str, find: Callable[[str], Iterator[tuple[int, int]]], fill: str) -> str:
    visible = _INVISIBLE.sub("", plain)
    if not (spans := list(find(visible))):
        return text
    places = np.delete(np.arange(len(text)), [match.start() for match in _INVISIBLE.finditer(plain)])
    characters = list(text)
    for start, end in spans:
        start, end = places[start], places[end - 1] + 1
        characters[start:end] = fill * (end - start)
    return "".join(characters)


def _numbers(text: str) -> Iterator[tuple[int, int]]:
    for number in _NUMBER.finditer(text):
        is_long = sum(map(str.isdecimal, number[0])) >= _SURE_DIGITS
        if (is_long or _LOCAL_PHONE.fullmatch(number[0])) and not _DATES.fullmatch(number[0]):
            yield number.span()


def _addresses(text: str) -> Iterator[tuple[int, int]]:
    for host in _HOST.finditer(text):
        if mailbox := _MAILBOX.search(text, max(host.start() - _LONGEST_MAILBOX, 0), host.start()):
            yield mailbox.start(), host.end()


@inline
def _has_address_sign(codes: Array) -> bool:
    """Without a branch or an early exit, so that the loop is vectorised."""
    found = False
    for at in range(len(codes) - 2):
        three = np.uint32(codes[at] << 16 | codes[at + 1] << 8 | codes[at + 2] | _LOWER)
        found |= (codes[at] == _AT_SIGN) | (codes[at] == _WIDE_AT_SIGN)
        for sign in _SPELLED_SIGNS:
            found |= three == sign
    return found


@inline
def _has_long_number(codes: Array, kinds: Array) -> bool:
    digits = gap = 0
    for code in codes:
        if kinds[code] == DIGIT:
            digits, gap = digits + 1 if gap <= _LONGEST_GAP else 1, 0
            if digits == _LEAST_DIGITS:
                return True
        else:
            gap += kinds[code] != IGNORED
    return False


@kernel
def _suspects(codes: Array, starts: Array, kinds: Array) -> tuple[Array, Array]:
    """The few texts that are worth the patterns' time: those that may hold a number, and an address."""
    numbers, addresses = np.empty(len(starts) - 1, np.bool_), np.empty(len(starts) - 1, np.bool_)
    for text in range(len(numbers)):
        own = codes[starts[text] : starts[text + 1]]
        numbers[text], addresses[text] = _has_long_number(own, kinds), _has_address_sign(own)
    return numbers, addresses
