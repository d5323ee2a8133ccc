"""Writes a review file's token corpus to a new folder: `python -m benchmarks.prepare FILE FOLDER`."""

import sys
import tempfile
from pathlib import Path

from trainer.corpus import Corpus
from trainer.corpus.build import build_corpus
from trainer.reading import ReadOptions, read_reviews
from trainer.settings import CorpusSettings


def prepare(file: Path, folder: Path, settings: CorpusSettings | None = None) -> Corpus:
    with tempfile.TemporaryDirectory() as scratch:
        return build_corpus(
            read_reviews([file], ReadOptions(), Path(scratch)), settings or CorpusSettings(), folder
        )


if __name__ == "__main__":
    prepare(*map(Path, sys.argv[1:]))
