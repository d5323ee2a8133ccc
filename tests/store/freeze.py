"""Freezes a small store as this release writes it, with its answers: `python -m tests.store.freeze`.

Run it once, just before a release. Every later release must open the file, so a released one never changes.
"""

import json
import lzma
import tempfile
from importlib.metadata import version
from pathlib import Path

import connote
from connote_trainer.sample import write_sample

RELEASES = Path(__file__).with_name("releases")


def _picked(results, *fields):
    return [result[field] for result in results for field in fields]


def _vectors(model):
    results = model.vectors(["sharp", "Memory"], "Knives")["results"]
    return [number for result in results for number in [*result["vector"].tolist(), result["p_common"]]]


def _terms(model):
    results = model.terms("Knives", k=3)["results"]
    return [text for term in results for text in [term["word"], *term["examples"][:1]]]


def _sentiment(model):
    results = model.sentiment(["Not bad at all.", "It doesn't work.", "lightweight", "😀"], "Novels")[
        "results"
    ]
    return _picked(results, "label", "probability", "rating")


def _targets(model):
    review = {"text": "I love the screen, but the charger is awful.", "targets": ["screen", "charger"]}
    return _picked(model.sentiment([review], "Laptops")["results"][0]["targets"], "tone", "probability")


ANSWERS = {
    "domains": lambda model: _picked(model.domains()["domains"], "id"),
    "vectors": _vectors,
    "neighbors": lambda model: _picked(model.neighbors("blade", "Knives", 3)["results"], "word"),
    "terms": _terms,
    "polarity": lambda model: _picked(model.word("lightweight", 0)["domains"], "polarity"),
    "sentiment": _sentiment,
    "embeddings": lambda model: model.embed("a sharp blade", "Knives")[0][0].tolist(),
    "targets": _targets,
    "topics": lambda model: _picked(model.topics("Laptops", k=3)["results"], "topic", "praise", "complaints"),
    "rising": lambda model: _picked(model.topics("Laptops", "rising")["results"], "topic"),
    "examples": lambda model: _picked(model.examples("charger", "Laptops", k=2)["results"], "text", "date"),
}
"""Flat lists, so that numbers can be compared with a tolerance. A release has those that it could give."""


def freeze():
    RELEASES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        file, sample = Path(folder, "store.db"), write_sample(Path(folder, "sample.csv"))
        connote.publish(connote.train(sample, dim=8, examples=True, threads=1), store=file)
        model = connote.load(store=file)
        expected = {query: answer(model) for query, answer in ANSWERS.items()}
        (RELEASES / f"{version('connote')}.db.xz").write_bytes(lzma.compress(file.read_bytes()))
    (RELEASES / f"{version('connote')}.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    freeze()
