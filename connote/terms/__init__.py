"""What sets a domain's words apart: the three rankings, `p_common` and polarity."""

from connote.terms.figures import WordFigures
from connote.terms.rankings import Ranking, Rankings

__all__ = ["Ranking", "Rankings", "WordFigures"]
