"""Removes the HTML and the mojibake that review sites leave in text, without moving any character."""

import html
import re

from connote.text.garbled import repaired

FILLER = "\u00ad"
"""A soft hyphen, which the scanner reads as nothing at all."""

# Named tags only: a general pattern would eat "<3 ... >". Entities need their semicolon: "cheap&not".
_TAGS = "a|b|blockquote|br|div|em|font|h[1-6]|hr|i|img|input|li|ol|p|span|strong|table|td|tr|u|ul"
_TAG = re.compile(rf"</?(?:{_TAGS})(?:\s+[\w-]+\s*=[^<>]{{0,1000}})?\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")


def _decode(match: re.Match[str]) -> str:
    return html.unescape(f"&{match[1]};").ljust(len(match[0]), FILLER)


def without_markup(text: str) -> str:
    """Return text of the same length, so that offsets still point into the original."""
    text = repaired(text, FILLER)
    if "<" in text:
        text = _TAG.sub(lambda match: " " * len(match[0]), text)
    if "&" in text:
        text = _ENTITY.sub(_decode, text)
    return text
