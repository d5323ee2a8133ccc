"""What the benchmarks share: where the public data is, a clock and a table printer."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

SHARED = Path(os.environ.get("CONNOTE_SHARED", Path(__file__).parents[2] / "shared")).resolve()
AMAZON_TRAIN = SHARED / "data/amazon24/train.parquet"
AMAZON_TEST = SHARED / "data/amazon24/test.parquet"


def timed(work: Callable[[], object]) -> tuple[object, float]:
    """Return what `work` returns, and the seconds that it took."""
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, ready for the docs."""
    for row in [header, ["---"] * len(header), *rows]:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
    print()
