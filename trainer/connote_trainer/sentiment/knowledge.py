"""What a scorer knows before it sees a label: its language's rules, an opinion lexicon, emoji and scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from connote.arrays import Array
from connote.languages import Profile
from connote.sentiment import cues as role
from connote.sentiment.clauses import PLAIN
from connote.sentiment.cues import Cues
from connote.sentiment.features import word_slots
from connote.tables import Tables, Usage
from connote.taxonomy import ROOT
from connote.text import Lexicon, scan
from connote.text.scanner import phrase_keys
from connote_trainer.sentiment.prior import Counts

_PRAISE = "😀😃😄😁😆😊🙂☺😇😍🥰😘🤩😋🤤😎🤗🥳😻😺👍👌👏🙌💪🤘❤♥🧡💛💚💙💜🤍💕💖💗💓💞💯🔥⭐🌟✨🎉🏆🥇✅"
_BLAME = "😠😡🤬😤👿😾😞😔😟😕🙁☹😣😖😫😩😢😭😥😓😰😒🙄😑😬🤢🤮😿💔👎🖕💩🗑🤦❌🚫⛔"
_FACES = {":)": 1, ";)": 1, ":D": 1, "=)": 1, "<3": 1, ":(": -1, "=(": -1}
_PLAIN_WORD, _SIGN, _LEAST_OPINION, _HEDGE = 2.0, 3.0, 1.0, 0.8
"""On VADER's scale, which runs from -4 to 4."""
_REACH = 3
_SIDES = {"next": role.NEXT, "previous": role.PREVIOUS, "either": role.EITHER}
_NO_SIDE, _MOST_TRUST, _CONTESTED = 0.5, 1.2, 3.0
"""A word keeps the first share of its valence if reviews of both sides use it alike."""


@dataclass(frozen=True)
class Knowledge:
    profile: Profile
    listed: Mapping[str, float]
    """The valence of each word, phrase and sign, as lexicons have it."""
    believed: Array
    """The same after what an earlier model learnt."""

    @classmethod
    def of(cls, profile: Profile, earlier: Cues | None) -> Self:
        words = dict.fromkeys(sorted(profile.praise), _PLAIN_WORD)
        words |= dict.fromkeys(sorted(profile.blame), -_PLAIN_WORD)
        words |= dict.fromkeys(sorted(profile.reservations), -_PLAIN_WORD)
        words |= dict.fromkeys(sorted(profile.hedges), -_HEDGE)
        lexicon = _english_lexicon() if profile.code == "en" else {}
        listed = {word: value for word, value in (lexicon | words).items() if word not in profile.grammar}
        listed |= _signs()
        believed = np.array(list(listed.values()))
        if earlier:
            known, valences = earlier.valences(phrase_keys(scan(list(listed))))
            believed[known] = valences[known]
        return cls(profile, listed, believed)

    @cached_property
    def cues(self) -> Cues:
        return self._cues(self.believed)

    @property
    def words(self) -> list[str]:
        return sorted({*" ".join(self.listed).replace("/", " ").split(), *self.profile.grammar})

    def negator_slots(self, size: int) -> Array:
        return word_slots(phrase_keys(scan(sorted(self.profile.negators))), ROOT, PLAIN, size)

    def moved_by(self, counts: Counts, salts: Array, tables: Tables) -> Cues:
        """Trust each valence as far as the labels bear it out, and not at all if a domain contests it."""
        listed, size = np.array(list(self.listed.values())), len(counts.reviews)
        ratios, certainty = counts.observed(word_slots(self._keys, ROOT, PLAIN, size))
        trust = np.clip(_NO_SIDE + ratios * np.sign(listed), 0, _MOST_TRUST)
        valences = certainty * trust * listed + (1 - certainty) * self.believed
        valences[self._contested(counts, salts, tables)] = 0
        fixed = self.profile.reservations | self.profile.hedges
        return self._cues(np.where([word in fixed for word in self.listed], listed, valences))

    def _contested(self, counts: Counts, salts: Array, tables: Tables) -> Array:
        """Whether some domain uses each word for the other side, by more than chance."""
        units, size = scan(list(self.listed)), len(counts.reviews)
        words, usage = (
            Lexicon.read(tables.arrays).words_of(units)[units.starts[:-1]],
            Usage.read(tables.arrays),
        )
        sides = np.sign(list(self.listed.values()))
        ratios = counts.observed(word_slots(self._keys, ROOT, PLAIN, size))[0]
        contested = np.zeros(len(words), np.bool_)
        for node, salt in enumerate(salts[1:], 1):
            slots = word_slots(self._keys, salt, PLAIN, size)
            # More reviews than uses mean that another feature shares the slot.
            is_own = counts.reviews[slots].sum(axis=1) <= usage.counts(node, words)
            own, uses = counts.observed(slots)[0], counts.uses(slots) * is_own
            # A domain that is simply kinder moves all of its words.
            own -= np.average(own - ratios, weights=uses + 1e-9)
            contested |= -own * sides * np.sqrt(uses) / 2 > _CONTESTED
        return contested

    @cached_property
    def _keys(self) -> Array:
        return phrase_keys(scan(list(self.listed)))

    def _cues(self, valences: Array) -> Cues:
        profile, roles = self.profile, dict[str, int]()
        opinions = {word for word, value in self.listed.items() if abs(value) >= _LEAST_OPINION}
        for words, bit in (
            (profile.negators, role.NEGATES),
            (profile.false_negators, role.FALSE_NEGATOR),
            (profile.limits, role.LIMIT),
            (profile.degrees, role.DEGREE),
            (profile.wishes, role.WISH),
            (profile.comparers, role.COMPARES),
            (profile.joiners, role.JOINS),
            (profile.turns, role.TURNS),
            (profile.concessions, role.CONCEDES),
            (profile.determiners | profile.particles, role.GRAMMAR),
            (opinions, role.OPINION),
        ):
            roles |= {word: roles.get(word, 0) | bit for word in words}
        said = dict(zip(self.listed, valences.tolist(), strict=True))
        return Cues.of(roles, said, _REACH, _SIDES[profile.negates])


@cache
def _english_lexicon() -> dict[str, float]:
    """Hutto and Gilbert, 2014, without its emoticons and chat shorthand that are also words or codes."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    lexicon = SentimentIntensityAnalyzer().lexicon
    return {
        word: value for word, value in lexicon.items() if word.isalpha() and word.islower() and len(word) > 2
    }


def _signs() -> dict[str, float]:
    scores = {f"{score}/{top}": score / top for top in (5, 10) for score in range(top + 1)}
    sides = dict.fromkeys(_PRAISE, 1) | dict.fromkeys(_BLAME, -1) | _FACES
    sides |= {score: 1 if share > 0.5 else -1 for score, share in scores.items() if not 0.4 < share < 0.8}
    return {sign: _SIGN * side for sign, side in sides.items()}
