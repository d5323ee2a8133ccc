"""Masks what is shaped like a phone number, a card number or an e-mail address."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from connote.arrays import Array
from connote.jit import kernel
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

_AT_SIGNS = ord("@"), ord("＠")
_SPELLED_SIGNS = tuple(
    int.from_bytes(sign) | 0x202020 for sign in (b"dot", b".co", b"at)", b"at]", b"at>", b"t )", b"t ]")
)
"""Three characters with the bit of lower case set, which also makes "]" and "}" one."""


def masked(texts: Sequence[str], fill: str = "•") -> list[str]:
    """Return texts of the same lengths, so that offsets still hold. Pass many at once: it is far faster."""
    plain, result = list(map(without_markup, texts)), list(texts)
    starts = np.cumsum([0, *map(len, plain)])
    for text in np.flatnonzero(_suspects(code_points("".join(plain)), starts, KINDS)).tolist():
        result[text] = _mask(texts[text], plain[text], fill)
    return result


def _mask(text: str, plain: str, fill: str) -> str:
    visible = _INVISIBLE.sub("", plain)
    if not (spans := list(_spans(visible))):
        return text
    places = np.delete(np.arange(len(text)), [match.start() for match in _INVISIBLE.finditer(plain)])
    characters = list(text)
    for start, end in spans:
        start, end = places[start], places[end - 1] + 1
        characters[start:end] = fill * (end - start)
    return "".join(characters)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for number in _NUMBER.finditer(text):
        is_long = sum(map(str.isdecimal, number[0])) >= _SURE_DIGITS
        if (is_long or _LOCAL_PHONE.fullmatch(number[0])) and not _DATES.fullmatch(number[0]):
            yield number.span()
    for host in _HOST.finditer(text):
        if mailbox := _MAILBOX.search(text, max(host.start() - _LONGEST_MAILBOX, 0), host.start()):
            yield mailbox.start(), host.end()


@kernel
def _suspects(codes: Array, starts: Array, kinds: Array) -> Array:
    """The few texts worth the patterns' time: with many digits close together, or an address's sign."""
    suspect = np.zeros(len(starts) - 1, np.bool_)
    for text in range(len(suspect)):
        found = False
        digits = gap = last_three = 0
        for at in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            code = codes[at]
            if kinds[code] == DIGIT:
                digits, gap = digits + 1 if gap <= _LONGEST_GAP else 1, 0
                found |= digits >= _LEAST_DIGITS
            else:
                gap += kinds[code] != IGNORED
            last_three = (last_three << 8 | code & 0xFF | 0x20) & 0xFFFFFF
            if last_three in _SPELLED_SIGNS or code in _AT_SIGNS:
                found = True
        suspect[text] = found
    return suspect
