"""The scales that a user declares: for every rating, or for those of one file or category."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from connote.errors import InputError

_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:-|–|\.\.|to|:){_NUMBER}")


class Scale(NamedTuple):
    low: float
    high: float
    words: tuple[str, ...] = ()  # Worst first. They count from 1.

    def __str__(self) -> str:
        return f"{self.low:g}-{self.high:g}"


def parse_scales(given: Any) -> dict[str, Scale]:
    """Each scale under the name of its file or category, and the one for all others under ""."""
    if isinstance(given, Mapping):
        return {str(name): parse_scales(scale)[""] for name, scale in given.items()}
    items = [given] if isinstance(given, str) else list(given or ())
    if len(items) == 2 and not isinstance(items[0], str):
        return {"": _scale(f"{items[0]}..{items[1]}")}
    items = list(map(str, items))
    # A list is the words of one scale, unless it holds a scale. A word may have a comma in it.
    holds_scale = any(re.search("[=;]", item) or _RANGE.fullmatch(item) for item in items)
    if not holds_scale and not all("," in item for item in items):
        return {"": _scale(";".join(items))}
    named = [item.rpartition("=") for item in items]
    scales = {name.strip(): _scale(scale) for name, _, scale in named}
    if len(scales) < len(named):
        raise InputError("--scale is given twice. Say whose each further one is, as in --scale old.csv=1-5.")
    return scales


def scale_option(owner: str, scale: Scale) -> str:
    return "--scale " + shlex.quote(f"{owner}={scale}" if owner else str(scale))


def refuse_lower_half(scale: Scale, groups: Mapping[str, Counter[float]], are_files: bool) -> None:
    """Ratings of 1-5 fit a scale of 1-10, and turn negative. `groups` are files or categories."""
    # Among many small categories, some have only poor reviews by chance.
    enough = 5 if are_files else math.log(100 * len(groups) or 1) / -math.log(0.7)
    for name, counts in groups.items():
        top = next((top for top in (5, 10, 20, 50) if max(counts, default=0) <= top <= scale.high / 2), 0)
        top = 1 if counts.keys() == {0, 1} else top  # They are thumbs.
        # Where reviews are truly bad, most give the lowest ratings.
        high = sum(count for rating, count in counts.items() if rating > 0.6 * top)
        own = Scale(min([1, *counts]), top)
        if top and counts.total() >= enough and high >= counts.total() * (0 if are_files else 0.3):
            raise InputError(
                f"All {counts.total():,} ratings of {name} keep to the lower half of the scale {scale}. If "
                f"they are on another, add {scale_option(name, own)}; if they are really "
                f"that low, add {scale_option(name, scale)}."
            )


def _scale(text: str) -> Scale:
    words = tuple(" ".join(word.casefold().split()) for word in text.split(";" if ";" in text else ","))
    if (numbers := _RANGE.fullmatch(text)) and float(numbers[1]) < float(numbers[2]):
        return Scale(float(numbers[1]), float(numbers[2]))
    if words[1:] and all(re.search(r"[^\d\s.-]", word) for word in words):
        return Scale(1.0, float(len(words)), words)
    raise InputError(
        f"Cannot read --scale {text!r}: give the lowest rating first, as in 1-10 or Poor,Fair,Good."
    )
