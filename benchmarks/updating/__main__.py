"""Starting from an earlier or a pretrained model, with default settings. Each figure is a mean over seeds.

    python -m benchmarks.updating [PART...] [--seeds N] [--corpus NAME]

A seed draws the split of the reviews and starts the fit. All parts take about an hour of one core.
"""

import argparse
from collections import defaultdict
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import print_table
from benchmarks.sentiment import priors
from benchmarks.updating import growing, pretrained, senses
from benchmarks.updating.common import CORPORA


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="any of growth, chain, senses, pretrained, planted, scorer")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--corpus", choices=CORPORA, default="amazon24", help="the one that grows")
    options = parser.parse_args()
    parts = {
        "growth": partial(growing.growth, options.corpus),
        "chain": partial(growing.chain, options.corpus),
        "senses": senses.senses,
        "pretrained": pretrained.quality,
        "planted": pretrained.planted,
    }
    with threadpool_limits(1):
        for part in options.parts or [*parts, "scorer"]:
            if part == "scorer":
                priors.base()
                priors.lopsided()
                continue
            found = defaultdict(list)
            for seed in range(options.seeds):
                for name, figures in parts[part](seed):
                    found[name].append(figures)
            columns = list(dict.fromkeys(column for runs in found.values() for column in runs[0]))
            rows = (
                [
                    name,
                    *(
                        float(np.mean([run[each] for run in runs])) if each in runs[0] else ""
                        for each in columns
                    ),
                ]
                for name, runs in found.items()
            )
            print_table([part.capitalize(), *columns], rows)


if __name__ == "__main__":
    main()
