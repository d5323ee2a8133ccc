"""The arrays that the analysis adds to a model."""

from dataclasses import dataclass

from connote.arrays import Array, WordsByNode


@dataclass(frozen=True)
class Commonality(WordsByNode):
    prefix = "commonality"
    p_common: Array


@dataclass(frozen=True)
class Snippets(WordsByNode):
    """Entry `e` is one snippet, `text[bounds[e]:bounds[e + 1]]` in UTF-8. A word may have several."""

    prefix = "snippets"
    bounds: Array
    text: Array
