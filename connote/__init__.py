"""What words mean, and how they feel, in each category of a review corpus.

model = connote.train("reviews.csv")
model.neighbors("sharp", "Electronics")
model.save("shop.connote")
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from connote.errors import ConnoteError, InputError
from connote.model import Model

if TYPE_CHECKING:
    from connote.store import Published
    from connote_trainer.library import evaluate, read, score_file, train

__all__ = ["ConnoteError", "Model", "evaluate", "load", "publish", "read", "score_file", "train"]

Location = str | os.PathLike[str]


def load(model: str | None = None, store: Location | None = None, *, file: Location | None = None) -> Model:
    """Open a version in a store, or a saved model.

    Args:
        model: "name@version", or a name for its live version. Left out, it is the live default.
        store: A database URL or a SQLite file. It defaults to CONNOTE_STORE, and then to "connote.db".
        file: What `Model.save` or `connote export model` wrote, in place of the other two.
    """
    if file is not None:
        from connote.export.bundle import read_bundle

        if model or store:
            raise InputError("Give a file, or a model and its store, but not both.", param="file")
        bundle = read_bundle(file)
        return Model.of(bundle.tables, bundle.model)

    from connote.snapshot import open_version
    from connote.store import Store

    with Store(store) as opened:
        return open_version(opened, opened.find(model))


def publish(
    model: Model, name: str = "default", *, promote: bool = False, store: Location | None = None
) -> "Published":
    """Add a model to a store, as the next version of a name. Servers of that store can then answer with it.

    Args:
        model: From `connote.train` or `connote.load`.
        name: Up to 64 letters, digits, '.', '_' and '-'.
        promote: Make this version live. A name's first version always is.
        store: A database URL or a SQLite file. It defaults to CONNOTE_STORE, and then to "connote.db".

    Returns:
        Its `model`, such as "default@2", and whether it is `live`.
    """
    from connote.store import Store

    with Store(store) as opened:
        return opened.publish(name, model.tables, promote=promote)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """The functions that read reviews are the trainer's, which a server never imports."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("connote_trainer.library"), name)

    def __dir__() -> list[str]:
        return __all__
