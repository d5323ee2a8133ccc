"""Poddar's Tables 4 to 7: the terms and neighbours of a hierarchical model of amazon24."""

from collections import defaultdict
from itertools import permutations

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from benchmarks.common import print_table
from benchmarks.papers.fitting import Bags, Lab, spread
from benchmarks.papers.likelihood import fitted, held_back_reviews
from connote import Model
from connote.arrays import Array
from connote.parts import Parts
from connote.tables import Tables, Usage
from connote_trainer.evaluation.reviews import place

TERM_DOMAINS = ("Tech", "Media", "Electronics", "Musical Instruments", "Books", "Beauty", "Home & Kitchen")
NEIGHBOR_DOMAINS = {
    "sharp": ("Home", "Home & Kitchen", "Tech", "Electronics", "Media", "Grocery & Gourmet Food"),
    "bright": ("Tech", "Electronics", "Musical Instruments", "Automotive", "Beauty", "Books"),
}
PAPER = {"Level 1": 0.975, "Level 2, different parents": 0.957, "Level 2, same parent": 0.825}
_SHOWN_TERMS = 5


def _top_terms(tables: Tables, node: int, k: int) -> Array:
    return Parts(tables).rankings.top(node, "deviation", k).words


def table_4(lab: Lab) -> None:
    tables = fitted(lab, 2, None, lab.seeds[0])
    print("Poddar's Table 4: the words farthest from their parent's vector\n")
    print_table(
        ["Domain", "Terms"],
        (
            [
                tables.taxonomy[node].name,
                ", ".join(tables.words[word] for word in _top_terms(tables, node, 9)),
            ]
            for node in map(tables.taxonomy.resolve, TERM_DOMAINS)
        ),
    )


def table_5(lab: Lab) -> None:
    """Naive Bayes, trained on the test reviews, reads five words and picks one of two domains."""
    accuracies, pairs = defaultdict(list), {}
    for seed in lab.seeds:
        tables, random = fitted(lab, 2, None, seed), np.random.default_rng(seed)
        usage, evidence, kinds = Usage.read(tables.arrays), _evidence(tables), _pairs(tables)
        nodes = range(1, len(tables.taxonomy))
        # Each row is one set of terms. The control needs many, or a lucky draw would decide it.
        choices = {
            "top": {node: _top_terms(tables, node, _SHOWN_TERMS)[None] for node in nodes},
            "random": {
                node: random.choice(usage.word[usage.span(node)], (200, _SHOWN_TERMS)) for node in nodes
            },
        }
        for kind, members in kinds.items():
            pairs[kind] = len(members)
            for choice, words in choices.items():
                leads = [(evidence[own] - evidence[other])[words[own]].sum(axis=1) for own, other in members]
                accuracies[kind, choice].append(np.mean(np.array(leads) > 0))
    print("Poddar's Table 5: telling two domains apart from five terms\n")
    print_table(
        ["Domains", "Ordered pairs", "Top terms", "Random words of the domain", "Paper, people"],
        (
            [kind, pairs[kind], spread(accuracies[kind, "top"]), spread(accuracies[kind, "random"]), paper]
            for kind, paper in PAPER.items()
        ),
    )


def _evidence(tables: Tables) -> dict[int, Array]:
    """For each node, the log-probability of each word."""
    reviews = held_back_reviews()
    counts, lineages = Bags(tables, reviews.texts).counts, tables.taxonomy.lineages
    levels = np.array([lineages[node] for node in place(reviews, tables.taxonomy)[0]]).T
    judges = [MultinomialNB(alpha=0.1).fit(counts, level) for level in levels]
    return {
        node: row
        for judge in judges
        for node, row in zip(judge.classes_, judge.feature_log_prob_, strict=True)
    }


def _pairs(tables: Tables) -> dict[str, list[tuple[int, int]]]:
    kinds, lineages = defaultdict(list), tables.taxonomy.lineages
    top, cousins, siblings = PAPER
    for one, other in permutations(lineages[1:], 2):
        if len(one) == len(other):
            kinds[top if len(one) == 1 else siblings if one[0] == other[0] else cousins].append(
                (one[-1], other[-1])
            )
    return kinds


def tables_6_and_7(lab: Lab) -> None:
    model = Model.of(fitted(lab, 2, None, lab.seeds[0]), "amazon24")
    for number, (word, domains) in enumerate(NEIGHBOR_DOMAINS.items(), 6):
        replies = [model.neighbors(word, domain, 5, metric="euclidean") for domain in domains]
        print(f"Poddar's Table {number}: the Euclidean neighbours of {word!r}\n")
        print_table(
            ["Domain", "Neighbours"],
            ([reply["domain"], ", ".join(each["word"] for each in reply["results"])] for reply in replies),
        )
