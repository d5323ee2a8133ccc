"""Reads review files as people have them. Names load on first use, so that `--help` stays quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from connote_trainer.reading.options import ReadOptions

if TYPE_CHECKING:
    from connote_trainer.reading.report import Report
    from connote_trainer.reading.reviews import Reviews, read_reviews
    from connote_trainer.reading.verbatim import VerbatimRows, read_verbatim

__all__ = ["ReadOptions", "Report", "Reviews", "VerbatimRows", "read_reviews", "read_verbatim"]

_MODULES = {
    "Report": "report",
    "Reviews": "reviews",
    "read_reviews": "reviews",
    "VerbatimRows": "verbatim",
    "read_verbatim": "verbatim",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
