"""Repairs text that an earlier tool decoded in the wrong encoding, such as `doesnâ€™t`."""

import re

from ftfy import fix_encoding
from ftfy.chardata import UTF8_DETECTOR_RE

# ftfy's pattern leaves out what Excel on a Mac makes (`doesn‚Äôt`), which it judges by a letter beside it.
_SUSPECT = re.compile(
    rf"{UTF8_DETECTOR_RE.pattern} | [a-zA-Z]? (?:‚[^\0-\x7f]{{2}} | [¬√][^\0-\x7f])+ [a-zA-Z]?", re.VERBOSE
)


def repaired(text: str, pad: str = "") -> str:
    """With a character to `pad` each repair, the text keeps its length and its offsets."""

    def repair(run: re.Match[str]) -> str:
        fixed = fix_encoding(run[0])
        return fixed + pad * (len(run[0]) - len(fixed))

    return text if text.isascii() else _SUSPECT.sub(repair, text)
