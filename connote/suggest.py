"""Spelling suggestions for names that were not found."""

import re
from collections.abc import Callable, Sequence

_MOST, _NEAR, _NEAR_AS_A_WHOLE = 5, 60, 80


def closest(
    name: str, choices: Sequence[str], *, partial: bool = False, limit: int = _MOST, least: int = _NEAR
) -> list[str]:
    """Return the choices nearest to `name`. Ties keep their order; `partial` also matches parts."""
    from rapidfuzz import fuzz, process

    scorer = fuzz.WRatio if partial else fuzz.ratio
    matches = process.extract(name[:100], choices, scorer=scorer, limit=limit, score_cutoff=least)
    return [choice for choice, _, _ in matches]


def closest_terms(typed: str, among: Callable[[str], Sequence[str]]) -> list[str]:
    """For several words, give the terms that are near all of them, and then each word's nearest."""
    words = re.findall(r"[^\s_-]+", typed[:100])[:_MOST]
    if len(words) < 2:
        return closest(typed, among(typed[:100]))
    phrase = " ".join(words)
    whole = closest(phrase, among(phrase), limit=max(_MOST - len(words), 1), least=_NEAR_AS_A_WHOLE)
    each = [term for word in words for term in closest(word, among(word), limit=1)]
    return list(dict.fromkeys(whole + each))[:_MOST]
