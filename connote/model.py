"""The one public class. HTTP, the command line and Python all get their answers here, in the same shape."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Self

from connote.queries.domains import DomainQueries
from connote.queries.examples import ExampleQueries
from connote.queries.neighbors import NeighborQueries
from connote.queries.sentiment import SentimentQueries
from connote.queries.terms import TermQueries
from connote.queries.topics import TopicQueries
from connote.queries.vectors import VectorQueries

if TYPE_CHECKING:
    from connote.parts import Parts
    from connote.tables import Tables

UNPUBLISHED = "unpublished"


class Model(
    DomainQueries, VectorQueries, NeighborQueries, TermQueries, TopicQueries, ExampleQueries, SentimentQueries
):
    """What `connote.train` and `connote.load` return. It never changes, and threads may share it."""

    def __init__(self, parts: "Parts", name: str = UNPUBLISHED) -> None:
        self.name = name
        """`name@version`, if it came from a store."""
        self._parts = parts

    @classmethod
    def of(cls, tables: "Tables", name: str = UNPUBLISHED) -> Self:
        """A model of tables that are in no store."""
        from connote.parts import Parts

        return cls(Parts(tables), name)

    def __repr__(self) -> str:
        if "_parts" not in vars(self):
            return f"<Model {self.name}: closed>"
        return f"<Model {self.name}: {len(self.tables.words):,} words, {len(self.tables.taxonomy):,} domains>"

    @property
    def tables(self) -> "Tables":
        """All that it consists of. `tables.settings` and `tables.metrics` say how training went."""
        return self._parts.tables

    @property
    def fingerprint(self) -> str:
        """Equal for two models only if their contents are, whatever their names and stores."""
        return self._parts.fingerprint

    def save(self, file: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the whole model to one file, which `connote.load(file=...)` opens.

        Args:
            file: Any name, such as "shop.connote".
            overwrite: Replace the file if it exists.
        """
        from connote.export import write_bundle

        write_bundle(self, file, overwrite=overwrite)
        return Path(file)

    def warm(self) -> None:
        """Open every index and load the compiled code, so that no query waits for them."""
        parts, word = self._parts, self.tables.words[0]
        for node in range(len(parts.tree)):
            parts.neighbors_in(node)
        parts.vocabulary.unknown("?")
        parts.vocabulary.find("?")
        parts.vocabulary.guesser.of_word("mispelt")
        self.embed(word)
        if parts.scorer.is_trained:
            self.sentiment(word, explain=True)
        if self.domains()["has"]["examples"]:
            self.examples(word, k=1)

    def close(self) -> None:
        """Let go of the model's files now. It answers nothing afterwards."""
        if parts := vars(self).pop("_parts", None):
            parts.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
