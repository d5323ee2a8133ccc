"""Tells a corpus's language from its commonest short words, which are nearly all grammar."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.languages.profile import NO_PROFILE, Profile, profiles

_COMMONEST, _SHORT_WORDS, _MOST_LETTERS = 500, 25, 3
_LEAST_SHARE, _LEAST_UNSPACED_SHARE = 0.75, 0.4
"""A related language shares up to about two thirds. Without spaces, words of every kind are short."""


def choose_profile(words: Sequence[str], counts: Array) -> Profile:
    """`words` are the corpus's spellings in lower case, in any order, and `counts` their uses."""
    short: Counter[str] = Counter()
    for place in np.argsort(-counts, kind="stable")[:_COMMONEST].tolist():
        if words[place].isalpha() and len(words[place]) <= _MOST_LETTERS:
            short[words[place]] += int(counts[place])
    uses = dict(short.most_common(_SHORT_WORDS))

    def share(profile: Profile) -> float:
        own = uses.keys() & (profile.grammar | profile.praise | profile.blame)
        # Of the longest, many are not grammar in any language.
        others = sum(uses[word] / (4 if len(word) == _MOST_LETTERS else 1) for word in uses.keys() - own)
        return (known := sum(uses[word] for word in own)) / max(known + others, 1)

    best = max(profiles().values(), key=share)
    return best if share(best) >= (_LEAST_SHARE if best.spaced else _LEAST_UNSPACED_SHARE) else NO_PROFILE
