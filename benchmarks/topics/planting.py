"""Adds complaints with known counts to real reviews. The sentences are model-written."""

from typing import NamedTuple

import numpy as np
import pandas as pd

FIRST_DAY, LAST_QUARTER, END = map(np.datetime64, ("2023-01-01", "2024-10-01", "2025-01-01"))


class Fault(NamedTuple):
    domain: str
    things: tuple[str, ...]
    """Nouns that the domain's own reviews seldom use."""


LASTING = (
    Fault("Care > Beauty", ("hinge", "hinges")),
    Fault("Home > Automotive", ("zipper", "zippers")),
    Fault("Tech > Office Products", ("gasket", "gaskets")),
    Fault("Play > Video Games", ("buckle", "buckles")),
)
NEW = (
    Fault("Care > Baby", ("thermostat", "thermostats")),
    Fault("Home > Tools & Home Improvement", ("lanyard", "lanyards")),
    Fault("Tech > Electronics", ("valve", "valves")),
    Fault("Play > Toys & Games", ("nozzle", "nozzles")),
)

_SENTENCES = (
    "The {} broke after two days.",
    "Sadly the {} cracked within a week.",
    "The {} fell apart the first time I used it.",
    "I am unhappy with the flimsy {}.",
    "The {} stopped working.",
    "One complaint: the {} came loose and would not stay in place.",
    "Terrible {}, already falling to pieces.",
    "My {} snapped almost at once.",
    "The {} didn't last a month.",
    "I had to send one back because the {} arrived damaged.",
    "Cheap {} that wore out quickly.",
    "The {} keeps jamming.",
)


def planted(reviews: pd.DataFrame, random: np.random.Generator) -> tuple[pd.DataFrame, dict[Fault, int]]:
    """Give every review a date at random, and add each fault to reviews of either label."""
    dates = FIRST_DAY + random.integers((END - FIRST_DAY).astype(int), size=len(reviews))
    texts, counts = reviews["text"].tolist(), {}
    for faults, eligible, share in ((LASTING, True, 0.03), (NEW, dates >= LAST_QUARTER, 0.08)):
        for fault in faults:
            rows = np.flatnonzero((reviews["category"] == fault.domain) & eligible)
            counts[fault] = round(share * len(rows))
            for row in random.choice(rows, counts[fault], replace=False):
                texts[row] += " " + random.choice(_SENTENCES).format(
                    random.choice(fault.things, p=(0.7, 0.3))
                )
    return reviews.assign(text=texts, date=dates.astype(str)), counts
