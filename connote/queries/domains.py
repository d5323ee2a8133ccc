"""The tree of domains."""

from typing import Annotated

from typing_extensions import TypedDict

from connote.options import About
from connote.queries.base import Queries, Reply, query


class DomainSummary(TypedDict):
    id: Annotated[str, About("URL-safe, and the same in every version.")]
    path: str
    parent: Annotated[str | None, About("The parent's id.")]
    reviews: Annotated[int, About("In the whole subtree.")]


class DomainsReply(Reply):
    domains: list[DomainSummary]


class DomainQueries(Queries):
    @query
    def domains(self) -> DomainsReply:
        """The tree of domains, parents first."""
        tree = self._parts.tree
        domains = [
            DomainSummary(
                id=domain.id,
                path=domain.name,
                parent=None if domain.parent is None else tree[domain.parent].id,
                reviews=domain.reviews,
            )
            for domain in tree.domains
        ]
        return {**self._reply(), "domains": domains}
