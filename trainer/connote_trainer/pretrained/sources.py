"""Opens what `--pretrained` names: a file of vectors, or a sentence-transformers model."""

import os
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from connote.errors import InputError
from connote_trainer.pretrained import Encoder, Pretrained
from connote_trainer.pretrained.files import VectorFile, is_fasttext
from connote_trainer.recipe import Recipe

_FILE_ENDINGS = (".txt", ".vec", ".bin", ".gz", ".bz2", ".xz", ".zip")
_BATCH = 256


def with_pretrained(recipe: Recipe) -> Recipe:
    """The recipe with `pretrained` opened, so that a wrong name costs no fit."""
    source = recipe.pretrained
    if source is None or isinstance(source, Pretrained):
        return recipe
    if not isinstance(source, str | os.PathLike) or not source:
        raise InputError("--pretrained takes a hub name, a folder or a file.", param="pretrained")
    path = Path(source).expanduser()
    if path.is_file():
        opened = Pretrained(path.name, _fasttext(path) if is_fasttext(path) else VectorFile(path).rows)
    elif path.is_dir():
        opened = Pretrained(path.resolve().name, _transformer(str(path)))
    elif isinstance(source, str) and not (
        source.startswith((".", "/", "~")) or source.endswith(_FILE_ENDINGS)
    ):
        opened = Pretrained(source, _transformer(source))
    else:
        raise InputError(f"--pretrained: there is no file or folder {path}.", param="pretrained")
    return replace(recipe, pretrained=opened)


def _transformer(name: str) -> Encoder:
    _require("sentence_transformers", "A sentence-transformers model")
    from sentence_transformers import SentenceTransformer

    try:
        model = SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise _unreadable(name, "a sentence-transformers model", error) from None
    return lambda terms: model.encode(list(terms), batch_size=_BATCH, show_progress_bar=False)


def _fasttext(path: Path) -> Encoder:
    """Its pieces of words give every term a vector."""
    _require("gensim", "A fastText model")
    from gensim.models.fasttext import load_facebook_vectors

    try:
        vectors = load_facebook_vectors(str(path))
    except Exception as error:  # Damage shows as almost any error.
        raise _unreadable(str(path), "a fastText model", error) from None
    return lambda terms: np.array([vectors.get_mean_vector(term.split()) for term in terms])


def _require(module: str, what: str) -> None:
    if not find_spec(module):
        raise InputError(f"{what} needs Connote's `pretrained` extra.", param="pretrained")


def _unreadable(name: str, kind: str, error: Exception) -> InputError:
    cause = str(error).strip().partition("\n")[0][:300] or type(error).__name__
    return InputError(f"--pretrained: cannot load {name!r} as {kind} ({cause})", param="pretrained")
