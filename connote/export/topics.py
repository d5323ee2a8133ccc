"""Topics and their trends as tables, for one domain or all."""

from collections.abc import Iterator

import pyarrow as pa

from connote.export.files import Location, Summary
from connote.export.sheets import write_sheet
from connote.model import Model
from connote.queries.topics import MAX_TOPICS, Period, Topic, TopicKind, TopicsReply
from connote.topics.query import Topics

_TEXT, _WHOLE = pa.string(), pa.int64()
_COUNTS = "total", "reviews", "praise", "complaints"
_TOPICS = pa.schema(
    {
        **dict.fromkeys(("model", "domain", "kind"), _TEXT),
        "rank": _WHOLE,
        **dict.fromkeys(("topic", "words"), _TEXT),
        **dict.fromkeys(_COUNTS, _WHOLE),
        "score": pa.float64(),
        **dict.fromkeys(("praise_phrases", "complaint_phrases", "against", "since"), _TEXT),
        **{f"{name}_{side}": _WHOLE for side in ("against", "recent", "earlier") for name in _COUNTS},
    }
)
_TRENDS = pa.schema(
    {**dict.fromkeys(("model", "domain", "topic", "period"), _TEXT), **dict.fromkeys(_COUNTS, _WHOLE)}
)


def write_topics(
    model: Model,
    path: Location,
    domain: str | None = None,
    kind: TopicKind | None = None,
    k: int = MAX_TOPICS,
    *,
    against: str | None = None,
    since: str | None = None,
    overwrite: bool = False,
) -> Summary:
    """With no `domain`, every one and the root. With no `kind`, each that the model and options allow."""
    kinds = (
        [kind]
        if kind
        else [each for each in Topics(model.tables).kinds if not (against and each == "rising")]
    )
    domains = _domains(model, domain, against)

    def batches() -> Iterator[pa.RecordBatch]:
        for name in domains:
            for each in kinds:
                reply = model.topics(
                    name, each, k, against=against, since=since if kind or each == "rising" else None
                )
                yield topic_rows(reply)

    rows = write_sheet(path, _TOPICS, batches(), overwrite)
    return {"model": model.name, "domains": len(domains), "kinds": kinds, "rows": rows}


def write_trends(
    model: Model,
    path: Location,
    domain: str | None = None,
    k: int = MAX_TOPICS,
    *,
    period: Period = "month",
    overwrite: bool = False,
) -> Summary:
    """A row for each domain, topic and period, for a pivot table or a chart."""
    Topics(model.tables).require_dates()
    domains = _domains(model, domain, None)

    def batches() -> Iterator[pa.RecordBatch]:
        for reply in (model.topics(name, k=k, period=period) for name in domains):
            rows = [{**reply, **topic, **point} for topic in reply["results"] for point in topic["trend"]]
            yield pa.RecordBatch.from_pylist(rows, _TRENDS)

    return {
        "model": model.name,
        "domains": len(domains),
        "rows": write_sheet(path, _TRENDS, batches(), overwrite),
    }


def topic_rows(reply: TopicsReply) -> pa.RecordBatch:
    rows = [_row(reply, topic) | {"rank": rank} for rank, topic in enumerate(reply["results"], 1)]
    return pa.RecordBatch.from_pylist(rows, _TOPICS)


def _domains(model: Model, domain: str | None, against: str | None) -> list[str]:
    tree = model.tables.taxonomy
    other = tree.resolve(against, "against") if against else None
    return [domain] if domain else [each.id for node, each in enumerate(tree.domains) if node != other]


def _row(reply: TopicsReply, topic: Topic) -> dict[str, object]:
    def phrases(tone: str) -> str:
        return "; ".join(
            f"{each['text']} ({each['reviews']})" for each in topic["phrases"] if each["tone"] == tone
        )

    sides = {"against": topic["against"], "recent": topic["recent"], "earlier": topic["earlier"]}
    return {
        **reply,
        **topic,
        "words": ", ".join(topic["words"]),
        "total": reply["reviews"],
        "praise_phrases": phrases("positive"),
        "complaint_phrases": phrases("negative"),
        "against": reply["against"],
        **{
            f"{name}_{side}": count
            for side, counts in sides.items()
            if counts
            for name, count in counts.items()
        },
    }
