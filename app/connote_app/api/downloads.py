"""Routes that give a whole answer as a file for a spreadsheet.

Each imports the writers when it is first asked, so a server that makes no file does not load them.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from fastapi import Response

from connote.model import Model
from connote.options import options_of
from connote_app.api.answering import QueryRoute

if TYPE_CHECKING:
    from connote.export.downloads import Download

CSV_REPLY: dict[int | str, dict[str, Any]] = {
    200: {"description": "UTF-8, with a header row.", "content": {"text/csv": {"schema": {"type": "string"}}}}
}


def terms_csv(model: Model, **options: Any) -> Response:
    """The whole of a ranking, in the columns of `connote export terms`."""
    from connote.export.downloads import ranking_download

    return _attached(ranking_download(model, **options))


def topics_csv(model: Model, **options: Any) -> Response:
    """All of a domain's topics, in the columns of `connote export topics`."""
    from connote.export.downloads import topics_download

    return _attached(topics_download(model, **options))


def word_csv(model: Model, **options: Any) -> Response:
    """One word, with a row for each domain that uses it."""
    from connote.export.downloads import word_download

    return _attached(word_download(model, **options))


def _attached(download: "Download") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(download.name)}"
    return Response(download.content, headers={"content-disposition": disposition}, media_type="text/csv")


def _route(
    path: str, answer: Callable[..., Response], query: Callable[..., Any], *without: str
) -> QueryRoute:
    """It takes the query's options, except those that would cut the answer short."""
    options = [option for name, option in options_of(query).items() if name not in without]
    return QueryRoute("GET", path, answer, options=options)


DOWNLOADS = [
    _route("/v1/terms.csv", terms_csv, Model.terms, "k", "evidence"),
    _route("/v1/topics.csv", topics_csv, Model.topics, "k", "period"),
    _route("/v1/words.csv", word_csv, Model.word),
]
