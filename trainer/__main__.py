"""`torchrun ... -m trainer ARGS` runs `connote train ARGS` in each process."""

import sys

# A launcher, not a dependency: the options are defined once, in the command line.
from app.cli import main

sys.argv[:1] = ["connote", "train"]
main()
