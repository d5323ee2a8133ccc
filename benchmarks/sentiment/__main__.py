"""Every figure of docs/sentiment.md, beside its peers': `python -m benchmarks.sentiment [PART...]`."""

import sys

from benchmarks.sentiment import opinions, priors, reviews

PARTS = (
    *(opinions.sentences, opinions.targets, opinions.templates, opinions.kind),
    *(reviews.amazon, reviews.clothing, reviews.chinese, reviews.small),
    *(priors.base, priors.lopsided),
    *(reviews.speed, opinions.sentence_speed),
)

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    if not set(sys.argv[1:]) <= parts.keys():
        sys.exit(f"The parts are {', '.join(parts)}.")
    for name in sys.argv[1:] or parts:
        print(f"### {name}\n")
        parts[name]()
