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
from benchmarks.serving.load import get, in_turns, post, replay
from connote.index import used_words
from connote.model import Model

BATCH = 256
_PEER = [
    *(sys.executable, "-m", "uvicorn", "benchmarks.serving.peers:create_app", "--factory"),
    *("--no-access-log", "--no-proxy-headers", "--no-server-header"),
]


def recall(server: Server, model: Model, queries: list[tuple[str, str]]) -> float:
    """The share of the ten best words, by a comparison with every word, that the server returns."""
    found = 0
    for word, domain in queries:
        exact = model.neighbors(word, domain, k=200)["results"][:10]  # Too many for the sketch to be used.
        served = server.client.get("/v1/neighbors", params={"word": word, "domain": domain}).json()["results"]
        found += len({each["word"] for each in exact} & {each["word"] for each in served})
    return found / (10 * len(queries))


def accuracy(server: Server, batches: list[list[dict]], labels: list[str]) -> float:
    answers = []
    for batch in batches:
        answers += server.client.post("/v1/sentiment", json={"reviews": batch}).json()["results"]
    return float(np.mean([answer["label"] == label for answer, label in zip(answers, labels, strict=True)]))


def compare(store: str, seconds: int) -> None:
    model, chance = connote.load(store=store), random.Random(0)
    tables = model.tables
    used = {
        domain.id: [tables.words[word] for word in used_words(tables, node)]
        for node, domain in enumerate(tables.taxonomy.domains)
    }
    queries = [(chance.choice(used[domain]), domain) for domain in chance.choices(list(used), k=50_000)]
    root = next(iter(used))
    lookups = [
        (chance.choices(used[domain], k=BATCH), domain) for domain in chance.choices(list(used), k=200)
    ]
    test = pq.read_table(AMAZON_TEST).to_pylist()
    reviews = [{"text": review["text"], "domain": review["category"]} for review in test]
    batches = [reviews[start : start + BATCH] for start in range(0, len(reviews), BATCH)]
    labels = [review["label"] for review in test]

    near = [get("/v1/neighbors", word=word, domain=domain) for word, domain in queries]
    near_root = [
        get("/v1/neighbors", word=word, domain=root) for word in chance.choices(used[root], k=50_000)
    ]
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "CONNOTE_STORE": store}
    with serving(store, threads=1) as ours, running(_PEER, "/empty", one_thread) as peer:
        found = f"recall {recall(ours, model, queries[:500]):.4f}"
        right = (
            f"accuracy {accuracy(ours, batches, labels):.3f} against {accuracy(peer, batches, labels):.3f}"
        )
        floats = [post("/v1/vectors", words=words, domain=domain) for words, domain in lookups]
        packed = [post("/v1/vectors", words=w, domain=d, encoding_format="base64") for w, d in lookups]
        whole = [post("/v1/matrix", words=words, domain=domain) for words, domain in lookups]
        scored = [post("/v1/sentiment", reviews=batch) for batch in batches[:-1]]
        works = [
            ("Neighbours, random words and domains", "gensim, on the same words", near, near, 16, found),
            ("The same", "An empty FastAPI route", near, [get("/empty")], 16, ""),
            ("Neighbours at the root", "gensim, on the same words", near_root, near_root, 16, ""),
            (f"{BATCH} vectors as floats", "gensim and orjson", floats, floats, 4, ""),
            (f"{BATCH} vectors in base64", "The same, as floats", packed, floats, 4, ""),
            ("The same", "The same, in base64", packed, packed, 4, ""),
            (f"{BATCH} vectors as one matrix", "The same, as floats", whole, floats, 4, ""),
            ("The same", "The same, as one matrix", whole, whole, 4, ""),
            (f"Sentiment of {BATCH} reviews", "fastText, with a regex tokeniser", scored, scored, 4, right),
        ]
        rows = []
        for work, name, own, others, connections, quality in works:
            mine, theirs = in_turns([(ours.url, own), (peer.url, others)], connections, seconds)
            rates = (
                f"{mine.per_second:,.0f}",
                f"{theirs.per_second:,.0f}",
                f"{mine.per_second / theirs.per_second:.1f}",
            )
            rows.append([work, name, *rates, f"{mine.p99_ms:.1f}", f"{theirs.p99_ms:.1f}", quality])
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
    parser.add_argument("--seconds", type=int, default=7, help="of load on each route")
    arguments = parser.parse_args()
    compare(arguments.store, arguments.seconds)
