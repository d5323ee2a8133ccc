"""What each torchrun process of `test_ranks.py` checks: `python -m tests.team.member FILE`."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from threadpoolctl import threadpool_limits
from torch import distributed

from connote_trainer.analysis.company import topicality
from connote_trainer.analysis.stage import Work
from connote_trainer.corpus.build import build_corpus
from connote_trainer.corpus.people import People
from connote_trainer.fit.loop import Run, fit
from connote_trainer.methods import JointTraining, choose_plan, fitted_tables
from connote_trainer.pipeline import learn
from connote_trainer.recipe import Recipe
from connote_trainer.scratch import opened_reviews
from connote_trainer.sentiment import add_scorer
from connote_trainer.settings import FitSettings
from connote_trainer.team import Team
from connote_trainer.team.distributed import joined
from tests.refusals import refused


def each_piece_is_done_once(ranks):
    for pieces in 0, 1, 100:
        done = []
        results = list(
            Team(2, ranks).map(lambda piece, done=done: done.append(piece) or -piece, range(pieces))
        )
        assert results == [-piece for piece in range(pieces)]
        assert sorted(done) == list(range(ranks.rank, pieces, ranks.size))


def a_merge_sends_only_changed_rows(ranks):
    table = np.ones((1000, 100), np.float32)
    replica = ranks.replica(table)
    table[ranks.rank] += 1  # Nobody else's change.
    table[10, ranks.rank] += 1  # Unrelated changes.
    table[20] += 1  # The same change.
    with mock.patch.object(distributed, "all_reduce", wraps=distributed.all_reduce) as sending:
        replica.merge()
    expected = np.ones_like(table)
    expected[: ranks.size] = expected[10, : ranks.size] = 2
    expected[20] = 2.5
    np.testing.assert_allclose(table, expected, rtol=1e-6)
    assert sum(call.args[0].numel() for call in sending.call_args_list) == 1000 + 100 * (ranks.size + 2)


def people_are_counted_once_across_processes(ranks):
    random = np.random.default_rng(0)
    things, authors = random.integers(300, size=900), random.integers(5, size=900).astype(np.uint64)
    alone, together, own = People(300), People(300), slice(ranks.rank, None, ranks.size)
    alone.add(things, np.arange(901), authors)
    together.add(things[own], np.arange(901), authors[own])
    together.join(ranks)
    assert set(alone.counts) == {0, 1, 2, 3}
    np.testing.assert_equal(together.counts, alone.counts)


def other_reviews_are_refused(ranks):
    reviews = [{"text": f"Much the same review, number {number}."} for number in range(50)]
    reviews[7]["text"] += str(ranks.rank)
    with refused("differ in reviews"):
        learn(reviews, Recipe(), Run(ranks=ranks))


def a_team_makes_what_one_thread_makes(ranks, file, folder):
    recipe, team = Recipe(fit=FitSettings(epochs=3), examples=True), Team(2, ranks)
    with opened_reviews(file, recipe.reading) as reviews:
        corpus = build_corpus(reviews, recipe.corpus, folder / "alone")
        build_corpus(reviews, recipe.corpus, folder / "together", team=team)
        for path in (folder / "alone").iterdir():
            assert path.read_bytes() == (folder / "together" / path.name).read_bytes(), path.name

        sums_over_shared_reviews_differ_only_by_rounding(corpus, team)
        plan = choose_plan(recipe.fit, corpus.fitted_tokens)
        weights = fit(corpus, plan, Run())
        tables = replace(fitted_tables(corpus, plan, weights), settings={**plan.as_json(), "language": "en"})
        assert_same(tables, fitted_tables(corpus, plan, weights, team))
        for stage in JointTraining.stages:
            work = Work(corpus, tables, plan, recipe, reviews=reviews)
            tables = stage(work)
            if stage is not add_scorer:  # Like the fit, it takes steps in no fixed order.
                assert_same(tables, stage(replace(work, threads=team.threads, ranks=ranks)))


def sums_over_shared_reviews_differ_only_by_rounding(corpus, team):
    vectors = np.random.default_rng(0).normal(size=(len(corpus.words), 20)).astype(np.float32)
    alone = topicality(corpus, vectors, Team())
    with mock.patch("connote_trainer.analysis.company._REVIEWS_AT_ONCE", 100):
        np.testing.assert_allclose(topicality(corpus, vectors, team), alone, atol=1e-4)


def assert_same(one, other):
    np.testing.assert_equal(dict(one.arrays), dict(other.arrays))
    assert one.metrics == other.metrics


if __name__ == "__main__":
    with joined("cpu", 0) as ranks, tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        each_piece_is_done_once(ranks)
        a_merge_sends_only_changed_rows(ranks)
        people_are_counted_once_across_processes(ranks)
        other_reviews_are_refused(ranks)
        a_team_makes_what_one_thread_makes(ranks, sys.argv[1], Path(folder))
