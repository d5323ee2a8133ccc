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


WordsOption = Annotated[Words, About("The words or phrases to look up.", example=["sharp"])]


class WordVector(TypedDict):
    word: str
    vector: Vector | None
    p_common: PCommon
    guessed: NotRequired[Guessed]
    error: NotRequired[Annotated[Problem, About("Only for an unknown word.")]]


class VectorsReply(DomainReply):
    results: list[WordVector]


class MatrixReply(DomainReply):
    matrix: Annotated[Vector, About("A row for each word. In JSON, its float32s in base64.")]
    dim: Annotated[int, About("The length of a row.")]
    unknown: Annotated[list[int], About("The rows, from 0, that are zeros because the word is unknown.")]
    guessed: Annotated[list[int], About("With `guess`, the rows that were guessed.")]


class VectorQueries(Queries):
    @query
    def vectors(
        self,
        words: WordsOption,
        domain: DomainName = None,
        representation: RepresentationOption = None,
        *,
        guess: GuessOption = False,
    ) -> VectorsReply:
        """Each word's vector in a domain. An unknown word gets an `error`, and does not fail the rest."""
        parts = self._parts
        node, words = parts.tree.resolve(domain), listed(words)
        ids, guesses, errors = found = parts.vocabulary.find_all(words, guess=guess)
        vectors = parts.vectors.of_found(node, found, representation)
        p_commons = parts.figures.p_common_column(node, ids)
        for place in sorted([*guesses, *errors]):
            p_commons.insert(place, None)
        results: list[WordVector] = [
            {"word": word, "vector": vector, "p_common": p_common}
            for word, vector, p_common in zip(words, vectors, p_commons, strict=True)
        ]
        for place, error in errors.items():
            results[place].update({"vector": None, "error": error})
        for place, result in enumerate(results if guess else ()):
            if place not in errors:
                result["guessed"] = place in guesses
        return {**self._reply_in(node), "results": results}

    @query
    def matrix(
        self,
        words: WordsOption,
        domain: DomainName = None,
        representation: RepresentationOption = None,
        *,
        guess: GuessOption = False,
    ) -> MatrixReply:
        """The words' vectors as the rows of one array, which is the quickest way to get many."""
        parts = self._parts
        node, found = parts.tree.resolve(domain), parts.vocabulary.find_all(listed(words), guess=guess)
        rows = parts.vectors.of_found(node, found, representation)
        return {
            **self._reply_in(node),
            "matrix": rows,
            "dim": rows.shape[1],
            "unknown": list(found.errors),
            "guessed": list(found.guesses),
        }

    @query
    def embed(
        self, texts: Annotated[Words, About("One text, or several.")], domain: DomainName = None
    ) -> tuple[Vector, Vector]:
        """Return each text's unit-length vector (zero if nothing is read), and its count of known words."""
        from connote.embed import embed_texts

        parts = self._parts
        return embed_texts(parts.tables, parts.vocabulary.guesser, listed(texts), parts.tree.resolve(domain))
