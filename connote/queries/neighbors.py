"""The words nearest to a word."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from connote.errors import Problem
from connote.options import About
from connote.queries.base import DomainName, DomainReply, Polarity, Queries, Words, listed, query

Scope = Literal["domain", "all"]
Metric = Literal["cosine", "euclidean"]

Count = Annotated[int, About("How many.", 1, 1_000)]
ScopeOption = Annotated[Scope, About("Among the words that the domain really uses, or all words.")]
MetricOption = Annotated[Metric, About("What near means.")]
SamePolarity = Annotated[bool, About("Leave out words of the opposite sentiment.")]


class Search(NamedTuple):
    k: int = 10
    scope: Scope = "domain"
    metric: Metric = "cosine"
    same_polarity: bool = False

    @property
    def is_indexed(self) -> bool:
        return self.scope == "domain" and self.metric == "cosine" and not self.same_polarity


_USUAL = Search()


class Neighbor(TypedDict):
    word: str
    similarity: Annotated[float, About("The cosine of the two vectors.")]
    count: Annotated[int, About("Occurrences in the domain.")]
    polarity: Polarity
    distance: NotRequired[Annotated[float, About("Only with the Euclidean metric.")]]


class NeighborsReply(DomainReply):
    results: list[Neighbor]


class WordNeighbors(TypedDict):
    word: str
    results: list[Neighbor]
    error: NotRequired[Annotated[Problem, About("Only for an unknown word.")]]


class NeighborsBatchReply(DomainReply):
    results: list[WordNeighbors]


class NeighborQueries(Queries):
    @query
    def neighbors(
        self,
        word: Annotated[str | None, About("The word to search from.", example="sharp")] = None,
        domain: DomainName = None,
        k: Count = _USUAL.k,
        *,
        positive: Annotated[Words, About("Words to add, as in gensim's most_similar.", metavar="WORD")] = (),
        negative: Annotated[Words, About("Words to subtract.", metavar="WORD")] = (),
        vector: Annotated[Sequence[float] | None, About("A raw vector to search from.")] = None,
        scope: ScopeOption = _USUAL.scope,
        metric: MetricOption = _USUAL.metric,
        same_polarity: SamePolarity = _USUAL.same_polarity,
    ) -> NeighborsReply:
        """The words nearest to a word, to `positive` minus `negative` words, or to a raw vector."""
        parts = self._parts
        node, search = parts.tree.resolve(domain), Search(k, scope, metric, same_polarity)
        near, require = parts.neighbors_in(node), parts.vocabulary.require
        if word is not None and vector is None and not positive and not negative:
            results = near.of_words([require(word)], search)[0]
        else:
            added = [] if word is None else [require(word)]
            added += [require(each, "positive") for each in listed(positive)]
            results = near.of_sum(
                added, [require(each, "negative") for each in listed(negative)], vector, search
            )
        return {**self._reply_in(node), "results": results}

    @query
    def neighbors_batch(
        self,
        words: Annotated[Words, About("A batch: each word gets its own neighbours.")],
        domain: DomainName = None,
        k: Count = _USUAL.k,
        *,
        scope: ScopeOption = _USUAL.scope,
        metric: MetricOption = _USUAL.metric,
        same_polarity: SamePolarity = _USUAL.same_polarity,
    ) -> NeighborsBatchReply:
        """Each word's neighbours, in order. An unknown word has none, and an `error`."""
        parts = self._parts
        node, words = parts.tree.resolve(domain), listed(words)
        ids, errors = parts.vocabulary.find_all(words)
        found = iter(parts.neighbors_in(node).of_words(ids.tolist(), Search(k, scope, metric, same_polarity)))
        results: list[WordNeighbors] = [
            {"word": word, "results": [], "error": errors[place]}
            if place in errors
            else {"word": word, "results": next(found)}
            for place, word in enumerate(words)
        ]
        return {**self._reply_in(node), "results": results}
