"""A model's domains, and what it can answer about them."""

import math

from connote.examples.stored import stored_text
from connote.queries.domains import DomainSummary, Overview
from connote.tables import Standing, Tables
from connote.topics.stored import TopicCounts, Volumes


def overview_of(tables: Tables) -> Overview:
    tree, arrays = tables.taxonomy, tables.arrays
    means, scale = [[math.nan] * 2] * len(tree), [math.nan]
    if Standing.is_in(arrays):
        standing = Standing.read(arrays)
        means, scale = standing.means.round(4).tolist(), standing.scale.tolist()
    domains = [
        DomainSummary(
            id=domain.id,
            path=domain.name,
            parent=None if domain.parent is None else tree[domain.parent].id,
            reviews=domain.reviews,
            positive_share=None if math.isnan(share) else share,
            mean_rating=None if math.isnan(rating) else rating,
        )
        for domain, (share, rating) in zip(tree.domains, means, strict=True)
    ]
    has_topics = TopicCounts.is_in(arrays)
    has_dates = has_topics and len(Volumes.read(arrays).month) > 0
    return {
        "scale": None if math.isnan(scale[0]) else scale,
        "has": {"topics": has_topics, "dates": has_dates, "examples": stored_text(arrays)},
        "domains": domains,
    }
