"""How far the term rankings and `p_common` can be trusted, on `amazon24` with default settings.

    python -m benchmarks.terms.trust [PART...] [--seed N] [--repeats N]

Figures are means over Home & Kitchen, Electronics and Movies & TV, each against the rest of its parent.
A planted word that a ranking does not list counts as missed. `benchmarks.topics` measures `polarity`.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.stats import spearmanr

from benchmarks.common import AMAZON_TRAIN, print_table, timed
from benchmarks.terms.corpora import shuffled_domains, subset, swapped
from connote.arrays import Array
from connote.methods import vectors_of
from connote.parts import Parts
from connote.queries.terms import Kind
from connote.tables import Tables, unit_length
from connote.terms.comparison import Comparison
from connote.terms.stored import Evidence
from connote_trainer.analysis.stage import Work
from connote_trainer.analysis.terms import weigh_evidence
from connote_trainer.corpus import Corpus
from connote_trainer.corpus.build import build_corpus
from connote_trainer.fit.loop import Run
from connote_trainer.fit.plan import FitPlan
from connote_trainer.pipeline import learn_corpus
from connote_trainer.reading import ReadOptions, read_reviews
from connote_trainer.recipe import Recipe
from connote_trainer.settings import CorpusSettings, FitSettings

DOMAINS = ("Home & Kitchen", "Electronics", "Movies & TV")
PRAISE_AND_BLAME = ("great", "excellent", "amazing", "disappointed", "terrible", "awful")
THREADS = 2
_COMMONEST = 100

Row = tuple[str, Any]


def average_precision(ranked: Array, planted: Array) -> float:
    hits = np.isin(ranked, planted)
    return float((hits.cumsum() / np.arange(1, len(hits) + 1))[hits].sum() / planted.size)


def listed(tables: Tables, node: int, kind: Kind, k: int = 10_000) -> Array:
    return Parts(tables).rankings.top(node, kind, k).words


def in_reviews(tables: Tables, node: int, least: int, most: float = np.inf) -> Array:
    """The words in that many of the node's reviews, rarest first, without the corpus's commonest."""
    evidence = Evidence.read(tables.arrays)
    words, reviews = evidence.word[evidence.span(node)], evidence.reviews[evidence.span(node)]
    chosen = (words >= _COMMONEST) & (least <= reviews) & (reviews <= most)
    return words[chosen][reviews[chosen].argsort(kind="stable")]


def word2vec(corpus: Corpus, reviews: Array, epochs: int) -> Any:
    from gensim.models import Word2Vec

    names = np.array([str(word) for word in range(len(corpus.words))], object)
    texts = [
        names[corpus.tokens[corpus.starts[r] : corpus.starts[r + 1]]].tolist()
        for r in np.flatnonzero(reviews)
    ]
    return Word2Vec(texts, epochs=epochs, workers=THREADS).wv


def procrustes_distances(ours: Any, theirs: Any, words: Array) -> Array:
    """One less the cosine, after rotating one model onto the other by the words that both have."""
    shared = [word for word in words.tolist() if str(word) in ours and str(word) in theirs]
    left, right = (model[list(map(str, shared))] for model in (ours, theirs))
    left, right = (unit_length(vectors - vectors.mean(axis=0)) for vectors in (left, right))
    distances = np.full(len(words), -np.inf)
    distances[np.isin(words, shared)] = 1 - (left @ orthogonal_procrustes(left, right)[0] * right).sum(axis=1)
    return distances


class Trials:
    def __init__(self, corpus: Corpus, seed: int, repeats: int) -> None:
        self.corpus, self.seed, self.repeats = corpus, seed, repeats
        self.random = np.random.default_rng(seed)
        self.nodes = [corpus.taxonomy.resolve(name) for name in DOMAINS]

    def run(self, part: str) -> Iterator[Row]:
        """A part draws the same numbers alone as among the others."""
        self.random = np.random.default_rng([self.seed, *part.encode()])
        return getattr(self, part)()

    def train(self, corpus: Corpus, seed: int | None = None) -> Tables:
        seed = int(self.random.integers(2**31)) if seed is None else seed
        return learn_corpus(
            corpus, Recipe(fit=FitSettings(seed=seed)), Run(threads=THREADS), only=[weigh_evidence]
        )

    @cached_property
    def real(self) -> Tables:
        return self.train(self.corpus, self.seed)

    def mean(self, figure: Callable[[int], Any]) -> float:
        return float(np.mean([figure(node) for node in self.nodes]))

    def shuffled(self) -> Iterator[Row]:
        corpus = shuffled_domains(self.corpus, self.random)
        tables = self.train(corpus)
        usage, parts = corpus.usage, Parts(tables)

        def specific(node: int, words: Array) -> float:
            return 100 * float(np.mean(np.asarray(parts.figures.p_common(node, words)) < 0.5))

        yield (
            "`p_common` under 0.5, % of words",
            self.mean(lambda node: specific(node, usage.word[usage.span(node)])),
        )
        yield (
            "the same, of words in 20 reviews",
            self.mean(lambda node: specific(node, in_reviews(tables, node, 20))),
        )
        for kind in parts.rankings.kinds:
            lengths = np.array(
                [0, *(len(listed(tables, node, kind)) for node in range(1, len(tables.taxonomy)))]
            )
            yield f"`{kind}` words listed", float(lengths[self.nodes].mean())
            yield f"`{kind}` words listed, most in any domain", int(lengths.max())
        yield from self._plant(corpus, tables, share=0.5, left_out=0)

    def planted(self) -> Iterator[Row]:
        yield from self._plant(self.corpus, self.real, share=1, left_out=100)

    def _plant(self, corpus: Corpus, before: Tables, share: float, left_out: int) -> Iterator[Row]:
        """Swap 20 pairs of equally frequent words. A method's top `left_out` before that do not count."""
        parents = {node: corpus.taxonomy[node].parent or 0 for node in self.nodes}

        @cache
        def rest_of_parent(node: int) -> Any:
            inside = (corpus.taxonomy.lineage_table[corpus.nodes] == parents[node]).any(axis=1)
            return word2vec(corpus, inside & (corpus.nodes != node), epochs=5)

        def rankings(source: Corpus, tables: Tables, node: int) -> dict[str, Array]:
            words, vectors, ours = (
                in_reviews(tables, node, 20),
                vectors_of(tables),
                listed(tables, node, "meaning"),
            )
            distances = np.linalg.norm(vectors.at(node, words) - vectors.at(parents[node], words), axis=1)
            aligned = procrustes_distances(
                word2vec(source, source.nodes == node, 10), rest_of_parent(node), words
            )
            comparison = Comparison(tables, node, parents[node])
            assert comparison.meaning
            scores = comparison.meaning.shifts().score[comparison.words.searchsorted(words)]
            return {
                "`meaning` as listed": ours[np.isin(ours, words)],
                "the `meaning` score of every word": words[np.argsort(-scores)],
                "plain distance": words[np.argsort(-distances)],
                "gensim and Procrustes": words[np.argsort(-aligned)],
            }

        known = {node: rankings(corpus, before, node) if left_out else {} for node in self.nodes}
        figures: dict[str, list[Any]] = {}
        for _ in range(self.repeats):
            pairs = {}
            for node in self.nodes:
                words = in_reviews(before, node, 30, 300)
                words = words[~np.isin(words, [ranked[:left_out] for ranked in known[node].values()])]
                pairs[node] = self.random.permutation(words[: len(words) // 2 * 2].reshape(-1, 2))[:20]
            source = swapped(corpus, pairs, share, self.random)
            tables = self.train(source)
            for node in self.nodes:
                for name, ranked in rankings(source, tables, node).items():
                    fresh = ranked[~np.isin(ranked, known[node].get(name, ranked)[:left_out])]
                    figures.setdefault(f"average precision, {name}", []).append(
                        average_precision(fresh, pairs[node])
                    )
                p_common = np.asarray(Parts(tables).figures.p_common(node, pairs[node].ravel()))
                figures.setdefault("swapped words with `p_common` under 0.5", []).append(
                    np.mean(p_common < 0.5)
                )
        return ((name, float(np.mean(values))) for name, values in figures.items())

    def stability(self) -> Iterator[Row]:
        real, first_half = self.real, self.random.random(len(self.corpus)) < 0.5

        def correlation(node: int, only_listed: bool) -> float:
            comparison = Comparison(real, node, real.taxonomy[node].parent or 0)
            assert comparison.meaning
            shifts = comparison.meaning.shifts()
            chosen = shifts.listed if only_listed else np.isfinite(shifts.score)
            return float(spearmanr(shifts.score[chosen], comparison.here.counts[chosen])[0])

        yield "`meaning` score and count, rank correlation", self.mean(lambda node: correlation(node, False))
        yield "the same, among listed words", self.mean(lambda node: correlation(node, True))
        yield "p(z) and count, rank correlation", float(spearmanr(real.p_common, real.counts)[0])
        models = {
            "two seeds": (real, self.train(self.corpus)),
            "disjoint halves": tuple(
                self.train(subset(self.corpus, half)) for half in (first_half, ~first_half)
            ),
        }
        for name, pair in models.items():
            for kind in Parts(real).rankings.kinds:
                tops = [[set(listed(tables, node, kind, 50)) for tables in pair] for node in self.nodes]
                shares = [len(one & other) / max(len(one), len(other)) for one, other in tops if one or other]
                yield f"top 50 shared by {name}, `{kind}`", float(np.mean(shares))
        for word in PRAISE_AND_BLAME:
            yield f'p(z) of "{word}"', float(np.asarray(real.p_common)[real.words.index(word)])

    def lists(self) -> Iterator[Row]:
        """For reading: the top 20 of ten domains."""
        real, tree = self.real, self.real.taxonomy
        others = sorted(set(self.corpus.nodes.tolist()) - set(self.nodes))
        for node in [*self.nodes, *self.random.permutation(others)[:7].tolist()]:
            for kind in Parts(real).rankings.kinds:
                words = " ".join(real.words[word] for word in listed(real, node, kind, 20))
                yield f"{tree[node].path[-1]}, {kind}", words

    def speed(self) -> Iterator[Row]:
        real = self.real
        yield (
            "analysis, seconds",
            timed(lambda: weigh_evidence(Work(self.corpus, real, FitPlan.of(real), Recipe(), THREADS)))[1],
        )
        for kind in Parts(real).rankings.kinds:
            seconds = [timed(partial(listed, real, node, kind, 20))[1] for node in self.nodes]
            yield f"first `{kind}` ranking, ms", 1e3 * float(np.mean(seconds))


def main() -> None:
    parts = ["shuffled", "planted", "stability", "lists", "speed"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=parts, help=f"any of {', '.join(parts)}")
    parser.add_argument("--seed", type=int, default=4181)
    parser.add_argument("--repeats", type=int, default=2, help="plantings in each domain")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpus = build_corpus(
            read_reviews([AMAZON_TRAIN], ReadOptions(), folder), CorpusSettings(), folder / "corpus"
        )
        trials = Trials(corpus, options.seed, options.repeats)
        for part in options.parts:
            print_table([part.capitalize(), ""], trials.run(part))


if __name__ == "__main__":
    main()
