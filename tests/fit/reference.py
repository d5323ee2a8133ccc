"""The steps as plain float64 torch: each objective is written out, and autograd finds its gradient.

`benchmarks.training.gpu` uses this too, so it imports only what a bare GPU box has.
"""

import numpy as np
import torch
from torch.nn.functional import logsigmoid

from connote_trainer.fit.plan import BLOCK
from connote_trainer.fit.state import Batch, Layout, Rates, Weights, aligned_rows

# Step, dim, window, negatives, negative groups: the defaults, then odd shapes.
CASES = [
    ("tree", 100, 5, 10, 1),
    ("tree", 7, 1, 1, 1),
    ("tree", 33, 11, 17, 1),
    ("dse", 200, 3, 5, 4),
    ("dse", 5, 1, 1, 4),
    ("dse", 40, 9, 7, 2),
    ("dse", 40, 2, 32, 4),
]


def positions(batch, block, window):
    first, begin, end = batch.blocks[block, :3]
    for at in range(first, min(first + BLOCK, end)):
        around = [
            batch.words[j] for j in range(max(begin, at - window), min(end, at + window + 1)) if j != at
        ]
        yield at - first, batch.words[at], around


def label_term(score, label, rates):
    return float(rates.sentiment_weight) * logsigmoid(score if label else -score) if label >= 0 else 0 * score


def tree_objective(weights, layout, batch, block, rates):
    node, label = batch.blocks[block, 3:]

    def vector(word):
        offsets = [layout.slots[word, level] for level in layout.lineages[node] if level >= 0]
        return weights.vectors[[word, *(row for row in offsets if row >= 0)]].sum(0)

    total = 0
    for _, word, around in positions(batch, block, rates.window):
        h = weights.contexts[around].sum(0) / (2 * rates.window)
        total += logsigmoid(vector(word) @ h)
        total += sum(logsigmoid(-vector(other) @ h) for other in batch.negatives[block, 0] if other != word)
        total += label_term(vector(word) @ weights.direction[0] + layout.label_bias[node], label, rates)
    return total


def dse_objective(weights, layout, batch, block, rates):
    """Shi et al.: the posterior of Eq. 11, with Eq. 15 for the contexts, and then Q of Eq. 14."""
    node, label = batch.blocks[block, 3:]
    total = 0
    for place, word, around in positions(batch, block, rates.window):
        negatives = batch.negatives[block, place * batch.negatives.shape[1] // BLOCK].tolist()
        own = layout.slots[word, node]
        fits = torch.stack(
            [
                logsigmoid(weights.contexts[around] @ u).sum()
                + len(around) * logsigmoid(-weights.contexts[negatives] @ u).sum()
                + label_term(u @ weights.direction[0], label, rates)
                for u in weights.vectors[[word, own]]
            ]
        )
        if own < 0:
            total += fits[0]
            continue
        prior = torch.stack([weights.p_common[word], 1 - weights.p_common[word]])
        posterior = (prior.log() + fits).softmax(0).detach()
        weights.posteriors[word] += torch.tensor([posterior[0], 1])
        total += posterior @ fits
    return total


def reference_step(step, weights, layout, batch, rates):
    weights = Weights(*(torch.tensor(table, dtype=torch.float64) for table in weights))
    learned = [table.requires_grad_() for table in weights[:3]]
    row_rates = torch.full((len(weights.vectors), 1), float(rates.offset_rate))
    row_rates[: len(weights.contexts)] = float(rates.rate)
    context_rate = float(rates.rate) * (2 * rates.window if step == "tree" else 1)
    objective = tree_objective if step == "tree" else dse_objective
    for block in range(len(batch.blocks)):
        gradients = torch.autograd.grad(objective(weights, layout, batch, block, rates), learned)
        with torch.no_grad():
            for table, rate, gradient in zip(
                learned, (row_rates, context_rate, float(rates.direction_rate)), gradients, strict=True
            ):
                table += rate * gradient
    return Weights(*(table.detach().numpy() for table in weights))


def random_case(dim, window, negatives, groups, seed=0):
    """Few words, so that they repeat within a block. Reviews of awkward lengths, at every depth."""
    random, words = np.random.default_rng(seed), 23
    lineages = np.array([[-1, -1, -1], [1, -1, -1], [1, 2, -1], [1, 2, 3], [4, -1, -1]], np.int32)
    has_row = random.random((words, len(lineages))) < [0, 0.7, 0.7, 0.7, 0.7]
    slots = np.where(has_row, words - 1 + has_row.cumsum().reshape(has_row.shape), -1).astype(np.int32)
    layout = Layout(
        slots, lineages, random.normal(size=5).astype(np.float32), np.ones(words), np.arange(words)
    )

    tables = [aligned_rows(rows, dim) for rows in (slots.max() + 1, words, 1)]
    for table in tables:
        table[:, :dim] = random.normal(size=(len(table), dim)) * 0.6 / dim**0.25
    weights = Weights(*tables, random.uniform(0.1, 0.9, words).astype(np.float32), np.zeros((words, 2)))

    bounds = np.cumsum([0, 1, 2, 16, 37, 5])
    reviews = zip(bounds[:-1], bounds[1:], [1, 0, 2, 3, 4], [1, 0, -1, 1, 0], strict=True)
    blocks = [(first, *review) for review in reviews for first in range(review[0], review[1], BLOCK)]
    draws = random.integers(words, size=(len(blocks), groups, negatives), dtype=np.int32)
    batch = Batch(random.integers(words, size=bounds[-1], dtype=np.int32), np.array(blocks, np.int32), draws)
    return weights, layout, batch, Rates(*np.float32([0.01, 0.005, 0.002, 0.7]), window)


def run_on_cpu(step, weights, layout, batch, rates):
    from connote_trainer.cpu.device import STEPS
    from connote_trainer.cpu.workspace import Workspace

    workspace, whole = Workspace(weights, hot_words=9), np.ones(9, np.float32)
    STEPS[step](workspace, layout, batch, rates)
    workspace.merge(whole, whole)
    return weights._replace(posteriors=workspace.posteriors)


def run_in_triton(step, weights, layout, batch, rates):
    """One program takes the blocks in order, as the reference does."""
    from connote_trainer.gpu.device import STEPS

    where = "cuda" if torch.cuda.is_available() else "cpu"
    weights, layout, batch = (
        type(group)(*(torch.tensor(each, device=where) for each in group))
        for group in (weights, layout, batch)
    )
    STEPS[step](weights, layout, batch, rates, torch.ones(len(weights.contexts), device=where), 1)
    return Weights(*(table.cpu().numpy() for table in weights))


def step_error(run, step, *shape, seed=0):
    """The largest error of any table's change, relative to that change."""
    before, *inputs = random_case(*shape, seed)
    expected = reference_step(step, before, *inputs)
    found = run(step, *random_case(*shape, seed))
    errors = [
        np.linalg.norm(got - right) / max(np.linalg.norm(right - start), 1e-9)
        for start, right, got in zip(before, expected, found, strict=True)
    ]
    return float(np.max(errors))
