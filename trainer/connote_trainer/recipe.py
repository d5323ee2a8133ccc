"""The settings of every stage together. Cheap to import, for the command line's sake."""

from dataclasses import dataclass, field
from typing import Annotated

from connote.options import About
from connote_trainer.reading.options import ReadOptions
from connote_trainer.settings import CorpusSettings, FitSettings


@dataclass(frozen=True)
class Recipe:
    """All that decides what a model will be."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    corpus: CorpusSettings = field(default_factory=CorpusSettings)
    fit: FitSettings = field(default_factory=FitSettings)
    examples: Annotated[bool, About("Store and serve snippets of review text.")] = False
