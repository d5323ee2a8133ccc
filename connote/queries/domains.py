"""The tree of domains."""

from typing import Annotated, Literal

from typing_extensions import TypedDict

from connote.options import About
from connote.queries.base import Queries, Reply, query


class DomainSummary(TypedDict):
    id: Annotated[str, About("URL-safe, and the same in every version.")]
    path: str
    parent: Annotated[str | None, About("The parent's id.")]
    reviews: Annotated[int, About("In the whole subtree.")]
    positive_share: Annotated[float | None, About("Among its reviews with a label or a rating.")]
    mean_rating: float | None


class Contents(TypedDict):
    topics: bool
    dates: Annotated[bool, About("Whether topics have trends.")]
    examples: Annotated[Literal["all", "sample"] | None, About("Which sentences are stored.")]


class Overview(TypedDict):
    scale: Annotated[list[float] | None, About("The lowest and the highest rating.")]
    has: Contents
    domains: list[DomainSummary]


class DomainsReply(Reply, Overview):
    pass


class DomainQueries(Queries):
    @query
    def domains(self) -> DomainsReply:
        """The tree of domains, parents first, with how kind each one's reviews are."""
        return {**self._reply(), **self._parts.overview()}
