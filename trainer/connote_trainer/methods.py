"""How each method is trained: its plan, its served vectors, and the stages that follow its fit."""

import math
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import ClassVar

from connote.arrays import Array
from connote.methods import Dse, Hierarchical, Joint
from connote.tables import Predictor, Tables
from connote_trainer.analysis.blend import blended_root
from connote_trainer.analysis.domains import measure_standing
from connote_trainer.analysis.embeddings import as_tables, centred_root, finish_vectors, fitted_root
from connote_trainer.analysis.examples import collect_examples
from connote_trainer.analysis.likelihood import measure_likelihood
from connote_trainer.analysis.stage import Stage
from connote_trainer.analysis.terms import project_polarity, weigh_evidence
from connote_trainer.corpus import Corpus
from connote_trainer.fit.plan import FitPlan
from connote_trainer.fit.state import Weights
from connote_trainer.pretrained.stage import blend_pretrained
from connote_trainer.prior.polarity import follow_polarity
from connote_trainer.prior.stages import carry_domains, follow_base, follow_text_weights
from connote_trainer.sentiment import add_scorer
from connote_trainer.settings import CorpusSettings, FitSettings
from connote_trainer.team import Team
from connote_trainer.topics.stage import find_topics


class Training:
    plan: ClassVar[FitPlan]
    """The defaults. Its name is that of the `connote.methods.Method` that answers for the model."""
    served_root: Callable[[Corpus, Predictor, Team], Array]
    stages: ClassVar[tuple[Stage, ...]]

    @staticmethod
    def corpus_settings(given: CorpusSettings) -> CorpusSettings:
        """The papers know only single words."""
        return replace(given, phrases=False)


class JointTraining(Training):
    plan = FitPlan(
        name=Joint.name,
        step="tree",
        dim=100,
        window=2,
        negatives=10,
        subsample=3e-4,
        spared_uses=30,  # With more, a small corpus has "the" and "is" among every word's neighbours.
        learning_rate=0.05,
        sigma=0.5,
        sentiment_weight=1.0,
        negative_groups=1,
        min_uses=10,
        offset_pace=0.3,
        direction_pace=0.0,
        discounts_kind_domains=True,
    )
    served_root = staticmethod(blended_root)
    stages = (
        blend_pretrained,
        follow_base,
        carry_domains,
        finish_vectors,
        follow_text_weights,
        measure_likelihood,
        measure_standing,
        add_scorer,
        find_topics,
        weigh_evidence,
        follow_polarity,
        collect_examples,
    )

    @staticmethod
    def corpus_settings(given: CorpusSettings) -> CorpusSettings:
        return given


class DseTraining(Training):
    plan = FitPlan(
        name=Dse.name,
        step="dse",
        dim=200,
        window=3,
        negatives=5,
        subsample=1e-3,
        spared_uses=300,
        learning_rate=0.0125,
        sigma=math.inf,
        sentiment_weight=1.0,
        negative_groups=4,
        min_uses=1,
        offset_pace=1.0,
        direction_pace=0.005,
    )
    served_root = staticmethod(fitted_root)
    stages = (
        carry_domains,
        measure_likelihood,
        measure_standing,
        project_polarity,
        follow_polarity,
        add_scorer,
        collect_examples,
    )

    @staticmethod
    def corpus_settings(given: CorpusSettings) -> CorpusSettings:
        """Its domains are the top-level categories."""
        return replace(given, max_depth=0 if given.max_depth == 0 else 1, phrases=False)


class HierarchicalTraining(Training):
    plan = FitPlan(
        name=Hierarchical.name,
        step="tree",
        dim=100,
        window=4,
        negatives=10,
        subsample=1e-4,
        spared_uses=300,
        learning_rate=0.025,
        sigma=0.2,
        sentiment_weight=0.0,
        negative_groups=1,
        min_uses=5,
        offset_pace=0.3,
        direction_pace=0.0,
    )
    served_root = staticmethod(centred_root)
    stages = (carry_domains, measure_likelihood, measure_standing, collect_examples)


TRAININGS: dict[str, type[Training]] = {
    training.plan.name: training for training in (JointTraining, DseTraining, HierarchicalTraining)
}


def default_epochs(tokens: int) -> int:
    """A small corpus needs many passes to settle, and a huge one few."""
    return min(60, max(3, round(10 * (1e7 / max(tokens, 1)) ** 0.35)))


def choose_plan(settings: FitSettings, tokens: int) -> FitPlan:
    """Fill in what the settings leave open."""
    given = {name: value for name, value in asdict(settings).items() if value is not None}
    plan = TRAININGS[given.pop("method")].plan
    subsample = min(max(plan.subsample, round(plan.spared_uses / max(tokens, 1), 5)), 0.01)
    return replace(plan, **{"epochs": default_epochs(tokens), "subsample": subsample, **given})


def fitted_tables(corpus: Corpus, plan: FitPlan, weights: Weights, team: Team = Team()) -> Tables:
    """A model with its vectors, before any stage."""
    return as_tables(corpus, plan, weights, TRAININGS[plan.name].served_root, team)
