"""Spelling suggestions for names that were not found."""

from collections.abc import Sequence


def closest(name: str, choices: Sequence[str], *, partial: bool = False, limit: int = 5) -> list[str]:
    """Return the choices nearest to `name`. Ties keep their order; `partial` also matches parts."""
    from rapidfuzz import fuzz, process

    scorer = fuzz.WRatio if partial else fuzz.ratio
    matches = process.extract(name[:100], choices, scorer=scorer, limit=limit, score_cutoff=60)
    return [choice for choice, _, _ in matches]
