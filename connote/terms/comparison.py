"""One domain against another in a `joint` model. Training and queries both work from here."""

import re
from functools import cached_property
from itertools import islice

import numpy as np

from connote.arrays import Array
from connote.tables import Filler, Tables
from connote.terms.deviation import p_exclusive
from connote.terms.meaning import Meaning
from connote.terms.polarity import Leaning
from connote.terms.sides import sides
from connote.terms.statistics import logit, sigmoid
from connote.terms.stored import Evidence

_ASSUMED_SHIFTED = 0.05
"""The share of words taken to be shifted when the sides have too little in common to estimate it."""

_GRAMMAR = frozenset(
    re.findall(
        r"\S+",
        """a an the this that these those my your his her its our their i me you he she it we they them
        and or but if so as than not no of in on at to for from by with into through about
        am is are was were be been has have had do does did""",
    )
)
"""The filler of a model of format 1, which lists none."""
_GRAMMAR_RANK, _COMMONEST = 1_000, 150


class Comparison:
    def __init__(self, tables: Tables, node: int, other: int) -> None:
        evidence = Evidence.read(tables.arrays)
        self.words = evidence.word[evidence.span(node)]
        self.here, self.there = sides(tables, node, other, self.words)

    @cached_property
    def is_filler(self) -> Array:
        if Filler.is_in(arrays := self.here.tables.arrays):
            return Filler.read(arrays).mask[self.words]
        commonest = islice(self.here.tables.words, _GRAMMAR_RANK)
        return np.isin(self.words, [place for place, word in enumerate(commonest) if word in _GRAMMAR])

    @cached_property
    def is_grammar(self) -> Array:
        """The commonest filler takes its company and sentiment from the topic, so it counts as common."""
        if Filler.is_in(self.here.tables.arrays):
            return self.is_filler & (self.words < _COMMONEST)
        return self.is_filler

    @cached_property
    def meaning(self) -> Meaning | None:
        return Meaning.between(self.here, self.there)

    @cached_property
    def leaning(self) -> Leaning | None:
        return Leaning.between(self.here, self.there)

    @property
    def p_common_unseen(self) -> float:
        """`p_common` of a word about which nothing is known."""
        return 1 - (self.meaning.shifted_share if self.meaning else _ASSUMED_SHIFTED)

    def p_common(self) -> Array:
        # A word that the other side hardly uses starts out as the domain's own. Contexts can overrule that.
        odds = logit(self.p_common_unseen * (1 - 0.98 * p_exclusive(self.here, self.there)))
        p_common = sigmoid(odds + self.meaning.evidence_for_common() if self.meaning else odds)
        if self.leaning:
            p_common *= self.leaning.p_common()
        return np.where(self.is_grammar, 1, p_common).astype(np.float32)
