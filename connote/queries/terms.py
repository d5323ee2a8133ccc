"""What sets a domain's words apart, and one word across the domains."""

from typing import Annotated, Literal, NotRequired, cast

from typing_extensions import TypedDict

from connote.options import About
from connote.queries.base import DOMAIN_HELP, DomainReply, PCommon, Polarity, Queries, Reply, query
from connote.queries.neighbors import Neighbor, Search

Kind = Literal["deviation", "meaning", "polarity"]
Against = Annotated[
    str | None, About("Compare with this domain, not the rest of the parent.", metavar="DOMAIN")
]
MAX_EVIDENCE = 200


class Term(TypedDict):
    word: str
    score: Annotated[float, About("Higher stands out more. Each kind has its own scale.")]
    count: Annotated[int, About("Occurrences in the domain.")]
    count_against: int
    p_common: PCommon
    polarity: Polarity
    polarity_against: Polarity
    direction: Annotated[str | None, About("Which way its polarity differs here.")]
    neighbors: NotRequired[list[str]]
    neighbors_against: NotRequired[list[str]]
    examples: NotRequired[Annotated[list[str], About("Up to three sentences, if training kept any.")]]


class TermsReply(DomainReply):
    kind: Kind
    against: str
    note: Annotated[str | None, About("Why the list is short or empty.")]
    results: list[Term]


class WordInDomain(TypedDict):
    domain: str
    id: str
    count: int
    p_common: PCommon
    polarity: Polarity
    neighbors: list[Neighbor]


class WordReply(Reply):
    word: str
    count: int
    p_common: Annotated[float | None, About("The chance that the word means the same everywhere.")]
    domains: list[WordInDomain]


class TermQueries(Queries):
    @query
    def terms(
        self,
        domain: Annotated[str, About(DOMAIN_HELP, example="Electronics")],
        kind: Annotated[
            Kind, About("Its own vocabulary, or the words whose meaning or sentiment differs here.")
        ] = "deviation",
        k: Annotated[int, About("How many.", 1, 10_000)] = 20,
        *,
        against: Against = None,
        evidence: Annotated[
            int, About("How many terms carry neighbours and examples.", 0, MAX_EVIDENCE)
        ] = 20,
    ) -> TermsReply:
        """The words that set a domain apart from the rest of its parent, or from another domain."""
        parts = self._parts
        node = parts.tree.resolve(domain)
        ranking = parts.rankings.top(
            node, kind, k, parts.tree.resolve(against, "against") if against else None
        )
        results = cast(list[Term], ranking.rows(parts.tables.words))
        shown = ranking.words[:evidence].tolist()
        here = parts.neighbors_against(node, ranking.other, shown, 5)
        there = parts.neighbors_against(ranking.other, node, shown, 5)
        for term, examples, ours, theirs in zip(
            results, parts.sentences_with(node, shown), here, there, strict=False
        ):
            term["neighbors"], term["neighbors_against"] = ours, theirs
            term["examples"] = examples
        other = parts.tree[ranking.other].name
        return {
            **self._reply_in(node),
            "kind": kind,
            "against": other,
            "note": ranking.note,
            "results": results,
        }

    @query
    def word(
        self,
        word: Annotated[str, About("The word to follow.", example="sharp")],
        k: Annotated[int, About("Neighbours in each domain.", 0, 100)] = 5,
    ) -> WordReply:
        """One word in every domain that uses it."""
        parts = self._parts
        found, tables, search = parts.vocabulary.require(word), parts.tables, Search(k)
        domains = [
            WordInDomain(
                domain=parts.tree[node].name,
                id=parts.tree[node].id,
                count=count,
                p_common=p_common,
                polarity=polarity,
                neighbors=parts.neighbors_in(node).of_word(found, search) if k else [],
            )
            for node, count, p_common, polarity in parts.figures.across_domains(found)
        ]
        return {
            **self._reply(),
            "word": tables.words[found],
            "count": int(tables.counts[found]),
            "p_common": None if tables.p_common is None else round(float(tables.p_common[found]), 4),
            "domains": domains,
        }
