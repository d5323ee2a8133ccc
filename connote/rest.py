"""A term's neighbours in the rest of a domain, once one of the domains below it is left out."""

from collections.abc import Sequence

import numpy as np

from connote.arrays import Array
from connote.index import MIN_USES, DomainIndex
from connote.methods import vectors_of
from connote.ranking import Ranking
from connote.tables import Tables, Usage, unit_length

_SHORTLIST = 60


def neighbors_without(
    tables: Tables, index: DomainIndex, node: int, left_out: int, terms: Sequence[int], k: int
) -> list[list[str]]:
    """`index` is the node's. A term that only the left-out domain uses has no neighbours in the rest."""
    usage, ranking, ids = Usage.read(tables.arrays), Ranking(tables), np.array(terms, np.int32)
    applied = [ranking.applied((term,), "relevance") for term in terms]
    sums = _sums_without(tables, usage, node, left_out, ids)
    scores, rows = index.search(unit_length(sums), applied, _SHORTLIST)
    lists = []
    for term, total, score, row, many in zip(terms, sums, scores, rows, applied, strict=True):
        near = index.words[row]
        everywhere = usage.counts(node, near)
        elsewhere = everywhere - usage.counts(left_out, near)
        change = ranking.handicaps(near, elsewhere) - ranking.handicaps(near, everywhere)
        order = np.argsort(change[:, :many].sum(axis=1) - score, kind="stable")
        allowed = total.any() & (near != term) & (elsewhere >= np.minimum(MIN_USES, everywhere))
        lists.append([tables.words[word] for word in near[order[allowed[order]][:k]].tolist()])
    return lists


def _sums_without(tables: Tables, usage: Usage, node: int, left_out: int, terms: Array) -> Array:
    """Each term's vector, summed over its uses. A branch's vector stands for all the uses below it."""
    tree, vectors = tables.taxonomy, vectors_of(tables)
    path = [0, *tree.lineages[left_out]]
    path = path[path.index(node) :]
    below: dict[int | None, list[int]] = {}
    for child, domain in enumerate(tree.domains):
        below.setdefault(domain.parent, []).append(child)

    sums = np.zeros_like(vectors.at(node, terms))
    for above in path[:-1]:
        own = usage.counts(above, terms)
        for child in below[above]:
            uses = usage.counts(child, terms)
            own = own - uses
            if child not in path and uses.any():
                sums += uses[:, None] * vectors.at(child, terms)
        sums += own[:, None] * vectors.at(above, terms)
    return sums
