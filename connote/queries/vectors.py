"""The vectors of words, and of whole texts."""

from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict

from connote.errors import Problem
from connote.options import About
from connote.queries.base import DomainName, DomainReply, PCommon, Queries, Vector, Words, listed, query

Representation = Literal["weighted", "concatenated", "common"]
RepresentationOption = Annotated[Representation | None, About("For dse models only.")]
GuessOption = Annotated[bool, About("Give an unknown word a vector from its spelling or its parts.")]
Guessed = Annotated[bool, About("Only with `guess`: whether a word was unknown, and so was guessed.")]


class WordVector(TypedDict):
    word: str
    vector: Vector | None
    p_common: PCommon
    guessed: NotRequired[Guessed]
    error: NotRequired[Annotated[Problem, About("Only for an unknown word.")]]


class VectorsReply(DomainReply):
    results: list[WordVector]


class VectorQueries(Queries):
    @query
    def vectors(
        self,
        words: Annotated[Words, About("The words or phrases to look up.", example=["sharp"])],
        domain: DomainName = None,
        representation: RepresentationOption = None,
        *,
        guess: GuessOption = False,
    ) -> VectorsReply:
        """Each word's vector in a domain. An unknown word gets an `error`, and does not fail the rest."""
        parts = self._parts
        node, words = parts.tree.resolve(domain), listed(words)
        ids, guesses, errors = parts.vocabulary.find_all(words, guess=guess)
        found = zip(
            parts.vectors.at(node, ids, representation), parts.figures.p_common_column(node, ids), strict=True
        )
        results: list[WordVector] = []
        for place, word in enumerate(words):
            if place in errors:
                results.append({"word": word, "vector": None, "p_common": None, "error": errors[place]})
                continue
            if place in guesses:
                vector, p_common = parts.vectors.mixed(node, [guesses[place]], representation)[0], None
            else:
                vector, p_common = next(found)
            results.append({"word": word, "vector": vector, "p_common": p_common})
            if guess:
                results[-1]["guessed"] = place in guesses
        return {**self._reply_in(node), "results": results}

    @query
    def embed(
        self, texts: Annotated[Words, About("One text, or several.")], domain: DomainName = None
    ) -> tuple[Vector, Vector]:
        """Return each text's unit-length vector (zero if nothing is read), and its count of known words."""
        from connote.embed import embed_texts

        parts = self._parts
        return embed_texts(parts.tables, parts.vocabulary.guesser, listed(texts), parts.tree.resolve(domain))
