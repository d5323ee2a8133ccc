"""Time and memory of `connote train` on two threads, as the corpus and the tree grow."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks.common import AMAZON_TEST, AMAZON_TRAIN, print_table
from benchmarks.serving.harness import CONNOTE, serving
from benchmarks.training.synthetic import grow, with_dates_and_products, with_wide_tree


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


def cpu_seconds() -> float:
    """Of the commands that have finished."""
    return os.times().children_user + os.times().children_system


def served_megabytes(store: Path) -> float:
    """A server's resident memory after a search in every domain."""
    with serving(store, cache=store.with_suffix(".cache")) as server:
        for domain in server.client.get("/v1/domains").json()["domains"]:
            query = {"word": "good", "domain": domain["id"]}
            server.client.get("/v1/neighbors", params=query).raise_for_status()
        return psutil.Process(server.process.pid).memory_info().rss / 1e6


def every_feature(folder: Path) -> list[str]:
    """The options that are not on by default. The base and the vectors are a model of the test reviews."""
    store, base, vectors = (str(folder / name) for name in ("base.db", "base.connote", "vectors.txt"))
    train(AMAZON_TEST, Path(store))
    for export in ["model", base], ["vectors", vectors]:
        subprocess.run([*CONNOTE, "export", *export, "--store", store], check=True, capture_output=True)
    return ["--keep-text", f"--from={base}", f"--pretrained={vectors}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    cases = ["defaults", "features", "wide"]
    parser.add_argument("--cases", nargs="+", default=cases[:2], choices=cases)
    cases, rows, ratios = parser.parse_args().cases, [], []

    def measure(name: str, file: Path, *options: str) -> list[float]:
        store, before = folder / f"{len(rows)}.db", cpu_seconds()
        result, seconds, peak = train(file, store, "--threads=2", "--device=cpu", *options)
        pace = f"{seconds:.1f}", stages(result), f"{(cpu_seconds() - before) / seconds / 2:.0%}"
        sizes = result["tokens"] / 1e6, result["words"], len(result["domains"]), result["epochs"]
        megabytes = (f"{size:,.0f}" for size in (peak, store.stat().st_size / 1e6, served_megabytes(store)))
        rows.append([name, *(f"{size:,.0f}" for size in sizes), *pace, *megabytes])
        return [result["tokens"], seconds, result["seconds"]["fit"] / result["epochs"], peak]

    def compare(name: str, *options: str) -> None:
        small = measure(f"amazon24, {name}", once, *options)
        large = measure(f"Ten times that, {name}", tenfold, *options)
        ratios.append([name.capitalize(), *(f"{b / a:.2f}" for a, b in zip(small, large, strict=True))])

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        once, tenfold, wide = (folder / f"{name}.parquet" for name in ("once", "tenfold", "wide"))
        grow(AMAZON_TRAIN, folder / "grown.parquet", 10)
        with_dates_and_products(AMAZON_TRAIN, once)
        with_dates_and_products(folder / "grown.parquet", tenfold)
        features = every_feature(folder)
        train(AMAZON_TEST, folder / "compiled.db", "--epochs=1", *features)
        if "defaults" in cases:
            compare("default options")
        if "features" in cases:
            compare("every feature", *features)
        if "wide" in cases:
            with_wide_tree(once, wide)
            measure("amazon24 in a wide tree", wide, "--min-reviews=20")
    sizes = ["M tokens", "Terms", "Domains", "Epochs", "Seconds", "Read + fit + analyse + publish"]
    print_table(["Corpus", *sizes, "Two cores busy", "Peak private MB", "Store MB", "Server MB"], rows)
    print_table(["Ten times against once", "Tokens", "Whole run", "An epoch of the fit", "Memory"], ratios)


if __name__ == "__main__":
    main()
