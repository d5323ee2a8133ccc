"""Time and memory of `connote train` as the corpus and the tree grow."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks.common import AMAZON_TRAIN, print_table
from benchmarks.serving.harness import CONNOTE, serving
from benchmarks.training.synthetic import grow, with_wide_tree


def private_megabytes(process: psutil.Process) -> float:
    """Resident memory that is not a file's pages, which the kernel can drop."""
    memory = process.memory_info()
    return (memory.rss - memory.shared) / 1e6


def train(
    file: Path, store: Path, *options: str, command: Sequence[str] = CONNOTE
) -> tuple[dict, float, float]:
    """Return what `connote train --json` prints, its wall time and its peak private memory."""
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0.0
        command = [*command, "train", str(file), "--store", str(store), "--json", *options]
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, private_megabytes(process))
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return json.load(output), seconds, peak


def stages(result: dict) -> str:
    return " + ".join(f"{result['seconds'][stage]:.1f}" for stage in ("read", "fit", "analyse", "publish"))


def measure(name: str, file: Path, store: Path, *options: str) -> list[object]:
    result, seconds, peak = train(file, store, *options)
    start = time.perf_counter()
    with serving(store, cache=store.with_suffix(".cache")) as server:
        ready = time.perf_counter() - start
        for domain in server.client.get("/v1/domains").json()["domains"]:
            server.client.get(
                "/v1/neighbors", params={"word": "good", "domain": domain["id"]}
            ).raise_for_status()
        served = psutil.Process(server.process.pid).memory_info().rss / 1e6
    sizes = result["tokens"] / 1e6, result["words"], len(result["domains"]), result["epochs"]
    memory = (f"{size:,.0f}" for size in (peak, store.stat().st_size / 1e6, served))
    return [
        name,
        *(f"{size:,.0f}" for size in sizes),
        f"{seconds:.1f}",
        stages(result),
        *memory,
        f"{ready:.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", default=["once", "tenfold", "wide"])
    cases, rows = parser.parse_args().cases, []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if "once" in cases:
            rows.append(measure("amazon24", AMAZON_TRAIN, folder / "once.db"))
        if "tenfold" in cases:
            grow(AMAZON_TRAIN, folder / "tenfold.parquet", 10)
            rows.append(measure("Ten times that", folder / "tenfold.parquet", folder / "tenfold.db"))
        if "wide" in cases:
            with_wide_tree(AMAZON_TRAIN, folder / "wide.parquet")
            rows.append(
                measure(
                    "amazon24 in a wide tree", folder / "wide.parquet", folder / "wide.db", "--min-reviews=20"
                )
            )
    sizes = ["M tokens", "Words", "Nodes", "Epochs", "Seconds", "Read + fit + analyse + publish"]
    print_table(["Corpus", *sizes, "Private MB", "Store MB", "Server MB", "Seconds to ready"], rows)


if __name__ == "__main__":
    main()
