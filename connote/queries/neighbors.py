"""The words nearest to a word."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from connote.errors import Problem
from connote.options import About
from connote.queries.base import DomainName, DomainReply, Polarity, Queries, Words, listed, query
from connote.queries.vectors import Guessed, GuessOption

Scope = Literal["domain", "all"]
Metric = Literal["cosine", "euclidean"]
Order = Literal["relevance", "similarity"]

Count = Annotated[int, About("How many.", 1, 1_000)]
ScopeOption = Annotated[Scope, About("Among the words that the domain really uses, or all words.")]
MetricOption = Annotated[Metric, About("What near means.")]
SamePolarity = Annotated[bool, About("Leave out words of the opposite sentiment.")]
MinCount = Annotated[int, About("Leave out words with fewer uses in the domain.", 0, 2**53)]
OrderOption = Annotated[
    Order,
    About("relevance ranks rare words, grammar words and bare numbers lower than their cosine."),
]


class Search(NamedTuple):
    k: int = 10
    scope: Scope = "domain"
    metric: Metric = "cosine"
    same_polarity: bool = False
    min_count: int = 0
    order: Order = "relevance"

    @property
    def is_indexed(self) -> bool:
        return self.metric == "cosine" and not self.same_polarity and not self.min_count


_USUAL = Search()


class Neighbor(TypedDict):
    word: str
    similarity: Annotated[float, About("The cosine of the two vectors.")]
    count: Annotated[int, About("Occurrences in the domain.")]
    polarity: Polarity
    distance: NotRequired[Annotated[float, About("Only with the Euclidean metric.")]]


class NeighborsReply(DomainReply):
    guessed: NotRequired[Guessed]
    results: list[Neighbor]


class WordNeighbors(TypedDict):
    word: str
    results: list[Neighbor]
    guessed: NotRequired[Guessed]
    error: NotRequired[Annotated[Problem, About("Only for an unknown word.")]]


class NeighborsBatchReply(DomainReply):
    results: list[WordNeighbors]


class NeighborQueries(Queries):
    @query
    def neighbors(
        self,
        word: Annotated[str | None, About("The word or phrase to search from.", example="sharp")] = None,
        domain: DomainName = None,
        k: Count = _USUAL.k,
        *,
        positive: Annotated[Words, About("Words to add, as in gensim's most_similar.", metavar="WORD")] = (),
        negative: Annotated[Words, About("Words to subtract.", metavar="WORD")] = (),
        vector: Annotated[Sequence[float] | None, About("A raw vector to search from.")] = None,
        scope: ScopeOption = _USUAL.scope,
        metric: MetricOption = _USUAL.metric,
        same_polarity: SamePolarity = _USUAL.same_polarity,
        min_count: MinCount = _USUAL.min_count,
        order: OrderOption = _USUAL.order,
        guess: GuessOption = False,
    ) -> NeighborsReply:
        """The words nearest to a word, to `positive` minus `negative` words, or to a raw vector."""
        parts = self._parts
        node, search = parts.tree.resolve(domain), Search(k, scope, metric, same_polarity, min_count, order)
        near, vocabulary = parts.neighbors_in(node), parts.vocabulary
        if word is not None and vector is None and not (positive or negative or guess):
            return {**self._reply_in(node), "results": near.of_word(vocabulary.require(word), search)}  # type: ignore[typeddict-item]
        find = vocabulary.find_or_guess if guess else vocabulary.require
        added = ([] if word is None else [find(word)]) + [find(each, "positive") for each in listed(positive)]
        taken = [find(each, "negative") for each in listed(negative)]
        known = [term for term in added + taken if isinstance(term, int)]
        if len(known) == len(added) == 1 and not taken and vector is None:
            results = near.of_word(known[0], search)
        else:
            results = near.of_sum(added, taken, vector, search)
        reply = NeighborsReply(**self._reply_in(node), results=results)  # type: ignore[typeddict-item]
        if guess:
            reply["guessed"] = len(known) < len(added + taken)
        return reply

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
        min_count: MinCount = _USUAL.min_count,
        order: OrderOption = _USUAL.order,
        guess: GuessOption = False,
    ) -> NeighborsBatchReply:
        """Each word's neighbours, in order. An unknown word has none, and an `error`."""
        parts = self._parts
        node, words = parts.tree.resolve(domain), listed(words)
        near, search = parts.neighbors_in(node), Search(k, scope, metric, same_polarity, min_count, order)
        ids, guesses, errors = parts.vocabulary.find_all(words, guess=guess)
        found = iter(near.of_words(ids.tolist(), search))
        results: list[WordNeighbors] = []
        for place, word in enumerate(words):
            if place in errors:
                results.append({"word": word, "results": [], "error": errors[place]})
                continue
            own = near.of_sum([guesses[place]], [], None, search) if place in guesses else next(found)
            results.append({"word": word, "results": own})
            if guess:
                results[-1]["guessed"] = place in guesses
        return {**self._reply_in(node), "results": results}
