"""Starting from an earlier or a pretrained model, with default settings. Each figure is a mean over seeds.

    python -m benchmarks.updating [PART...] [--seeds N] [--corpus NAME] [--base FILE]

A seed draws the split of the reviews and starts the fit. All parts take about an hour of one core.
"""

import argparse
from collections import defaultdict
from functools import cache, partial

import numpy as np
from threadpoolctl import threadpool_limits

import connote
from benchmarks.common import AMAZON_TRAIN, print_table
from benchmarks.updating import growing, pretrained, small
from benchmarks.updating.common import CORPORA, train


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="any of growth, chain, small, lopsided, pretrained, planted")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--corpus", choices=CORPORA, default="amazon24", help="the one that grows")
    parser.add_argument("--base", help="a saved model of amazon24, to spare training it")
    options = parser.parse_args()
    base = cache(lambda: connote.load(file=options.base) if options.base else train(AMAZON_TRAIN, 0)[0])
    parts = {
        "growth": partial(growing.growth, options.corpus),
        "chain": partial(growing.chain, options.corpus),
        "small": lambda seed: small.with_base(base(), seed),
        "lopsided": small.lopsided,
        "pretrained": pretrained.quality,
        "planted": pretrained.planted,
    }
    with threadpool_limits(1):
        for part in options.parts or parts:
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
