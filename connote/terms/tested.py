"""The rankings of `joint`, which list a word only if it stands out from chance."""

from connote.arrays import Array
from connote.queries.terms import Kind
from connote.tables import Tables
from connote.terms.comparison import Comparison
from connote.terms.deviation import own_vocabulary
from connote.terms.figures import WordFigures
from connote.terms.findings import Findings, distances
from connote.terms.polarity import polarity_of
from connote.terms.sides import Side
from connote.terms.statistics import Shifts


def tested_findings(tables: Tables, figures: WordFigures, kind: Kind, node: int, other: int) -> Findings:
    comparison = Comparison(tables, node, other)
    here, there = comparison.here, comparison.there
    is_stored = other == tables.taxonomy[node].parent
    p_common = figures.p_common(node, here.words) if is_stored else comparison.p_common()
    polarities = _polarity(figures, here), _polarity(figures, there)
    return Findings(here, there, _shifts(comparison, kind), p_common, *polarities)


def _shifts(comparison: Comparison, kind: Kind) -> Shifts | None:
    here, there = comparison.here, comparison.there
    if kind == "deviation":
        shifts = own_vocabulary(here, there, distances(here, there))
    elif test := comparison.meaning if kind == "meaning" else comparison.leaning:
        shifts = test.shifts()
    else:
        return None
    # A number is no domain's own vocabulary, though it can change its meaning.
    hidden = comparison.is_filler if kind == "deviation" else comparison.is_grammar
    return Shifts(shifts.score, shifts.listed & ~hidden)


def _polarity(figures: WordFigures, side: Side) -> Array | None:
    whole = figures.polarity(side.node, side.words)
    if whole is None or side.without is None:
        return whole
    return polarity_of(side.positive, side.rated, side.expected, whole)
