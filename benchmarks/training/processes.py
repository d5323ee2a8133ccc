"""All of `connote train` on one thread, and on two torchrun processes of one thread each."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from sklearn.linear_model import RidgeClassifier

import connote
from benchmarks.common import AMAZON_TEST, AMAZON_TRAIN, print_table
from benchmarks.serving.harness import CONNOTE, free_port
from benchmarks.training.scale import stages, train
from benchmarks.training.synthetic import grow


def two_processes() -> list[str]:
    place = ["--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    return [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", *place, "-m", "connote"]


def quality(store: Path) -> list[float]:
    """On real reviews that no run has seen: the scorer's accuracy, and a probe's for their categories."""
    model, test = connote.load(store=str(store)), pq.read_table(AMAZON_TEST).to_pydict()
    texts, labels, categories = test["text"], np.array(test["label"]), np.array(test["category"])
    reviews = [{"text": text, "domain": domain} for text, domain in zip(texts, test["category"], strict=True)]
    accuracy = np.mean(labels == [answer["label"] for answer in model.sentiment(reviews)["results"]])
    vectors = model.embed(texts)[0]
    probe = RidgeClassifier().fit(vectors[::2], categories[::2]).score(vectors[1::2], categories[1::2])
    return [float(accuracy), float(probe)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `connote train`.")
    parser.add_argument("--times", type=int, default=10, help="the size of the corpus, in amazon24s")
    arguments, options = parser.parse_known_args()
    runs = {"One process of one thread": CONNOTE, "Two processes of one thread": two_processes()}
    rows, alone = [], None
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "reviews.parquet")
        grow(AMAZON_TRAIN, file, arguments.times)
        train(AMAZON_TEST, Path(scratch, "compiled.db"), "--epochs=1", *options)
        for name, command in runs.items():
            store = Path(scratch, f"{len(rows)}.db")
            result, seconds, _ = train(file, store, "--threads=1", "--device=cpu", *options, command=command)
            alone = alone or seconds
            pace = f"{seconds:.1f}", stages(result), f"{seconds / alone:.2f}"
            rows.append([name, *pace, result["metrics"]["log_likelihood"], *quality(store)])
    pace = "Seconds", "Read + fit + analyse + publish", "Against one thread"
    qualities = "Held-out log-likelihood", "Sentiment accuracy", "Category probe"
    print_table([f"{arguments.times} times amazon24", *pace, *qualities], rows)


if __name__ == "__main__":
    main()
