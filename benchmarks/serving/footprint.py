"""How soon the server and the command line answer, and what four workers hold in memory.

    python -m benchmarks.serving.footprint --store STORE

Memory is measured as PSS, which only Linux reports.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import psutil

import connote
from benchmarks.common import print_table, timed
from benchmarks.serving.harness import CONNOTE, Server, serving, wait_for
from connote.model import Model

WORKERS = 4


def start_times(store: str, word: str) -> None:
    """The first start has no snapshot and no compiled code."""
    rows = []
    for start in ("first", "next"):
        began = time.perf_counter()
        with serving(store):
            rows.append([f"`connote serve` is ready, {start} start", time.perf_counter() - began])
    for arguments in (
        ["--help"],
        ["neighbors", word],
        ["vectors", word],
        ["word", word],
        ["sentiment", word],
    ):
        command, variables = [*CONNOTE, *arguments], os.environ | {"CONNOTE_STORE": store}

        def run(command=command, variables=variables):
            subprocess.run(command, env=variables, check=True, capture_output=True)

        rows.append([f"`connote {' '.join(arguments)}`", statistics.median(timed(run)[1] for _ in range(5))])
    print_table(["Start-up", "Seconds"], rows)


def exercise(server: Server, model: Model) -> None:
    """On many connections, so that every worker reads every index and most of the tables."""
    words = list(model.tables.words[::20][:2000])
    with httpx.Client(base_url=server.url, headers={"Connection": "close"}, timeout=90) as client:
        for domain in model.tables.taxonomy.domains * WORKERS * 2:
            where = {"domain": domain.id}
            client.get("/v1/neighbors", params={"word": words[0], "k": 100, **where}).raise_for_status()
            client.post("/v1/vectors", json={"words": words[:250], **where}).raise_for_status()
            client.post("/v1/sentiment", json={"reviews": [" ".join(words)], **where})


def memory(store: str, model: Model, cache: Path) -> None:
    size = sum(file.stat().st_size for file in cache.glob("*/*.snapshot/*"))
    with serving(store, workers=WORKERS) as server:
        wait_for(lambda: server.log.read_text().count('"event": "serving"') == WORKERS)
        exercise(server, model)
        maps = [
            part for child in psutil.Process(server.process.pid).children() for part in child.memory_maps()
        ]
    mapped = [part for part in maps if part.path.startswith(str(cache))]
    rows = [
        ["The store", Path(store).stat().st_size],
        ["The snapshot on disk", size],
        [f"Of it, read by the {WORKERS} workers, summed (RSS)", sum(part.rss for part in mapped)],
        ["Of it, held between them (PSS)", sum(part.pss for part in mapped)],
        [
            "Sketches, which each worker copies",
            sum(file.stat().st_size for file in cache.glob("*/*/*.sketch")),
        ],
        [
            "All else in each worker, with Python and its libraries (PSS)",
            sum(part.pss for part in maps if part not in mapped) / WORKERS,
        ],
    ]
    print_table(["Memory", "MB"], [[name, round(count / 1e6)] for name, count in rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--store", required=True)
    parser.add_argument("--word", default="sharp")
    arguments = parser.parse_args()
    loaded = connote.load(store=arguments.store)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"CONNOTE_CACHE": f"{scratch}/models", "NUMBA_CACHE_DIR": f"{scratch}/numba"}
        start_times(arguments.store, arguments.word)
        memory(arguments.store, loaded, Path(scratch, "models"))
