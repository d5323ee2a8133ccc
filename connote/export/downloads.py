"""One whole answer as a CSV file in memory, with a name that tells it from other answers."""

import io
import re
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from connote.export.sheets import write_csv_file
from connote.export.topics import topic_rows
from connote.export.word_lists import ranking_rows
from connote.model import Model
from connote.queries.terms import Kind
from connote.queries.topics import MAX_TOPICS

_TEXT, _REAL = pa.string(), pa.float64()
_USES = pa.schema(
    {
        **dict.fromkeys(("model", "word", "domain"), _TEXT),
        "count": pa.int64(),
        **dict.fromkeys(("p_common", "polarity"), _REAL),
        "neighbors": _TEXT,
    }
)


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes


def ranking_download(
    model: Model, domain: str, kind: Kind = "deviation", against: str | None = None
) -> Download:
    rows, _ = ranking_rows(model, domain, kind, len(model.tables.words), against)
    return _download(rows, model.name, kind, *_sides(model, domain, against))


def topics_download(model: Model, **options: Any) -> Download:
    reply = model.topics(k=MAX_TOPICS, **options)
    sides = _sides(model, options.get("domain"), options.get("against"))
    since = ["since", reply["since"]] if reply["since"] else []
    return _download(topic_rows(reply), model.name, "topics", reply["kind"], *sides, *since)


def word_download(model: Model, **options: Any) -> Download:
    reply = model.word(**options)
    rows = [
        {**reply, **use, "neighbors": ", ".join(each["word"] for each in use["neighbors"])}
        for use in reply["domains"]
    ]
    return _download(pa.RecordBatch.from_pylist(rows, _USES), model.name, "word", reply["word"])


def _sides(model: Model, domain: str | None, against: str | None) -> list[str]:
    """By id, since two domains may share a name."""
    tree = model.tables.taxonomy
    other = ["against", tree[tree.resolve(against, "against")].id] if against else []
    return [tree[tree.resolve(domain)].id, *other]


def _download(rows: pa.RecordBatch, *about: str) -> Download:
    file = io.BytesIO()
    write_csv_file(file, rows.schema, [rows])
    name = "_".join(re.sub(r"[^\w@.-]+", "-", part) for part in about)
    return Download(f"{name}.csv", file.getvalue())
