"""Opens the model that a run starts from, and refuses one that does not suit it."""

import os
from dataclasses import replace
from pathlib import Path

import connote
from connote.errors import InputError
from connote.model import Model
from connote.snapshot import open_version
from connote.store import Store
from connote_trainer.recipe import Recipe


def with_base(recipe: Recipe, store: Store | None = None) -> Recipe:
    """The recipe with `start_from` opened, and with its base's dimension. A name is sought in `store`."""
    if recipe.start_from is None:
        return recipe
    base = _opened(recipe.start_from, store)
    fit, settings = recipe.fit, base.tables.settings
    for flag, wanted, found in (
        ("--method", fit.method, base.tables.method),
        ("--dim", fit.dim or settings["dim"], settings["dim"]),
    ):
        if wanted != found:
            raise _unsuited(f"{base.name} was trained with {flag} {found}, and this run has {flag} {wanted}")
    for flag, name in (("--stem", "stem"), ("--drop-stop-words", "stop_words")):
        if (found := settings.get(name, False)) != getattr(recipe.corpus, name):
            has = "with" if found else "without"
            raise _unsuited(f"{base.name} was trained {has} {flag}, and this run differs")
    return replace(recipe, start_from=base, fit=replace(fit, dim=settings["dim"]))


def base_of(recipe: Recipe) -> Model | None:
    """Of a recipe that `with_base` returned."""
    assert recipe.start_from is None or isinstance(recipe.start_from, Model)
    return recipe.start_from


def _unsuited(difference: str) -> InputError:
    return InputError(f"{difference}. Make them agree, or leave out --from.", param="start_from")


def _opened(source: object, store: Store | None) -> Model:
    if isinstance(source, Model):
        return source
    if not isinstance(source, str | os.PathLike) or not source:
        raise InputError("--from takes a model, its name or its file.", param="start_from")
    if not isinstance(source, str) or source.endswith(".connote") or "/" in source or Path(source).is_file():
        model = connote.load(file=source)
        model.name = Path(source).name
        return model
    return open_version(store, store.find(source)) if store else connote.load(source)
