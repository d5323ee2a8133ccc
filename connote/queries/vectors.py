"""The vectors of words, and of whole texts."""

from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict

from connote.errors import Problem
from connote.options import About
from connote.queries.base import DomainName, DomainReply, PCommon, Queries, Vector, Words, listed, query

Representation = Literal["weighted", "concatenated", "common"]
RepresentationOption = Annotated[Representation | None, About("For dse models only.")]


class WordVector(TypedDict):
    word: str
    vector: Vector | None
    p_common: PCommon
    error: NotRequired[Annotated[Problem, About("Only for an unknown word.")]]


class VectorsReply(DomainReply):
    results: list[WordVector]


class VectorQueries(Queries):
    @query
    def vectors(
        self,
        words: Annotated[Words, About("The words to look up.", example=["sharp"])],
        domain: DomainName = None,
        representation: RepresentationOption = None,
    ) -> VectorsReply:
        """Each word's vector in a domain. An unknown word gets an `error`, and does not fail the rest."""
        parts = self._parts
        node, words = parts.tree.resolve(domain), listed(words)
        ids, errors = parts.vocabulary.find_all(words)
        found = zip(
            parts.vectors.at(node, ids, representation), parts.figures.p_common_column(node, ids), strict=True
        )
        results: list[WordVector] = []
        for place, word in enumerate(words):
            if place in errors:
                results.append({"word": word, "vector": None, "p_common": None, "error": errors[place]})
            else:
                vector, p_common = next(found)
                results.append({"word": word, "vector": vector, "p_common": p_common})
        return {**self._reply_in(node), "results": results}

    @query
    def embed(
        self, texts: Annotated[Words, About("One text, or several.")], domain: DomainName = None
    ) -> tuple[Vector, Vector]:
        """Return each text's unit-length vector (zero with no known word), and its count of known words."""
        from connote.embed import embed_texts

        return embed_texts(self._parts.tables, listed(texts), self._parts.tree.resolve(domain))
