"""Measures each speed with ours and its peer in one run, and rewrites `benchmarks/results.md`.

    python -m benchmarks [SECTION...]

With sections named, the others stay as they are. Nothing else should run meanwhile.
"""

import argparse
import datetime
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import AMAZON_TRAIN
from benchmarks.training.scale import train

RESULTS = Path(__file__).with_name("results.md")
_OPENING = """# Results

Written by `make bench`. [Benchmarks](../docs/benchmarks.md) explains each method.
"""
SECTIONS = {
    "fit": ("Fitting", "training.fit"),
    "train": ("Training from a file", "training.whole"),
    "sentiment": ("Sentiment in process", "sentiment speed sentence_speed"),
    "queries": ("Queries in process", "serving.queries --store STORE"),
    "http": ("HTTP", "serving.routes --store STORE"),
    "footprint": ("Starting, size and memory", "serving.footprint --store STORE"),
    "scale": ("Larger corpora", "training.scale"),
    "processes": ("Several processes", "training.processes"),
}
"""Each one's title, and its module with its arguments."""


def measure(command: str, store: Path) -> str:
    """In a process of its own, so that it inherits no other's threads or memory."""
    if "STORE" in command and not store.exists():
        train(AMAZON_TRAIN, store)
    module, *arguments = (str(store) if word == "STORE" else word for word in command.split())
    # These two make OpenBLAS use an older kernel, which would slow the peers.
    variables = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    run = [sys.executable, "-m", f"benchmarks.{module}", *arguments]
    tables = subprocess.run(run, env=variables, check=True, text=True, stdout=subprocess.PIPE).stdout
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["an unnamed CPU"]
    where = f"on {os.cpu_count()} cores of {processor[0]}, {datetime.date.today()}"
    return f"`python -m benchmarks.{command}`, {where}.\n\n{tables.strip()}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", default=list(SECTIONS), help=f"any of {', '.join(SECTIONS)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in parser.parse_args().sections:
            title, command = SECTIONS[name]
            print(section := measure(command, Path(scratch, "store.db")), flush=True)
            earlier = RESULTS.read_text() if RESULTS.exists() else ""
            found = dict(part.split("\n", 1) for part in earlier.split("\n## ")[1:]) | {title: section}
            kept = (
                f"\n## {each}\n\n{found[each].strip()}\n" for each, _ in SECTIONS.values() if each in found
            )
            RESULTS.write_text(_OPENING + "".join(kept))


if __name__ == "__main__":
    main()
