"""The HTTP routes beside gensim and fastText behind FastAPI: one worker and one thread each, on loopback.

    python -m benchmarks.serving.routes --store STORE

STORE holds a model of amazon24's training file. It needs wrk (Debian's package of that name).
"""

import argparse
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow.parquet as pq

import connote
from benchmarks.common import AMAZON_TEST, print_table
from benchmarks.serving.harness import Server, running, serving
from benchmarks.serving.load import get, post, replay
from benchmarks.serving.peers import vectors_of
from connote.index import used_words
from connote.model import Model
from connote.tables import Usage, unit_length

BATCH = 256
_PEER = [
    *(sys.executable, "-m", "uvicorn", "benchmarks.serving.peers:create_app", "--factory"),
    *("--no-access-log", "--no-proxy-headers", "--no-server-header"),
]


def recall(server: Server, model: Model, used: dict[str, list[str]], queries: list[tuple[str, str]]) -> float:
    """The share of the exact ten nearest words, in float64, that the server returns."""
    exact = {
        d: unit_length(vectors_of(model, used[d], d).astype(np.float64)) for d in {d for _, d in queries}
    }
    found = 0
    for word, domain in queries:
        nearest = np.argsort(-(exact[domain] @ exact[domain][used[domain].index(word)]))[1:11]
        results = server.client.get("/v1/neighbors", params={"word": word, "domain": domain}).json()[
            "results"
        ]
        found += len({used[domain][row] for row in nearest} & {result["word"] for result in results})
    return found / (10 * len(queries))


def accuracy(server: Server, batches: list[list[dict]], labels: list[str]) -> float:
    answers = []
    for batch in batches:
        reply = server.client.post("/v1/sentiment", json={"reviews": batch}).json()
        answers += reply["results"] if isinstance(reply, dict) else reply
    return float(np.mean([answer["label"] == label for answer, label in zip(answers, labels, strict=True)]))


def compare(store: str, seconds: int) -> None:
    model, chance = connote.load(store=store), random.Random(0)
    tables, usage = model.tables, Usage.read(model.tables.arrays)
    used = {
        domain.id: [tables.words[word] for word in used_words(usage, node)]
        for node, domain in enumerate(tables.taxonomy.domains)
    }
    queries = [(chance.choice(used[domain]), domain) for domain in chance.choices(list(used), k=50_000)]
    root = next(iter(used))
    lookups = [(chance.sample(tables.words, BATCH), domain) for domain in chance.choices(list(used), k=200)]
    test = pq.read_table(AMAZON_TEST).to_pylist()
    reviews = [{"text": review["text"], "domain": review["category"]} for review in test]
    batches = [reviews[start : start + BATCH] for start in range(0, len(reviews), BATCH)]
    labels = [review["label"] for review in test]

    near = [get("/v1/neighbors", word=word, domain=domain) for word, domain in queries]
    near_root = [get("/v1/neighbors", word=word) for word in chance.choices(used[root], k=50_000)]
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "CONNOTE_STORE": store}
    with serving(store, threads=1) as ours, running(_PEER, "/empty", one_thread) as peer:
        found = f"recall {recall(ours, model, used, queries[:500]):.4f}"
        right = (
            f"accuracy {accuracy(ours, batches, labels):.3f} against {accuracy(peer, batches, labels):.3f}"
        )
        works = [
            ("Neighbours, random words and domains", "gensim", near, 16, found),
            ("Neighbours in the root (all words)", "gensim", near_root, 16, ""),
            (
                f"Vectors, {BATCH} words",
                "gensim",
                [post("/v1/vectors", words=w, domain=d) for w, d in lookups],
                4,
                "",
            ),
            (
                f"Sentiment, {BATCH} reviews",
                "fastText",
                [post("/v1/sentiment", reviews=b) for b in batches[:-1]],
                4,
                right,
            ),
        ]
        rows = []
        empty = replay(peer.url, [get("/empty")], 16, seconds)
        for work, name, requests, connections, quality in works:
            mine, theirs = (replay(server.url, requests, connections, seconds) for server in (ours, peer))
            pairs = [(name, theirs), *([("an empty route", empty)] if requests is near else [])]
            for against, other in pairs:
                figures = [f"{mine.per_second:,.0f}", f"{other.per_second:,.0f}"]
                figures += [
                    f"{mine.per_second / other.per_second:.2f}x",
                    f"{mine.p99_ms:.1f}",
                    f"{other.p99_ms:.1f}",
                ]
                rows.append([work, against, *figures, quality])
        with ThreadPoolExecutor(1) as pool:
            largest = [post("/v1/sentiment", reviews=reviews[:2048], explain=True)]
            background = pool.submit(replay, ours.url, largest, 2, seconds)
            beside = replay(ours.url, near, 1, seconds)
    print_table(["Work", "Peer", "Requests/s", "Peer's", "Ratio", "p99 ms", "Peer's", "Quality"], rows)
    print(
        f"Beside {background.result().per_second:.0f} explained batches of 2,048 reviews a second, "
        f"neighbours have a p99 of {beside.p99_ms:.1f} ms."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--store", required=True)
    parser.add_argument("--seconds", type=int, default=5, help="of load on each route")
    arguments = parser.parse_args()
    compare(arguments.store, arguments.seconds)
