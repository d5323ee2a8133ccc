"""How reviews feel: as a whole, sentence by sentence, and about the things that they name."""

from collections.abc import Sequence
from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict

from connote.errors import LimitExceeded
from connote.options import About
from connote.queries.base import DomainName, Queries, Reply, listed, query

MAX_TARGETS, MAX_TARGET_CHARACTERS = 100, 100

ToneName = Literal["positive", "negative", "neutral", "mixed", "unknown"]
_Start = Annotated[int, About("In Unicode code points.")]
_Probability = Annotated[float | None, About("Of being positive rather than negative.")]

SentencesOption = Annotated[bool, About("Also give the tone of each sentence.")]
TopicsOption = Annotated[bool, About("Also give each mention of the domain's topics, in `targets`.")]
TargetsOption = Annotated[
    Sequence[str],
    About("Things to judge wherever they are mentioned.", metavar="THING", flags=("--target",)),
]


class Review(TypedDict):
    text: str
    domain: NotRequired[DomainName]
    targets: NotRequired[TargetsOption]


class Span(TypedDict):
    text: str
    start: _Start
    end: int
    weight: Annotated[float, About("Above 0 moved the score towards positive.")]


class Sentence(TypedDict):
    start: _Start
    end: int
    tone: ToneName
    probability: _Probability


class Target(Sentence):
    text: Annotated[str, About("The mention, as the review spells it.")]
    topic: NotRequired[Annotated[str, About("For a mention that `topics` found.")]]


class Sentiment(TypedDict):
    label: Annotated[Literal["positive", "negative", "unknown"], About("The side that it leans to.")]
    tone: Annotated[ToneName, About("`neutral` has no clear opinion, and `mixed` has both praise and blame.")]
    probability: _Probability
    coverage: Annotated[float, About("The share of the text that the model can read.")]
    domain: str
    rating: Annotated[float | None, About("If training had ratings.")]
    scale: Annotated[list[float] | None, About("The lowest and the highest rating.")]
    explanation: NotRequired[Annotated[list[Span], About("Only with `explain`.")]]
    sentences: NotRequired[Annotated[list[Sentence], About("Only with `sentences`.")]]
    targets: NotRequired[
        Annotated[list[Target], About("Only with `targets` or `topics`: one for each mention.")]
    ]


class SentimentReply(Reply):
    results: list[Sentiment]


class SentimentQueries(Queries):
    @query
    def sentiment(
        self,
        reviews: Annotated[
            str | Sequence[Review | str],
            About(
                "Texts, or each text with a domain and targets of its own.",
                example=["Light, and not bad at all."],
            ),
        ],
        domain: DomainName = None,
        *,
        explain: Annotated[bool, About("Also give the words that moved each score.")] = False,
        sentences: SentencesOption = False,
        targets: TargetsOption = (),
        topics: TopicsOption = False,
    ) -> SentimentReply:
        """Score reviews. `domain` and `targets` serve those without their own."""
        parts, shared = self._parts, _checked(targets) or None
        reviews = [reviews] if isinstance(reviews, str) else list(reviews)
        texts = [review if isinstance(review, str) else review["text"] for review in reviews]
        names = [domain if isinstance(review, str) else review.get("domain") or domain for review in reviews]
        asked = [
            shared if isinstance(review, str) or "targets" not in review else _checked(review["targets"])
            for review in reviews
        ]
        nodes = parts.nodes_named(names)
        results = parts.scorer.results(texts, nodes, explain=explain, sentences=sentences, targets=asked)
        if topics:
            parts.mark_topics(texts, nodes, results)
        return {**self._reply(), "results": results}


def _checked(targets: Sequence[str]) -> tuple[str, ...]:
    targets = tuple(listed(targets or ()))
    if len(targets) > MAX_TARGETS or any(len(target) > MAX_TARGET_CHARACTERS for target in targets):
        raise LimitExceeded(
            f"A review may have {MAX_TARGETS} targets, of up to {MAX_TARGET_CHARACTERS} characters each.",
            param="targets",
        )
    return targets
