"""Writes a review file's corpus to a new folder: `python -m benchmarks.training.prepare FILE FOLDER`."""

import sys
from pathlib import Path

from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe

if __name__ == "__main__":
    prepare(sys.argv[1], Recipe(), Path(sys.argv[2]))
