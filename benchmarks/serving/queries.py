"""Queries in process, on one thread: `python -m benchmarks.serving.queries --store STORE`."""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from threadpoolctl import threadpool_limits

import connote
from benchmarks.common import print_table
from benchmarks.serving.peers import keyed_vectors

_WORDS, _ROUNDS = 5_000, 7


def microseconds(*works: Callable[[str], object], words: Sequence[str]) -> list[float]:
    """The median round of each. They take turns, so that a noisy spell falls on all alike."""
    rounds: list[list[float]] = [[] for _ in works]
    for _ in range(_ROUNDS):
        for work, times in zip(works, rounds, strict=True):
            start = time.thread_time()
            for word in words:
                work(word)
            times.append((time.thread_time() - start) / len(words) * 1e6)
    return [sorted(times)[_ROUNDS // 2] for times in rounds]


def beside_gensim(model: connote.Model, name: str, domain: str, peer) -> list[object]:
    words = random.Random(0).choices(peer.index_to_key, k=1000)
    ours, theirs = microseconds(lambda word: model.neighbors(word, domain), peer.most_similar, words=words)
    return [name, f"{len(peer):,}", f"{ours:.0f}", f"{theirs:.0f}", f"{theirs / ours:.1f}"]


def costs(model: connote.Model, domain: str, words: Sequence[str]) -> list[list[object]]:
    def unknown(word: str) -> None:
        with suppress(connote.ConnoteError):
            model.neighbors(f"{word}qz", domain)

    works = {
        "One plain search": lambda word: model.neighbors(word, domain),
        "An unknown word, with suggestions": unknown,
        "`scope=all`": lambda word: model.neighbors(word, domain, scope="all"),
        "`/v1/words`": model.word,
    }
    times = microseconds(*works.values(), words=random.Random(0).choices(words, k=200))
    return [[name, f"{each:.0f}", f"{each / times[0]:.1f}"] for name, each in zip(works, times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", required=True)
    model = connote.load(store=parser.parse_args().store)
    model.warm()
    peers = keyed_vectors(model)
    by_size = sorted(peers, key=lambda domain: len(peers[domain]))
    typical = min(peers, key=lambda domain: abs(len(peers[domain]) - _WORDS))
    cases = {"The smallest domain": by_size[0], "A typical domain": typical, "The root": by_size[-1]}
    with threadpool_limits(1):
        rows = [beside_gensim(model, name, domain, peers[domain]) for name, domain in cases.items()]
        print_table(["One word's neighbours", "Terms", "µs", "gensim's", "Ratio"], rows)
        print_table(
            ["In the typical domain", "µs", "Searches"], costs(model, typical, peers[typical].index_to_key)
        )


if __name__ == "__main__":
    main()
