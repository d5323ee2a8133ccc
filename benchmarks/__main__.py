"""Every speed table, each with ours and its peer measured in the same run: `python -m benchmarks`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import AMAZON_TRAIN
from benchmarks.training.scale import train


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "store.db")
        train(AMAZON_TRAIN, store)
        served = ["--store", str(store)]
        # A process each, so that none inherits another's threads or memory.
        for name, *arguments in (
            ["training.fit"],
            ["training.whole"],
            ["sentiment.reviews", "speed"],
            ["serving.routes", *served],
            ["serving.footprint", *served],
        ):
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    main()
