"""Two torchrun processes over gloo beside one process: `python -m benchmarks.training.processes`."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import AMAZON_TRAIN, print_table, timed
from benchmarks.serving.harness import free_port
from benchmarks.training.quality import likelihood, probe_tables, with_test_share
from connote_trainer.corpus import Corpus
from connote_trainer.fit.distributed import joined
from connote_trainer.fit.loop import Run, fit
from connote_trainer.methods import choose_plan, fitted_tables
from connote_trainer.pipeline import prepare
from connote_trainer.recipe import Recipe
from connote_trainer.settings import FitSettings


def compare(folder: Path, names: list[str]) -> None:
    """Runs in each of the two processes."""
    corpus, rows = with_test_share(Corpus.open(folder)), []
    with joined("cpu", 0) as team:
        for name in names:
            plan = choose_plan(FitSettings(name), corpus.fitted_tokens)
            runs = {"Two processes": Run(team=team), "One process, two threads": Run(threads=2)}
            for label, run in list(runs.items())[: 2 if team.leads else 1]:
                weights, seconds = timed(lambda run=run, plan=plan: fit(corpus, plan, run))
                if team.leads:
                    tables = fitted_tables(corpus, plan, weights)
                    rows.append(
                        [
                            name,
                            label,
                            f"{seconds:.1f}",
                            probe_tables(corpus, tables),
                            likelihood(corpus, tables),
                        ]
                    )
    if rows:
        print_table(["Method", "Run", "Seconds", "Probe accuracy", "Likelihood"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, default=AMAZON_TRAIN)
    parser.add_argument("--methods", nargs="+", default=["joint", "hierarchical", "dse"])
    options = parser.parse_args()
    if "LOCAL_RANK" in os.environ:
        compare(options.file, options.methods)
        return
    with tempfile.TemporaryDirectory() as scratch:
        prepare(options.file, Recipe(), Path(scratch, "corpus"))
        torchrun = [
            sys.executable,
            "-m",
            "torch.distributed.run",
            "--nproc-per-node=2",
            f"--master-port={free_port()}",
        ]
        own = [
            "-m",
            "benchmarks.training.processes",
            "--file",
            f"{scratch}/corpus",
            "--methods",
            *options.methods,
        ]
        subprocess.run([*torchrun, *own], check=True)


if __name__ == "__main__":
    main()
