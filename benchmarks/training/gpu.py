"""Checks and times the GPU kernels in one run: `python -m benchmarks.training.gpu CORPUS_FOLDER...`.

It needs Connote with its `gpu` extra. Prepare each folder, on any machine, with
`python -m benchmarks.training.prepare FILE FOLDER`.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
import triton

from benchmarks.common import print_table
from benchmarks.training.quality import likelihood, probe_tables, with_test_share
from connote_trainer.corpus import Corpus
from connote_trainer.cpu.sampler import sample
from connote_trainer.fit.loop import Run, fit
from connote_trainer.fit.plan import BLOCK, FitPlan
from connote_trainer.fit.schedule import Chunk
from connote_trainer.fit.state import END, FIRST, NODE, aligned_rows, make_layout
from connote_trainer.methods import TRAININGS, choose_plan, fitted_tables
from connote_trainer.settings import FitSettings
from tests.fit.reference import CASES, run_in_triton, step_error


def copy_bandwidth() -> float:
    """Bytes read and written per second."""
    source = torch.rand(1 << 28, device="cuda")
    target = torch.empty_like(source)
    return (
        2 * source.nbytes / triton.testing.do_bench(lambda: target.copy_(source), return_mode="median") * 1e3
    )


def bytes_per_token(corpus: Corpus, plan: FitPlan) -> float:
    """Every row that a block touches, read once and written once."""
    layout, (first, stop) = make_layout(corpus, plan), next(corpus.chunks(200_000))
    batch, rows = sample(corpus, layout, plan, Chunk(first, stop, 0)), 0
    for block, negatives in zip(batch.blocks, batch.negatives, strict=True):
        words = batch.words[block[FIRST] : min(block[FIRST] + BLOCK, block[END])]
        targets = words if plan.is_mixture else np.concatenate([words, negatives.ravel()])
        levels = [node for node in layout.lineages[block[NODE]] if node >= 0]
        rows += 2 * len(words) + negatives.size + (layout.slots[targets][:, levels] >= 0).sum()
    return 2 * rows * aligned_rows(1, plan.dim).nbytes / (corpus.starts[stop] - corpus.starts[first])


def measure(corpus: Corpus, plan: FitPlan, device: str, threads: int) -> np.ndarray:
    """Return M tokens/s over the whole fit and between its rounds alone, probe accuracy and likelihood."""
    marks = [time.perf_counter()]
    weights = fit(corpus, plan, Run(device, threads, progress=lambda *_: marks.append(time.perf_counter())))
    tokens, end = plan.epochs * corpus.fitted_tokens / 1e6, time.perf_counter()
    tables = fitted_tables(corpus, plan, weights)
    speeds = tokens / (end - marks[0]), tokens / (marks[-1] - marks[1])
    return np.array([*speeds, probe_tables(corpus, tables), likelihood(corpus, tables)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    # One thread is the sequential algorithm. More shift the likelihood by up to 2% themselves.
    parser.add_argument("--threads", type=int, default=1, help="of the CPU fit beside it")
    options = parser.parse_args()

    bandwidth = copy_bandwidth()
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, Triton {triton.__version__}")
    print(f"A copy moves {bandwidth / 1e12:.2f} TB/s\n")
    errors = [step_error(run_in_triton, *case) for case in CASES]
    print_table(
        ["Step", "Error against float64"],
        [(case, f"{error:.1e}") for case, error in zip(CASES, errors, strict=True)],
    )

    rows, passed = [], all(error < 1e-2 for error in errors)
    for folder in options.corpora:
        corpus = with_test_share(Corpus.open(folder))
        for name in TRAININGS:
            methods = [
                choose_plan(FitSettings(name, seed=seed), corpus.fitted_tokens)
                for seed in range(options.seeds)
            ]
            warm_up = choose_plan(FitSettings(name, epochs=1), corpus.fitted_tokens)
            figures = []
            for device in ("cuda", "cpu"):
                fit(corpus, warm_up, Run(device, options.threads))
                figures.append(
                    np.mean([measure(corpus, plan, device, options.threads) for plan in methods], axis=0)
                )
            gpu, cpu = figures
            equal = gpu[2] >= cpu[2] - 0.005 and gpu[3] >= cpu[3] * 1.01
            passed &= equal
            floor = bandwidth / bytes_per_token(corpus, methods[0]) / 1e6
            speeds = [f"{speed:,.0f}" for speed in (gpu[0], gpu[1], floor, cpu[0])]
            rows.append(
                [folder.name, name, *speeds, gpu[2], cpu[2], gpu[3], cpu[3], "yes" if equal else "NO"]
            )
            print(*rows[-1], flush=True)
    speeds = ["GPU M tokens/s, whole fit", "Rounds alone", "Bandwidth floor", "CPU"]
    print_table(["Corpus", "Method", *speeds, "Probe, GPU", "CPU", "Likelihood, GPU", "CPU", "Equal"], rows)
    raise SystemExit(0 if passed else "The GPU did not match the CPU everywhere.")


if __name__ == "__main__":
    main()
