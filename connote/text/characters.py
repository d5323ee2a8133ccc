"""What each character is to the scanner, and what it adds to a unit's key.

A key is a polynomial hash of the unit's decomposed, case-folded characters, so "CAFÉ" and both
encodings of "café" have one key. Stored models hold these keys: the hash must never change.
"""

import sys
import unicodedata

import numpy as np

UNSEEN, SPACE, IGNORED, MARK, HYPHEN, APOSTROPHE, SPACELESS, ACCENT, LETTER, DIGIT = range(10)

BASE = 0x9E3779B97F4A7C15
APOSTROPHES = "'’‘ʼ`´′＇"
HYPHENS = "-‐‑_"

# Thai and Lao, Myanmar, Khmer, kana, and the Han blocks.
_SPACELESS_RANGES = (
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x3005, 0x30FF),
    (0x3400, 0x9FFF),
    (0xF900, 0xFAFF),
    (0xFF66, 0xFF9F),
    (0x20000, 0x323AF),
)

# Filled as characters are met: describing all of Unicode would take a second at every start.
KINDS = np.zeros(sys.maxunicode + 1, dtype=np.uint8)
STEPS = np.zeros((sys.maxunicode + 1, 2), dtype=np.uint64)
"""Reading character `c` turns a key into `key * STEPS[c, 0] + STEPS[c, 1]`."""


def kind_of(character: str) -> int:
    category = unicodedata.category(character)
    if character in APOSTROPHES:
        return APOSTROPHE
    if character in HYPHENS:
        return HYPHEN
    if (category == "Cf" and character != "\u200b") or "\ufe00" <= character <= "\ufe0f":
        return IGNORED
    if category[0] == "L":
        return SPACELESS if any(low <= ord(character) <= high for low, high in _SPACELESS_RANGES) else LETTER
    if category == "Nd":
        return DIGIT
    return {"M": ACCENT, "P": MARK, "S": MARK}.get(category[0], SPACE)


def _folded(character: str) -> str:
    if character in APOSTROPHES:
        return "'"
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return folded.replace("i\u0307", "i")


def describe(code: int) -> None:
    scale, shift = 1, 0
    for character in _folded(chr(code)):
        scale, shift = scale * BASE % 2**64, (shift * BASE + ord(character)) % 2**64
    STEPS[code] = np.array([scale, shift], dtype=np.uint64)
    KINDS[code] = kind_of(chr(code))  # Last, since another thread takes this to mean "described".


def spelling(text: str) -> str:
    """How a word is shown: lower case, composed, with plain apostrophes and hyphens."""
    if not text.isascii() or "`" in text or "_" in text:
        plain = {APOSTROPHE: "'", HYPHEN: "-", IGNORED: ""}
        text = "".join(plain.get(kind_of(character), character) for character in text)
        text = unicodedata.normalize("NFKC", text).replace("İ", "i")
    return text.lower()


for _code in range(128):
    describe(_code)
