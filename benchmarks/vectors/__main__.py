"""Word and text vectors with default settings, beside gensim's and fastText's, on one thread each.

python -m benchmarks.vectors [CORPUS...] [--peers FOLDER]

The peers take about fifteen minutes in all. With `--peers`, they are kept in that folder and used again.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow.csv
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

from benchmarks.common import AMAZON_TRAIN, SHARED, print_table
from benchmarks.terms.corpora import swapped
from benchmarks.terms.trust import DOMAINS, average_precision, in_reviews, listed
from benchmarks.vectors import figures
from benchmarks.vectors.peers import PEERS, Peer, slips, trained, word_counts
from connote import Model
from connote.filler import filler_words
from connote.languages import profile_of
from connote.ranking import handicaps
from connote.tables import Tables, unit_length
from connote.text import Phrases
from connote_trainer.analysis.embeddings import finish_vectors
from connote_trainer.analysis.stage import Work
from connote_trainer.analysis.terms import weigh_evidence
from connote_trainer.corpus import Corpus
from connote_trainer.methods import choose_plan
from connote_trainer.pipeline import learn_corpus, prepare
from connote_trainer.recipe import Recipe
from connote_trainer.settings import CorpusSettings, FitSettings

CORPORA = {"amazon24": AMAZON_TRAIN, "blitzer": SHARED / "data/blitzer/corpus.parquet"}
HEADER = ["Synonyms", "With our ranking", *figures.PAIRS, "Slips guessed", "M tokens/s of CPU time"]
_TEXTS, _PLANTED_PAIRS, _KNOWN_SHIFTS = 5_000, 20, 100

Row = list[object]


def write_lines(source: Path, file: Path, scratch: Path) -> None:
    """The fitted reviews, as single words."""
    corpus = prepare(source, Recipe(corpus=CorpusSettings(phrases=False)), scratch)
    words = np.array(corpus.words, object)
    reviews = np.split(words[corpus.tokens], corpus.starts[1:-1])[corpus.held_out :]
    file.write_text("".join(" ".join(review) + "\n" for review in reviews), encoding="utf-8")


def learn_vectors(corpus: Corpus) -> tuple[Tables, float]:
    """Return the model, and its tokens/s. The time includes all that follows the fit to make the vectors."""
    started = time.process_time()
    tables = learn_corpus(corpus, only=[finish_vectors])
    assert tables
    return tables, tables.settings["epochs"] * corpus.fitted_tokens / (time.process_time() - started)


def compare_words(model: Model, speed: float, peers: dict[str, Peer], lines: Path) -> Iterator[Row]:
    """Every row is judged on the words that all of them know."""
    known = set(model.tables.words).intersection(*(peer.words for peer in peers.values()))
    queries = [word for word in figures.synonyms() if word in known]
    typed = slips(word_counts(lines))
    unseen = np.array(
        [word in known and model.vectors(slip)["results"][0]["vector"] is None for word, slip in typed]
    )
    meant = [word for (word, _), is_unseen in zip(typed, unseen, strict=True) if is_unseen]

    def vectors(words: list[str]) -> np.ndarray:
        found = [result["vector"] for result in model.vectors(words, guess=True)["results"]]
        return np.array([np.zeros(model.tables.settings["dim"]) if row is None else row for row in found])

    near = model.neighbors_batch(queries)["results"]
    share = figures.synonym_share({row["word"]: [each["word"] for each in row["results"]] for row in near})
    pairs = [figures.pair_correlation(name, lambda word: vectors([word])[0], known) for name in figures.PAIRS]
    guessed = figures.share_close(vectors([slip for _, slip in typed])[unseen], vectors(meant))
    yield ["Connote", share, share, *pairs, guessed, f"{speed / 1e6:.2f}"]

    for name, peer in peers.items():
        rule = handicaps(peer.counts, filler_words(peer.words, peer.counts, profile_of("en"))).sum(axis=1)
        rows = dict(zip(peer.words, peer.vectors, strict=True))
        real = np.array([rows[word] for word in meant])
        yield [
            name,
            *(
                figures.synonym_share(figures.nearest(peer.words, peer.vectors, queries, less))
                for less in (0, rule)
            ),
            *(figures.pair_correlation(name, rows.__getitem__, known) for name in figures.PAIRS),
            figures.share_close(peer.guessed[unseen], real) if len(peer.guessed) else "",
            f"{peer.tokens_per_second / 1e6:.2f}",
        ]


def compare_phrases(model: Model, lines: Path) -> Iterator[Row]:
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS
    from gensim.models.phrases import Phrases as TheirPhrases
    from gensim.models.word2vec import LineSentence

    wanted = (SHARED / "data/words/phrases.txt").read_text().splitlines()
    found = [result["vector"] is not None for result in model.vectors(wanted)["results"]]
    yield ["Connote", len(Phrases.of(model.tables.arrays).term), float(np.mean(found))]
    theirs = TheirPhrases(LineSentence(str(lines)), connector_words=ENGLISH_CONNECTOR_WORDS, delimiter=" ")
    made = theirs.export_phrases()
    yield ["gensim", len(made), float(np.mean([phrase in made for phrase in wanted]))]


def compare_texts(model: Model, peers: dict[str, Peer]) -> Iterator[Row]:
    """On reviews that no model has seen. TF-IDF is fitted to them."""
    options = pyarrow.csv.ParseOptions(newlines_in_values=True)
    reviews = pyarrow.csv.read_csv(SHARED / "data/deep-taxonomy.csv.gz", parse_options=options)[:_TEXTS]
    texts, leaves = reviews["Text"].to_pylist(), reviews["Cat3"].to_numpy()
    yield ["Connote", figures.same_leaf(model.embed(texts)[0], leaves)]
    yield ["TF-IDF", figures.same_leaf(TfidfVectorizer(sublinear_tf=True).fit_transform(texts), leaves)]
    for name, peer in peers.items():
        bags = TfidfVectorizer(sublinear_tf=True, vocabulary=peer.words).fit_transform(texts)
        means = unit_length(bags @ unit_length(peer.vectors))
        yield [f"{name}, under TF-IDF weights", figures.same_leaf(means, leaves)]


def planted_shifts(
    corpus: Corpus,
    tables: Tables,
    learn: Callable[[Corpus], Tables] = lambda corpus: learn_vectors(corpus)[0],
) -> float:
    """Swap pairs of equally common words in three domains: the average precision of `meaning` on them."""

    def analysed(corpus: Corpus, tables: Tables) -> Tables:
        return weigh_evidence(
            Work(corpus, tables, choose_plan(FitSettings(), corpus.fitted_tokens), Recipe())
        )

    before, random, pairs = analysed(corpus, tables), np.random.default_rng(0), {}
    known = {
        node: listed(before, node, "meaning", _KNOWN_SHIFTS) for node in map(corpus.taxonomy.resolve, DOMAINS)
    }
    for node in known:
        words = in_reviews(before, node, 30, 300)
        words = words[~np.isin(words, known[node])]
        pairs[node] = random.permutation(words[: len(words) // 2 * 2].reshape(-1, 2))[:_PLANTED_PAIRS]
    source = swapped(corpus, pairs, 1, random)
    after, precisions = analysed(source, learn(source)), []
    for node in known:
        ranked = listed(after, node, "meaning")
        fresh = np.isin(ranked, in_reviews(after, node, 20)) & ~np.isin(ranked, known[node])
        precisions.append(average_precision(ranked[fresh], pairs[node]))
    return float(np.mean(precisions))


def run(name: str, kept: Path, scratch: Path) -> None:
    lines = kept / f"{name}.txt"
    if not lines.exists():
        write_lines(CORPORA[name], lines, scratch / f"{name} words")
    peers = {peer: trained(peer, lines) for peer in PEERS}
    corpus = prepare(CORPORA[name], Recipe(), scratch / name)
    tables, speed = learn_vectors(corpus)
    model = Model.of(tables)
    print_table([f"`{name}`", *HEADER], compare_words(model, speed, peers, lines))
    if name == "amazon24":
        print_table(["Phrases", "Made", "Share of the list"], compare_phrases(model, lines))
        print_table(["Text vectors", "Nearest review in the same leaf"], compare_texts(model, peers))
        senses = (
            [each["word"] for each in model.neighbors("sharp", domain)["results"]] for domain in DOMAINS
        )
        print_table(['"sharp" in', "Neighbours"], zip(DOMAINS, map(", ".join, senses), strict=True))
        print_table(["Planted shifts", ""], [["average precision", planted_shifts(corpus, tables)]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=list(CORPORA), help=f"any of {', '.join(CORPORA)}")
    parser.add_argument("--peers", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        kept = options.peers or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        for name in options.corpora:
            run(name, kept, Path(scratch))


if __name__ == "__main__":
    main()
