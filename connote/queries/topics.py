"""What a domain's reviewers discuss, praise and complain about."""

from typing import Annotated, Literal

from typing_extensions import TypedDict

from connote.options import About
from connote.queries.base import DomainName, DomainReply, Queries, query

TopicKind = Literal["discussed", "complaints", "praise", "rising"]
Period = Literal["month", "quarter"]
TopicsAgainst = Annotated[
    str | None, About("List what this domain has more of than that one.", metavar="DOMAIN")
]
Since = Annotated[
    str | None,
    About(
        "For `rising`: a month (2024-07) or a quarter (2024-Q3). Left out, the last three months count.",
        metavar="DATE",
    ),
]
MAX_TOPICS = 200
"""In one domain."""


class Tallies(TypedDict):
    reviews: Annotated[int, About("Reviews that mention the topic.")]
    praise: Annotated[int | None, About("Those that praise it where they mention it, whatever their stars.")]
    complaints: Annotated[int | None, About("Those that complain about it. A review may do both.")]


class Counts(Tallies):
    total: Annotated[int, About("All the reviews that these were counted among.")]


class Point(Counts):
    period: Annotated[str, About("A month, as 2024-07, or a quarter, as 2024-Q3.")]


class TopicPhrase(TypedDict):
    text: str
    tone: Literal["positive", "negative"]
    reviews: Annotated[int, About("Reviews that say it of the topic, in that tone.")]


class Topic(Tallies):
    topic: str
    words: Annotated[list[str], About("Its forms and synonyms, commonest first.")]
    score: Annotated[float, About("The order of the list. Each kind has its own scale.")]
    phrases: Annotated[list[TopicPhrase], About("What five people or more said of it.")]
    trend: Annotated[list[Point], About("Oldest first. Empty if the reviews had no dates.")]
    against: Annotated[Counts | None, About("In the other domain.")]
    recent: Annotated[Counts | None, About("For `rising`: from `since` on.")]
    earlier: Annotated[Counts | None, About("For `rising`: before `since`.")]


class Usual(TypedDict):
    praise: float
    complaints: float


class TopicList(TypedDict):
    kind: TopicKind
    reviews: Annotated[int, About("In the domain, less the other one if that lies inside it.")]
    usual: Annotated[Usual | None, About("The shares of praise and complaints over all the domain's topics.")]
    against: str | None
    since: Annotated[str | None, About("For `rising`: the first month that counts as recent.")]
    period: Annotated[Period | None, About("The step of each trend.")]
    note: Annotated[str | None, About("Why the list is empty.")]
    results: list[Topic]


class TopicsReply(DomainReply, TopicList):
    pass


class TopicQueries(Queries):
    @query
    def topics(
        self,
        domain: DomainName = None,
        kind: Annotated[
            TopicKind,
            About("By mentions, by complaints or praise beyond the usual, or by growth in complaints."),
        ] = "discussed",
        k: Annotated[int, About("How many.", 1, MAX_TOPICS)] = 20,
        *,
        against: TopicsAgainst = None,
        since: Since = None,
        period: Annotated[
            Period | None, About("The step of each trend. Past three years it is a quarter.")
        ] = None,
    ) -> TopicsReply:
        """The things that a domain's reviewers judge, how many praise or complain about each, and why."""
        parts = self._parts
        node, other = parts.tree.resolve(domain), parts.tree.resolve(against, "against") if against else None
        return {**self._reply_in(node), **parts.topics.rank(node, kind, k, other, since or None, period)}
