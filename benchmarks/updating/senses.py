"""Do words of the `amazon24` model take the senses that they have in `clothing`?"""

import numpy as np

from benchmarks.sentiment.models import amazon_model
from benchmarks.updating.common import Rows, shuffled, train
from connote import Model

_SIZES = (300, 2_000, 16_000)
_SENSES = {
    "tank": {"cami", "camisole", "tee", "shirt", "blouse", "tank top", "t-shirt"},
    "print": {"pattern", "patterns", "color", "colors", "floral", "embroidery"},
    "figure": {"shape", "body", "curves", "body type", "frame", "silhouette"},
    "top": {"shirt", "blouse", "tee", "tank", "tunic", "sweater"},
    "slip": {"lining", "liner", "cami", "camisole"},
    "model": {"photo", "picture", "pic", "mannequin"},
}
"""What a word is near in reviews of clothes. Model-labelled, and seen while the method was tuned."""


def senses(seed: int) -> Rows:
    yield "The base itself", _taken(amazon_model())
    for size in _SIZES:
        model = train(shuffled("clothing", seed)[:size], seed, start_from=amazon_model())[0]
        yield f"{size:,} reviews", _taken(model)


def _taken(model: Model) -> dict[str, float]:
    found = {word: {each["word"] for each in model.neighbors(word, k=5)["results"]} for word in _SENSES}
    return {
        "In their new sense": float(np.mean([bool(found[word] & near) for word, near in _SENSES.items()]))
    }
