"""Adds a model's sentiment to rows of reviews, each in the nearest domain that the model knows."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any, get_args

from connote.errors import InputError
from connote.export.files import Summary
from connote.model import Model
from connote.queries.sentiment import Review, Sentence, ToneName
from connote.taxonomy import Path, path_name

_FIELDS = ("label", "probability", "rating", "coverage", "domain")
_EXAMPLES = 5


class RowScorer:
    """`domain` answers for the rows whose category is missing, or unknown from its first level on.

    `asked` holds options of `Model.sentiment`.
    """

    def __init__(self, model: Model, domain: str | None = None, **asked: Any) -> None:
        self._model, self._asked = model, asked
        self._tree = model.tables.taxonomy
        self._fallback = self._tree.resolve(domain)
        self.version = {"model": model.name, "fingerprint": model.fingerprint}
        self._prefix = ""
        self._labels = Counter(dict.fromkeys(("positive", "negative", "unknown"), 0))
        self._tones = Counter(dict.fromkeys(get_args(ToneName), 0))
        self._domains: Counter[str] = Counter()
        self._inexact = 0
        self._examples: dict[str, str] = {}
        # A model without sentiment, or a bad option, is refused before a row is read.
        self._sample = model.sentiment(model.tables.words[0], **asked)["results"][0]

    @property
    def rows(self) -> int:
        return self._labels.total()

    def score(
        self, names: Sequence[str], texts: Sequence[str], paths: Sequence[Path]
    ) -> dict[str, list[Any]]:
        """Return the new columns, under names that are not among the input's `names`."""
        domains = {path: self._domain_of(path, rows) for path, rows in Counter(paths).items()}
        reviews = [Review(text=text, domain=domains[path]) for text, path in zip(texts, paths, strict=True)]
        results: list[Any] = self._model.sentiment(reviews, **self._asked)["results"]
        columns = {field: [result[field] for result in results] for field in _FIELDS}
        columns["model"] = [self._model.name] * len(results)
        if "explanation" in self._sample:
            columns["because"] = [
                "; ".join(f"{span['text']} ({span['weight']:+.2f})" for span in result["explanation"])
                for result in results
            ]
        columns["tone"] = [result["tone"] for result in results]
        if scale := self._sample["scale"]:
            # A sheet would take "1-5" for a date.
            columns["scale"] = ["{:g} to {:g}".format(*scale)] * len(results)
        for field in ("sentences", "targets"):
            if field in self._sample:
                columns[field] = [_cell(text, row[field]) for text, row in zip(texts, results, strict=True)]
        self._tones.update(columns["tone"])
        self._labels.update(columns["label"])
        self._domains.update(columns["domain"])
        self._prefix = self._prefix or _free_prefix(names)
        columns = {self._prefix + field: values for field, values in columns.items()}
        if taken := columns.keys() & names:
            raise InputError(f"Later rows have a column {min(taken)!r}, which the scores need. Rename it.")
        return columns

    def summary(self) -> Summary:
        return {
            **self.version,
            "rows": self.rows,
            "labels": dict(self._labels),
            "tones": dict(self._tones),
            "domains": dict(self._domains.most_common()),
            "unknown_categories": {"rows": self._inexact, "examples": self._examples},
        }

    def _domain_of(self, path: Path, rows: int) -> str:
        node, is_exact = self._tree.nearest(path, self._fallback)
        if not is_exact:
            self._inexact += rows
            if len(self._examples) < _EXAMPLES:
                self._examples[path_name(path)] = self._tree[node].name
        return self._tree[node].id


def _cell(text: str, parts: Sequence[Sentence]) -> str:
    """A line for each part, as "negative (0.03): battery"."""
    return "\n".join(
        f"{part['tone']} ({part['probability']:.2f}): {' '.join(text[part['start'] : part['end']].split())}"
        for part in parts
        if part["probability"] is not None
    )


def _free_prefix(names: Sequence[str]) -> str:
    """A file that was scored before keeps its earlier scores."""
    prefixes = (f"connote{number if number > 1 else ''}_" for number in count(1))
    return next(prefix for prefix in prefixes if not any(name.startswith(prefix) for name in names))
