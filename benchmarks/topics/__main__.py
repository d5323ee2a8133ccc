"""Topics and `polarity`, beside log-odds n-grams: `python -m benchmarks.topics [PART...]`."""

import argparse
import gzip
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.stats import norm, spearmanr

import connote
from benchmarks.common import AMAZON_TRAIN, SHARED, print_table, timed
from benchmarks.topics.log_odds import LogOdds
from benchmarks.topics.planting import LAST_QUARTER, LASTING, NEW, Fault, planted
from connote import Model
from connote.arrays import Array
from connote_trainer.analysis import evidence
from connote_trainer.methods import JointTraining

Row = tuple[str, Any, Any]
"""A figure's name, ours, and the peer's."""


def names(model: Model, domain: str | None, kind: Any, k: int) -> list[str]:
    return [topic["topic"] for topic in model.topics(domain, kind, k)["results"]]


def has(ranked: list[str], fault: Fault) -> bool:
    return any(word in fault.things for text in ranked for word in text.split())


def shared_part(one: list[set[str]], other: list[set[str]]) -> float:
    """The share of both lists' entries that have a word in common with one of the other's."""
    found = sum(any(a & b for b in there) for here, there in ((one, other), (other, one)) for a in here)
    return found / max(len(one) + len(other), 1)


class Trials:
    def __init__(self, seed: int, threads: int | None) -> None:
        self.seed, self.threads = seed, threads
        self.reviews = pd.read_parquet(AMAZON_TRAIN)
        self.domains = sorted(self.reviews["category"].unique())

    def train(self, reviews: pd.DataFrame, **options: Any) -> Model:
        return connote.train(reviews, progress=False, seed=self.seed, threads=self.threads, **options)

    @cached_property
    def amazon(self) -> Model:
        return self.train(self.reviews)

    def planted(self) -> Iterator[Row]:
        reviews, counts = planted(self.reviews, np.random.default_rng(self.seed))
        model, found, errors, risen, false = self.train(reviews), [], [], [], []
        for domain in self.domains:
            own = reviews[reviews["category"] == domain]
            peer, recent = LogOdds(own["text"]), (own["date"] >= str(LAST_QUARTER)).to_numpy()
            unkind = (own["label"] == "negative").to_numpy()
            # The peer's list is cut where chance would give one n-gram in twenty lists.
            rising = (
                names(model, domain, "rising", 20),
                peer.top(recent, ~recent, 20, norm.isf(0.05 / len(peer.ngrams))),
            )
            for fault in (fault for fault in LASTING if fault.domain == domain):
                listed = model.topics(domain, "complaints")["results"]
                count = sum(topic["complaints"] or 0 for topic in listed if has([topic["topic"]], fault))
                found.append((count > 0, has(peer.top(unkind, ~unkind, 20), fault)))
                errors.append(count / counts[fault] - 1)
            if new := [fault for fault in NEW if fault.domain == domain]:
                risen.append([has(ranked[:3], new[0]) for ranked in rising])
            else:
                false.append(list(map(len, rising)))
        yield f"Planted in 3%: in the top 20 complaints, of {len(found)}", *np.sum(found, axis=0)
        yield "The error in their counts", ", ".join(f"{error:+.0%}" for error in errors), "no count"
        yield (
            f"Planted in 8% of the last quarter: in the top 3 rising, of {len(risen)}",
            *np.sum(risen, axis=0),
        )
        yield (
            f"Most listed as rising in any of {len(false)} domains with random dates",
            *np.max(false, axis=0),
        )

    def laptops(self) -> Iterator[Row]:
        marks = pd.read_parquet(SHARED / "data/opinions/targets.parquet").query("source == 'laptops'")
        marks["target"], sentences = marks["target"].str.lower(), marks[["text"]].drop_duplicates()
        targets = {target for target, count in marks["target"].value_counts().items() if count >= 3}
        topics = self.train(sentences, start_from=self.amazon).topics()["results"]
        peer = LogOdds([*sentences["text"], *self.reviews["text"].sample(5_000, random_state=self.seed)])
        is_laptop = np.arange(peer.uses.shape[1]) < len(sentences)
        lists = [topic["topic"] for topic in topics], peer.top(is_laptop, ~is_laptop, 20)
        yield "Of the top 20 laptop topics, marked three times", *(len(targets & set(each)) for each in lists)
        shares = [
            (
                topic["complaints"] / topic["reviews"],
                (marks[marks["target"].isin(topic["words"])]["label"] == "negative").mean(),
            )
            for topic in topics
            if topic["topic"] in targets
        ]
        yield (
            "Rank correlation of their complaint shares with the labels",
            spearmanr(shares).statistic,
            "no shares",
        )

    def halves(self) -> Iterator[Row]:
        first = np.random.default_rng(self.seed).random(len(self.reviews)) < 0.5
        halves = [self.reviews[side] for side in (first, ~first)]
        models, overlaps = list(map(self.train, halves)), []
        for domain in self.domains:
            lists = []
            for model, half in zip(models, halves, strict=True):
                own = half[half["category"] == domain]
                peer, unkind = LogOdds(own["text"]), (own["label"] == "negative").to_numpy()
                ours = (model.topics(domain, kind)["results"] for kind in ("discussed", "complaints"))
                theirs = peer.commonest(unkind | True, 20), peer.top(unkind, ~unkind, 20)
                lists.append(
                    [[set(topic["words"]) for topic in each] for each in ours]
                    + [[{text} for text in each] for each in theirs]
                )
            overlaps.append([*map(shared_part, *lists), len(lists[0][1])])
        discussed, complaints, peer_discussed, peer_complaints, length = np.mean(overlaps, axis=0)
        yield "Top 20 topics shared by halves of a domain", discussed, peer_discussed
        yield "Top 20 complaints shared", complaints, peer_complaints
        yield "Complaints listed in a half", length, 20
        yield from self._polarity(halves, models)

    def _polarity(self, halves: list[pd.DataFrame], models: list[Model]) -> Iterator[Row]:
        """The other half is asked by its reviews' labels alone, so that our own scorer is not the judge."""
        peers, agreed = (
            [LogOdds(half["text"], ngram_range=(1, 1), stop_words=None) for half in halves],
            ([], []),
        )
        tree = models[0].tables.taxonomy
        for domain in tree.domains[1:]:
            parent = " > ".join(domain.path[:-1])
            shifts = [
                _shifts(peer, half, domain.name, parent) for peer, half in zip(peers, halves, strict=True)
            ]
            for model, own, other in zip(models, shifts, shifts[::-1], strict=True):
                terms = model.terms(domain.name, "polarity", 10, evidence=0)["results"]
                ours = [(term["word"], 1 if term["direction"] == "more positive" else -1) for term in terms]
                theirs = [(word, np.sign(own[word])) for word in own.abs().nlargest(10).index]
                for tally, words in zip(agreed, (ours, theirs), strict=True):
                    tally += [sign * other.get(word, 0) > norm.isf(0.05) for word, sign in words]
        yield "Top 10 polarity words that lean alike in the other half, p < 0.05", *map(np.mean, agreed)
        yield "Polarity words listed in a half", *(len(tally) / (2 * len(tree) - 2) for tally in agreed)

    def cost(self) -> Iterator[Row]:
        spent = {}

        def clocked(step: Callable[..., Any]) -> Callable[..., Any]:
            def run(*arguments: Any, **options: Any) -> Any:
                start, result = time.process_time(), step(*arguments, **options)
                spent[step.__name__] = time.process_time() - start
                return result

            return run

        dated = planted(self.reviews, np.random.default_rng(self.seed))[0]
        self.train(dated.sample(2_000), keep_text=True)  # Compiles the kernels.
        with (
            patch.object(JointTraining, "stages", tuple(map(clocked, JointTraining.stages))),
            patch.object(evidence, "count_votes", clocked(evidence.count_votes)),
        ):
            model = clocked(self.train)(dated, keep_text=True)
        rest = spent["train"] - spent["find_topics"] - spent["count_votes"] - spent["collect_examples"]
        yield "CPU seconds for the rest of training", rest, ""
        yield "CPU time that topics add, as a share of that", spent["find_topics"] / rest, ""
        yield "The same for polarity", spent["count_votes"] / rest, ""
        yield "The same for --keep-text", spent["collect_examples"] / rest, ""

        def size(*groups: str) -> int:
            return sum(array.nbytes for name, array in model.tables.arrays.items() if name.startswith(groups))

        packed = len(gzip.compress("\n".join(dated["text"]).encode(), 6))
        yield (
            "MB of topics and trends",
            size("topics", "grouping", "trends", "volumes", "reasons", "roles") / 1e6,
            "",
        )
        yield (
            "Size of --keep-text over that of the gzipped text",
            size("records", "postings", "shelf") / packed,
            "",
        )
        model.warm()
        domains = [None, *self.domains]
        queries = {
            "topics": [
                lambda each=each, kind=kind: model.topics(each, kind)
                for each in domains
                for kind in ("discussed", "rising")
            ],
            "examples": [
                lambda each=each, word=word: model.examples(word, each, "negative")
                for each in domains
                for word in ("good", *names(model, each, "complaints", 3))
            ],
        }
        for name, calls in queries.items():
            times = [1e3 * timed(call)[1] for call in calls]
            yield (
                f"ms for {name}: median, 99th centile",
                "{:.1f}, {:.1f}".format(*np.percentile(times, [50, 99])),
                "",
            )


def _shifts(peer: LogOdds, reviews: pd.DataFrame, domain: str, parent: str) -> pd.Series:
    """By how many standard deviations each word is kinder in the domain than in the parent's rest."""

    def lean(side: Array) -> tuple[Array, Array]:
        kind = (reviews["label"] == "positive").to_numpy()
        counts = np.array([peer.uses @ (side & each).astype(float) for each in (kind, ~kind)]) + 0.5
        usual = counts.sum(axis=1)
        return np.log(counts[0] / counts[1] * usual[1] / usual[0]), (1 / counts).sum(axis=0)

    here, around = (reviews["category"].str.startswith(name).to_numpy() for name in (domain, parent))
    (ours, noise), (theirs, more_noise) = lean(here), lean(around & ~here)
    return pd.Series((ours - theirs) / np.sqrt(noise + more_noise), peer.ngrams)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["planted", "laptops", "halves", "cost"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    trials = Trials(options.seed, options.threads)
    for part in options.parts:
        print_table([part, "Connote", "Log-odds n-grams"], list(getattr(trials, part)()))


if __name__ == "__main__":
    main()
