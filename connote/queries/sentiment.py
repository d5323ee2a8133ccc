"""How reviews feel."""

from collections.abc import Sequence
from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict

from connote.options import About
from connote.queries.base import DomainName, Queries, Reply, query


class Review(TypedDict):
    text: str
    domain: NotRequired[DomainName]


class Span(TypedDict):
    text: str
    start: Annotated[int, About("In Unicode code points.")]
    end: int
    weight: Annotated[float, About("Above 0 moved the score towards positive.")]


class Sentiment(TypedDict):
    label: Literal["positive", "negative", "unknown"]
    probability: Annotated[float | None, About("Of being positive.")]
    coverage: Annotated[float, About("The share of the text that the model can read.")]
    domain: str
    rating: Annotated[float | None, About("If training had ratings.")]
    explanation: NotRequired[Annotated[list[Span], About("Only with `explain`.")]]


class SentimentReply(Reply):
    results: list[Sentiment]


class SentimentQueries(Queries):
    @query
    def sentiment(
        self,
        reviews: Annotated[
            str | Sequence[Review | str],
            About("Texts, or each text with a domain of its own.", example=["Light, and not bad at all."]),
        ],
        domain: DomainName = None,
        *,
        explain: Annotated[bool, About("Also give the words that moved each score.")] = False,
    ) -> SentimentReply:
        """Score reviews, each in its own domain or else in `domain`. Unreadable text is `unknown`."""
        parts = self._parts
        reviews = [reviews] if isinstance(reviews, str) else list(reviews)
        texts = [review if isinstance(review, str) else review["text"] for review in reviews]
        names = [domain if isinstance(review, str) else review.get("domain") or domain for review in reviews]
        results = parts.scorer.results(texts, parts.nodes_named(names), explain=explain)
        return {**self._reply(), "results": results}
