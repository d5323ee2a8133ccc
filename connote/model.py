"""The queries. HTTP, the command line and Python all get their answers here, in the same shape."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from connote.arrays import Array
from connote.errors import InputError
from connote.limits import MAX_EVIDENCE, MAX_NEIGHBORS, MAX_TERMS, check_range
from connote.neighbors import DomainNeighbors, Metric, Scanned, Scope, Search, rounded
from connote.tables import Tables, Usage, unit_length
from connote.terms import Kind, Terms
from connote.vectors import Representation, Vectors
from connote.vocabulary import Vocabulary

if TYPE_CHECKING:
    from connote.sentiment import Scorer

Reply = dict[str, Any]

_SUGGESTED = 5
"""Suggestions cost a pass over the vocabulary, so only a batch's first unknown words get them."""


class Model:
    """One version of a model. `connote.load` opens it, and threads may share it."""

    def __init__(
        self,
        name: str,
        tables: Tables,
        indexes: Path,
        *,
        fingerprint: str = "",
        release: Callable[[], object] = lambda: None,
    ) -> None:
        self.name = name
        self.fingerprint = fingerprint
        """Equal for two models only if their contents are, whatever their names and stores."""
        self._release = release
        self.tables = tables
        self._indexes = indexes
        self._taxonomy = tables.taxonomy
        self._vocabulary = Vocabulary(tables)
        self._vectors = Vectors(tables)
        self._usage = Usage.read(tables.arrays)
        self._terms = Terms(tables)
        self._opened: dict[int, DomainNeighbors] = {}
        self._scanned: Scanned = {}

    def __repr__(self) -> str:
        return f"<Model {self.name}: {len(self.tables.words):,} words, {len(self._taxonomy):,} domains>"

    def close(self) -> None:
        """Let go of the model's files now. It answers nothing afterwards."""
        self._release()
        for part in vars(self).keys() - {"name", "fingerprint", "_release"}:
            delattr(self, part)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self) -> None:
        """Map every index and load the compiled code, so that no query waits for them."""
        for node in range(len(self._taxonomy)):
            self._neighbors_in(node)
        self._vocabulary.unknown("?")
        self._vocabulary.find("?")
        self.embed(self.tables.words[0])
        if self._scorer.is_trained:
            self.sentiment(self.tables.words[0], explain=True)

    def domains(self) -> Reply:
        tree = self._taxonomy
        domains = [
            {
                "id": domain.id,
                "path": domain.name,
                "parent": None if domain.parent is None else tree[domain.parent].id,
                "reviews": domain.reviews,
            }
            for domain in tree.domains
        ]
        return {"model": self.name, "fingerprint": self.fingerprint, "domains": domains}

    def vectors(
        self,
        words: str | Sequence[str],
        domain: str | None = None,
        representation: Representation | None = None,
    ) -> Reply:
        """Each word's vector, as a float32 array. An unknown word has `None` and an `error`."""
        node, words = self._taxonomy.resolve(domain), _listed(words)
        ids, errors = self._find_all(words)
        found = zip(
            self._vectors.at(node, ids, representation),
            _column(self._terms.p_common(node, ids), len(ids)),
            strict=True,
        )
        results = []
        for place, word in enumerate(words):
            if place in errors:
                results.append({"word": word, "vector": None, "p_common": None, "error": errors[place]})
            else:
                vector, p_common = next(found)
                results.append({"word": word, "vector": vector, "p_common": p_common})
        return self._reply(node, results)

    def neighbors(
        self,
        word: str | None = None,
        domain: str | None = None,
        k: int = 10,
        *,
        positive: Sequence[str] = (),
        negative: Sequence[str] = (),
        vector: Sequence[float] | Array | None = None,
        scope: Scope = "domain",
        metric: Metric = "cosine",
        same_polarity: bool = False,
    ) -> Reply:
        """The words nearest to a word, to `positive` minus `negative` words, or to a raw vector."""
        node, search = self._taxonomy.resolve(domain), Search(k, scope, metric, same_polarity)
        if word is not None and vector is None and not positive and not negative:
            results = self._neighbors_in(node).of_words([self._vocabulary.require(word)], search)
        else:
            added = [*([] if word is None else [word]), *_listed(positive)]
            query, sources = self._combine(node, added, _listed(negative), vector, metric)
            results = self._neighbors_in(node).of_vectors(query[None], [sources], search)
        return self._reply(node, results[0])

    def neighbors_batch(
        self,
        words: Sequence[str],
        domain: str | None = None,
        k: int = 10,
        *,
        scope: Scope = "domain",
        metric: Metric = "cosine",
        same_polarity: bool = False,
    ) -> Reply:
        """Each word's neighbours, in order. An unknown word has none, and an `error`."""
        node, words = self._taxonomy.resolve(domain), _listed(words)
        ids, errors = self._find_all(words)
        found = iter(self._neighbors_in(node).of_words(ids.tolist(), Search(k, scope, metric, same_polarity)))
        results = [
            {"word": word, "results": [], "error": errors[place]}
            if place in errors
            else {"word": word, "results": next(found)}
            for place, word in enumerate(words)
        ]
        return self._reply(node, results)

    def terms(
        self,
        domain: str,
        kind: Kind = "deviation",
        k: int = 20,
        *,
        against: str | None = None,
        evidence: int = 20,
    ) -> Reply:
        """The words that set a domain apart from the rest of its parent, or from `against`.

        The first `evidence` terms also carry their neighbours on both sides, and example snippets.
        """
        check_range("k", k, 1, MAX_TERMS)
        check_range("evidence", evidence, 0, MAX_EVIDENCE)
        node = self._taxonomy.resolve(domain)
        other = self._taxonomy.resolve(against, "against") if against else None
        ranking = self._terms.rank(node, kind, k, other)
        columns = {name: _column(values, len(ranking.words)) for name, values in ranking.columns.items()}
        results = [
            {"word": self.tables.words[word], **{name: values[place] for name, values in columns.items()}}
            for place, word in enumerate(ranking.words.tolist())
        ]
        shown = ranking.words[:evidence].tolist()
        for field, side in (("neighbors", node), ("neighbors_against", ranking.other)):
            for result, near in zip(
                results, self._neighbors_in(side).of_words(shown, Search(5)), strict=False
            ):
                result[field] = [neighbor["word"] for neighbor in near]
        for result, word in zip(results, shown, strict=False):
            result["examples"] = self._terms.examples(node, word)
        return self._reply(
            node, results, kind=kind, against=self._taxonomy[ranking.other].name, note=ranking.note
        )

    def word(self, word: str, k: int = 5) -> Reply:
        """One word in every domain that uses it."""
        check_range("k", k, 0, MAX_NEIGHBORS)
        found = self._vocabulary.require(word)
        ids = np.array([found], np.int32)
        domains = [
            {
                "domain": domain.name,
                "id": domain.id,
                "count": count,
                "p_common": _column(self._terms.p_common(node, ids), 1)[0],
                "polarity": _column(self._terms.polarity(node, ids), 1)[0],
                "neighbors": self._neighbors_in(node).of_words([found], Search(k))[0] if k else [],
            }
            for node, domain in enumerate(self._taxonomy.domains)
            if (count := int(self._usage.counts(node, ids)[0]))
        ]
        p_common = self.tables.p_common
        return {
            "model": self.name,
            "fingerprint": self.fingerprint,
            "word": self.tables.words[found],
            "count": int(self.tables.counts[found]),
            "p_common": None if p_common is None else round(float(p_common[found]), 4),
            "domains": domains,
        }

    def sentiment(
        self,
        reviews: str | Sequence[str | Mapping[str, Any]],
        domain: str | None = None,
        *,
        explain: bool = False,
    ) -> Reply:
        """Score texts, or `{"text": ..., "domain": ...}` mappings. `domain` is for those that name none."""
        reviews = [reviews] if isinstance(reviews, str) else list(reviews)
        texts = [review if isinstance(review, str) else review["text"] for review in reviews]
        names = [domain if isinstance(review, str) else review.get("domain") or domain for review in reviews]
        resolved = {name: self._taxonomy.resolve(name) for name in dict.fromkeys(names)}
        nodes = np.array([resolved[name] for name in names], np.int32)
        return {
            "model": self.name,
            "fingerprint": self.fingerprint,
            "results": self._scorer.results(texts, nodes, explain=explain),
        }

    def embed(self, texts: str | Sequence[str], domain: str | None = None) -> tuple[Array, Array]:
        """Return each text's unit-length vector (zero with no known word), and its count of known words."""
        from connote.embed import embed_texts

        return embed_texts(self.tables, _listed(texts), self._taxonomy.resolve(domain))

    @cached_property
    def _scorer(self) -> "Scorer":
        from connote.sentiment import Scorer

        return Scorer(self.tables)

    def _reply(self, node: int, results: list[Any], **fields: Any) -> Reply:
        return {
            "model": self.name,
            "fingerprint": self.fingerprint,
            "domain": self._taxonomy[node].name,
            **fields,
            "results": results,
        }

    def _neighbors_in(self, node: int) -> DomainNeighbors:
        if node not in self._opened:
            self._opened[node] = DomainNeighbors(self.tables, self._terms, self._indexes, node, self._scanned)
        return self._opened[node]

    def _find_all(self, words: Sequence[str]) -> tuple[Array, dict[int, Reply]]:
        """Return the ids of the known words, and the error at the place of each unknown one."""
        ids = [self._vocabulary.find(word) for word in words]
        missing = [place for place, found in enumerate(ids) if found is None]
        errors = {
            place: self._vocabulary.unknown(words[place], suggest=rank < _SUGGESTED).as_dict()
            for rank, place in enumerate(missing)
        }
        return np.array([found for found in ids if found is not None], np.int32), errors

    def _combine(
        self, node: int, positive: Sequence[str], negative: Sequence[str], vector: Any, metric: Metric
    ) -> tuple[Array, set[int]]:
        """Add and subtract words as gensim does: for cosines, each counts at unit length."""
        if vector is None and not positive and not negative:
            raise InputError("Give a word, positive or negative words, or a vector.", param="word")
        ids = [self._vocabulary.require(word, "positive") for word in positive]
        ids += [self._vocabulary.require(word, "negative") for word in negative]
        parts = self._vectors.at(node, np.array(ids, np.int32)).astype(np.float64)
        parts[len(positive) :] *= -1
        if vector is not None:
            raw = np.asarray(vector, np.float64)
            if raw.shape != parts.shape[1:] or not (np.abs(raw) < 1e15).all():
                raise InputError(
                    f"The vector must be {parts.shape[1]} finite numbers under 1e15.", param="vector"
                )
            parts = np.vstack([parts, raw])
        query = (unit_length(parts) if metric == "cosine" else parts).sum(axis=0)
        if metric == "cosine" and np.linalg.norm(query) < 1e-6:
            raise InputError("The query adds up to zero, which has no neighbours.", param="vector")
        return query.astype(np.float32), set(ids)


def _listed(words: str | Sequence[str]) -> Sequence[str]:
    return [words] if isinstance(words, str) else list(words)


def _column(values: Array | None, length: int) -> list[Any]:
    if values is None:
        return [None] * length
    return (rounded(values) if values.dtype.kind == "f" else values).tolist()
