"""Prints the papers' tables, as measured here. A ± is the standard deviation over seeds."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.common import SHARED
from benchmarks.papers import classification, commonality, likelihood, terms
from benchmarks.papers.blitzer import PAIRS
from benchmarks.papers.fitting import Lab


def _ratings(lab: Lab) -> None:
    from benchmarks.papers import ratings  # Only this table needs torch.

    ratings.table_3(lab)


SHI = {"shi-1": classification.table_1, "shi-2": classification.table_2, "shi-4": commonality.table_4}
PODDAR = {
    "poddar-2": likelihood.table_2,
    "poddar-3": _ratings,
    "poddar-4": terms.table_4,
    "poddar-5": terms.table_5,
    "poddar-6-7": terms.tables_6_and_7,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.papers", description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=[*SHI, *PODDAR], default=[*SHI, *PODDAR])
    parser.add_argument("--seeds", type=int, default=3, help="how many to run (default: 3)")
    parser.add_argument("--pairs", nargs="+", choices=PAIRS, default=list(PAIRS), help="for Shi's tables")
    parser.add_argument(
        "--cache", type=Path, help="keep fits here, to go on later; empty it when the training code changes"
    )
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be 1 or more")
    if not (SHARED / "data").is_dir():
        parser.error(f"no public data in {SHARED}; set CONNOTE_SHARED")

    pairs = {name: PAIRS[name] for name in options.pairs}
    tables = {name: partial(table, pairs=pairs) for name, table in SHI.items()} | PODDAR
    with tempfile.TemporaryDirectory(prefix="connote-papers-") as scratch, threadpool_limits(1):
        lab = Lab(options.cache or Path(scratch), range(options.seeds))
        lab.folder.mkdir(parents=True, exist_ok=True)
        for name in options.tables:
            tables[name](lab)


if __name__ == "__main__":
    main()
