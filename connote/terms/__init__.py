"""What sets a domain's words apart: the three rankings, `p_common` and polarity."""

from connote.terms.query import Kind, Ranking, Terms

__all__ = ["Kind", "Ranking", "Terms"]
