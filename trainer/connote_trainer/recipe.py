"""The settings of every stage together. Cheap to import, for the command line's sake."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from connote.model import Model
from connote.options import About
from connote_trainer.pretrained import Pretrained
from connote_trainer.reading.options import ReadOptions
from connote_trainer.settings import CorpusSettings, FitSettings


@dataclass(frozen=True)
class Recipe:
    """All that decides what a model will be."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    corpus: CorpusSettings = field(default_factory=CorpusSettings)
    fit: FitSettings = field(default_factory=FitSettings)
    examples: Annotated[bool, About("Store a few masked sentences for each top term and topic.")] = False
    keep_text: Annotated[bool, About("Store every sentence, masked, for examples of any term.")] = False
    start_from: Annotated[
        str | Path | Model | None,
        About(
            "Build on an earlier model, and keep its vectors valid: a name, name@version or .connote file.",
            metavar="MODEL",
            flags=("--from",),
        ),
    ] = None
    pretrained: Annotated[
        str | Path | Pretrained | None,
        About(
            "Draw on a sentence-transformers model (a hub name or a folder), "
            "or on a word2vec, GloVe or fastText file.",
            metavar="SOURCE",
        ),
    ] = None
