"""Sentences from the reviews, as proof of a term or a topic."""

from typing import Annotated, Literal

from typing_extensions import TypedDict

from connote.options import About
from connote.queries.base import DomainName, DomainReply, Queries, query

ExampleTone = Literal["positive", "negative", "neutral", "mixed"]


class Example(TypedDict):
    text: Annotated[str, About("A whole sentence, with phone numbers, cards and e-mail addresses masked.")]
    start: Annotated[int, About("Where the mention starts in the text, in code points.")]
    end: int
    tone: Annotated[str, About("Of the mention for a topic, and of the sentence for any other term.")]
    label: Annotated[str | None, About("Of the whole review: positive or negative.")]
    rating: float | None
    date: str | None
    source: Annotated[str, About("The review's file and row.")]
    domain: str


class ExampleList(TypedDict):
    word: str
    words: Annotated[list[str], About("The terms that were sought: all of a topic's.")]
    tone: ExampleTone | None
    total: Annotated[int | None, About("Reviews that match, if that is known.")]
    note: Annotated[str | None, About("Why there are fewer sentences than reviews.")]
    results: list[Example]


class ExamplesReply(DomainReply, ExampleList):
    pass


class ExampleQueries(Queries):
    @query
    def examples(
        self,
        word: Annotated[str, About("A topic, or any word or phrase.", example="price")],
        domain: DomainName = None,
        tone: Annotated[ExampleTone | None, About("Only mentions with this tone.")] = None,
        k: Annotated[int, About("How many.", 1, 100)] = 10,
        *,
        offset: Annotated[int, About("Skip this many, for a later page.", 0)] = 0,
        exact: Annotated[bool, About("Only the term itself, even if it names a topic.")] = False,
    ) -> ExamplesReply:
        """A fair sample of the sentences that mention a topic or a term, one from each review."""
        parts = self._parts
        node, examples, term = parts.tree.resolve(domain), parts.examples, parts.vocabulary.require(word)
        return {**self._reply_in(node), **examples.find(node, term, tone, slice(offset, offset + k), exact)}
