"""What the names of files, folders and sheets say: a category, a label, or only which part this is."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

_LABELS = {"positive": "pos(itives?)?", "negative": "neg(atives?)?", "neutral": "neutral"}
# These are labels only as a whole name: `Breaking Bad` and `5 star hotels` are categories.
_GRADE = re.compile(r"(?i)^(?:reviews?[-_ ])?(good|bad|[1-5][-_ ]?stars?)(?:[-_ ]reviews?)?$")
_MONTHS = "|".join(f"{name[:3]}({name[3:]})?" for name in calendar.month_name[1:])
_SPLITS = "train(ing)?|test(ing)?|dev|e?val(id(ation)?)?|holdout|unlabell?ed|unsup(ervised)?|copy"
_SHARD = r"(part|chunk|shard|batch|page|sheet|week|data|fold|fy)([-_. ]?\d+(-[-0-9a-f]{30}.*)?|[-_ ][a-z])"
_WORD = r"(?:(?<![^\W\d_])|(?<=[a-z])(?=[A-Z]))(?i:{})(?![a-z]|(?<![a-z])[A-Z])"
_PART = re.compile(
    _WORD.format(
        "|".join((_SPLITS, rf"(\d\d?-?)?({_MONTHS})([-_ ]?\d+)*", *_LABELS.values(), "q[1-4]", _SHARD))
    )
    # Numbers in a row, a date without gaps, Unix time, and a number with a leading zero or in brackets.
    + r"|(?<!\d)(\d+(([-_.:T ]|.of.)\d+)+Z?|(19[89]|([0-3]\d){2}20|20[0-3])\d+|1[5-9]\d{8,}|0\d*|\(\d+\))"
)


class Place(NamedTuple):
    """What a table is taken to be about, where its own columns do not say."""

    categories: tuple[str, ...] = ()
    label: str | None = None
    lost_number: bool = False  # As `store_1` does, which may have been a category after all.


def places(paths: Sequence[Sequence[str]], whole_names: bool) -> list[Place]:
    """Name a category and a label for each path, after the names that tell the paths apart."""
    # A partitioned data set has folders such as `category=Books`.
    telling = [[name.rpartition("=")[2] for name in path] for path in _below_shared_folders(paths)]
    labels = label_names(chain(*telling, *(path[-2:] for path in paths)))
    if whole_names:  # Only a folder may still be a label.
        labels = {name: labels[name] for name in labels.keys() - {path[-1] for path in paths}}
    cut = _category_names(chain(*telling), labels)
    cut |= {name: name for name in cut if whole_names and name not in labels}
    categories = _below_shared_folders([[cut[name] for name in names] for names in telling])
    if paths[1:] and len({names[-1] for names in categories}) == 1:
        categories = [names[:-1] for names in categories]
    return [
        Place(
            tuple(category),
            next((labels[name] for name in reversed([*path[-2:-1], *names]) if name in labels), None),
            any(cut[name] not in ("", name) and re.fullmatch(r"\D+\d{1,4}", name) for name in names),
        )
        for path, names, category in zip(paths, telling, categories, strict=True)
    ]


def _below_shared_folders(paths: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    folders = zip(*(path[:-1] for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    return [path[shared:] for path in paths]


def _category_names(names: Iterable[str], labels: Container[str]) -> dict[str, str]:
    """Cut dates, shards, splits and labels from names that differ only in them; that may leave nothing."""
    cut = {
        name: _PART.sub("", _GRADE.sub("", name) if name in labels else name).strip("_-. ") for name in names
    }
    series = defaultdict(set)
    for name, rest in cut.items():
        series[re.sub(r"([-_. ]+v?)?\d+$", "", rest)].add(name)
    for stem, members in series.items():
        # Shards count from 0 or 1, and models such as `iphone_12` do not.
        if len(members) > 1 and any(re.search(r"(?<!\d)[01]$", name) for name in members):
            cut |= dict.fromkeys(members, stem)
    merged = any(rest and count > 1 for rest, count in Counter(cut.values()).items())
    return {name: rest if merged or not rest else name for name, rest in cut.items()}


def label_names(names: Iterable[str]) -> dict[str, str]:
    """`pos` is a label. `pos_set` and `bad` need their opposite: `POS tills` and German `Bad` are none."""
    found, grades = {}, {}
    for name in names:
        labels = [label for label, pattern in _LABELS.items() if re.search(_WORD.format(pattern), name)]
        if len(labels) == 1:
            found[name] = labels[0]
        elif grade := _GRADE.match(name):
            grades[name] = grade[1].replace("_", " ")
    paired = {"positive", "negative"} <= set(found.values())
    if not {"good", "bad"} <= set(map(str.lower, grades.values())):
        grades = {name: grade for name, grade in grades.items() if name.lower() not in ("good", "bad")}
    return grades | {
        name: each for name, each in found.items() if paired or re.fullmatch(_LABELS[each], name, re.I)
    }
