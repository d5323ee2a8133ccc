"""What the names of files, folders and sheets say: a category, a label, or only which part this is."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_LABELS = {"positive": "pos(itives?)?", "negative": "neg(atives?)?", "neutral": "neutral"}
_MONTHS = "|".join(f"{name[:3]}({name[3:]})?" for name in calendar.month_name[1:])
_SPLITS = "train(ing)?|test(ing)?|dev|val(id(ation)?)?|unlabell?ed|unsup(ervised)?|copy"
_WORD = r"(?:(?<![^\W\d_])|(?<=[a-z])(?=[A-Z]))(?i:{})(?![a-z]|(?<![a-z])[A-Z])"
_PART = re.compile(
    _WORD.format("|".join((_SPLITS, _MONTHS, *_LABELS.values(), "q[1-4]")))
    + "|"
    + _WORD.format(r"(part|chunk|shard|batch|page|sheet|week|data)[-_. ]?\d+(-[-0-9a-f]{30}.*)?")
    # Numbers in a row, a year, and a number with a leading zero or in brackets.
    + r"|(?<!\d)(\d+(([-_.:T ]|.of.)\d+)+Z?|(19[89]|20[0-3])\d+|0\d*|\(\d+\))"
)


class Place(NamedTuple):
    """What a table is taken to be about, where its own columns do not say."""

    categories: tuple[str, ...] = ()
    label: str | None = None


def category_names(names: Iterable[str]) -> dict[str, str]:
    """Cut dates, shards, splits and labels from names that differ only in them; that may leave nothing."""
    cut = {name: _PART.sub("", name).strip("_-. ") for name in names}
    series = defaultdict(set)
    for name, rest in cut.items():
        series[re.sub(r"[-_. ]*\d+$", "", rest)].add(name)
    for stem, members in series.items():
        # Shards count from 0 or 1, and models such as `iphone_12` do not.
        if len(members) > 1 and any(re.search(r"(?<!\d)[01]$", name) for name in members):
            cut |= dict.fromkeys(members, stem)
    merged = any(rest and count > 1 for rest, count in Counter(cut.values()).items())
    return {name: rest if merged or not rest else name for name, rest in cut.items()}


def label_names(names: Iterable[str]) -> dict[str, str]:
    """`pos` is a label. So is `pos_reviews`, but only beside its opposite: `POS terminals` is none."""
    found = {}
    for name in names:
        labels = [label for label, pattern in _LABELS.items() if re.search(_WORD.format(pattern), name)]
        if len(labels) == 1:
            found[name] = labels[0]
    paired = {"positive", "negative"} <= set(found.values())
    return {
        name: label for name, label in found.items() if paired or re.fullmatch(_LABELS[label], name, re.I)
    }
