"""The peers, trained on our tokeniser's single words with the settings that their makers advise."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from connote.arrays import Array

_COMMON_WORDS, _LEAST_LETTERS = 3_000, 4


class Peer(NamedTuple):
    words: Sequence[str]
    counts: Array
    vectors: Array
    tokens_per_second: float
    """Of processor time."""
    guessed: Array
    """A row for each of `slips`, or none if the peer cannot guess."""


def word_counts(lines: Path) -> Counter[str]:
    with lines.open(encoding="utf-8") as file:
        return Counter(word for line in file for word in line.split())


def slips(counts: Counter[str]) -> list[tuple[str, str]]:
    """Common words, each with one letter dropped or doubled, where that makes no word of the corpus."""
    common = sorted(counts, key=lambda word: (-counts[word], word))[:_COMMON_WORDS]
    pairs = []
    for word in common:
        random = np.random.default_rng(list(word.encode()))
        at, copies = random.integers(len(word)), random.choice([0, 2])
        pairs.append((word, word[:at] + word[at] * copies + word[at + 1 :]))
    return [
        (w, typed) for w, typed in pairs if w.isalpha() and len(w) >= _LEAST_LETTERS and typed not in counts
    ]


def _gensim(lines: Path, **settings: Any) -> Peer:
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=100, window=5, sample=1e-4, workers=1, **settings)
    model.build_vocab(corpus_file=str(lines))
    started = time.process_time()
    model.train(corpus_file=str(lines), total_words=model.corpus_total_words, epochs=model.epochs)
    speed = model.epochs * model.corpus_total_words / (time.process_time() - started)
    return Peer(
        model.wv.index_to_key, model.wv.expandos["count"], model.wv.vectors, speed, np.zeros((0, 100))
    )


def _fasttext(lines: Path) -> Peer:
    import fasttext

    counts, started = word_counts(lines), time.process_time()
    model = fasttext.train_unsupervised(str(lines), thread=1, verbose=0)
    speed = model.epoch * counts.total() / (time.process_time() - started)
    words = [word for word in model.words if word in counts]
    vectors, guessed = (
        np.array([model[word] for word in each]) for each in (words, [typed for _, typed in slips(counts)])
    )
    return Peer(words, np.array([counts[word] for word in words]), vectors, speed, guessed)


PEERS: dict[str, Callable[[Path], Peer]] = {
    "gensim CBOW": lambda lines: _gensim(lines, negative=10, alpha=0.05, epochs=10),
    "gensim skip-gram": lambda lines: _gensim(lines, sg=1),
    "fastText": _fasttext,
}


def trained(name: str, lines: Path) -> Peer:
    """A peer takes minutes, so it is kept beside the text that it learnt from."""
    file = lines.with_name(f"{lines.stem}, {name}.npz")
    if not file.exists():
        np.savez(file, **PEERS[name](lines)._asdict())
    with np.load(file) as kept:
        return Peer(
            kept["words"].tolist(),
            kept["counts"],
            kept["vectors"],
            float(kept["tokens_per_second"]),
            kept["guessed"],
        )
