"""Term rankings and sentiment lexicons as tables, for one domain or all."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from connote.arrays import rounded
from connote.errors import InputError, Unsupported
from connote.export.files import Location, Summary
from connote.export.sheets import write_sheet
from connote.index import used_words
from connote.model import Model
from connote.parts import Parts
from connote.queries.terms import MAX_EVIDENCE, Kind, TermsReply
from connote.tables import Tables, Usage
from connote.terms import WordFigures

_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()
_TERMS = pa.schema(
    {
        "model": _TEXT,
        "domain": _TEXT,
        "against": _TEXT,
        "kind": _TEXT,
        "rank": _WHOLE,
        "word": _TEXT,
        "score": _REAL,
        "count": _WHOLE,
        "count_against": _WHOLE,
        "p_common": _REAL,
        "polarity": _REAL,
        "polarity_against": _REAL,
        "direction": _TEXT,
        "neighbors": _TEXT,
        "neighbors_against": _TEXT,
        "examples": _TEXT,
    }
)
_JOINED = {"neighbors": ", ", "neighbors_against": ", ", "examples": "\n"}
_LEXICON = pa.schema(
    {"model": _TEXT, "domain": _TEXT, "word": _TEXT, "polarity": _REAL, "count": _WHOLE, "p_common": _REAL}
)


def write_terms(
    model: Model,
    path: Location,
    domain: str | None = None,
    kind: Kind | None = None,
    k: int = 100,
    *,
    against: str | None = None,
    overwrite: bool = False,
) -> Summary:
    """With no `domain`, every domain below the root. With no `kind`, each that the model can rank by."""
    tree = model.tables.taxonomy
    other = tree.resolve(against, "against") if against else None
    domains = [domain] if domain else [tree[node].id for node in range(1, len(tree)) if node != other]
    if not domains:
        raise InputError(f"{model.name} has no two domains to compare. Train it on reviews with categories.")
    kinds = [kind] if kind else Parts(model.tables).rankings.kinds
    notes = []

    def batches() -> Iterator[pa.RecordBatch]:
        for name in domains:
            for each in kinds:
                rows, reply = ranking_rows(model, name, each, k, against)
                if reply["note"] and not reply["results"]:
                    notes.append(f"{reply['domain']}, {each}: {reply['note']}")
                yield rows

    rows = write_sheet(path, _TERMS, batches(), overwrite)
    return {"model": model.name, "domains": len(domains), "kinds": kinds, "rows": rows, "notes": notes}


def write_lexicon(
    model: Model, path: Location, domain: str | None = None, *, overwrite: bool = False
) -> Summary:
    """The words that each domain uses, from the most positive to the most negative."""
    tree = model.tables.taxonomy
    nodes = [tree.resolve(domain)] if domain else range(len(tree))
    rows = write_sheet(path, _LEXICON, _lexicons(model.name, model.tables, nodes), overwrite)
    return {"model": model.name, "domains": len(nodes), "rows": rows}


def ranking_rows(
    model: Model, domain: str, kind: Kind, k: int, against: str | None
) -> tuple[pa.RecordBatch, TermsReply]:
    """Any number of a ranking's terms, and the reply that holds the first of them with their evidence."""
    reply = model.terms(domain, kind, min(k, MAX_EVIDENCE), against=against, evidence=MAX_EVIDENCE)
    terms: list[Any] = list(reply["results"])
    if k > len(terms) == MAX_EVIDENCE:
        tree = model.tables.taxonomy
        other = tree.resolve(against) if against else None
        ranking = Parts(model.tables).rankings.top(tree.resolve(domain), kind, k, other)
        terms += ranking.rows(model.tables.words)[MAX_EVIDENCE:]
    rows = [
        {**reply, **term, "rank": rank}
        | {field: separator.join(term.get(field, ())) for field, separator in _JOINED.items()}
        for rank, term in enumerate(terms, 1)
    ]
    return pa.RecordBatch.from_pylist(rows, _TERMS), reply


def _lexicons(name: str, tables: Tables, nodes: Sequence[int]) -> Iterator[pa.RecordBatch]:
    figures, usage, spellings = WordFigures(tables), Usage.read(tables.arrays), pa.array(tables.words, _TEXT)
    for node in nodes:
        words = used_words(tables, node)
        polarity, p_common = figures.polarity(node, words), figures.p_common(node, words)
        if polarity is None:
            raise Unsupported(f"{name} has no polarities. Train the joint method on rated reviews.")
        columns = {
            "model": pa.repeat(name, len(words)),
            "domain": pa.repeat(tables.taxonomy[node].name, len(words)),
            "word": spellings.take(words),
            "polarity": rounded(polarity),
            "count": usage.counts(node, words).astype(np.int64),
            "p_common": pa.nulls(len(words), _REAL) if p_common is None else rounded(p_common),
        }
        yield pa.record_batch(columns, _LEXICON).take(np.argsort(-polarity, kind="stable"))
