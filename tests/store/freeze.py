"""Freezes a small store as this release writes it, with its answers: `python -m tests.store.freeze`.

Run it once, just before a release. Every later release must open the file, so a released one never changes.
"""

import json
import lzma
import tempfile
from importlib.metadata import version
from pathlib import Path

import connote
from connote.store import Store
from connote_trainer.pipeline import learn
from connote_trainer.recipe import Recipe
from connote_trainer.sample import write_sample
from connote_trainer.settings import FitSettings

RELEASES = Path(__file__).with_name("releases")


def answers(model):
    """Flat lists, so that numbers can be compared with a tolerance."""
    vectors = model.vectors(["sharp", "Memory"], "Knives")["results"]
    scores = model.sentiment(["Not bad at all.", "It doesn't work.", "lightweight", "😀"], "Novels")[
        "results"
    ]
    terms = model.terms("Knives", k=3)["results"]
    return {
        "domains": [domain["id"] for domain in model.domains()["domains"]],
        "vectors": [
            number for result in vectors for number in [*result["vector"].tolist(), result["p_common"]]
        ],
        "neighbors": [result["word"] for result in model.neighbors("blade", "Knives", 3)["results"]],
        "terms": [text for term in terms for text in [term["word"], *term["examples"][:1]]],
        "polarity": [domain["polarity"] for domain in model.word("lightweight", 0)["domains"]],
        "sentiment": [score[field] for score in scores for field in ("label", "probability", "rating")],
        "embeddings": model.embed("a sharp blade", "Knives")[0][0].tolist(),
    }


def freeze():
    RELEASES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        file, sample = Path(folder, "store.db"), write_sample(Path(folder, "sample.csv"))
        Store(file).publish("default", learn([sample], Recipe(fit=FitSettings(dim=8), examples=True)).tables)
        expected = answers(connote.load(store=file))
        (RELEASES / f"{version('connote')}.db.xz").write_bytes(lzma.compress(file.read_bytes()))
    (RELEASES / f"{version('connote')}.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    freeze()
