"""What a model of each method can answer, and how. `connote_trainer.methods` adds how each is trained."""

from typing import ClassVar

from connote.queries.terms import Kind
from connote.tables import Tables
from connote.terms.findings import Finder
from connote.terms.published import dse_findings, tree_findings
from connote.terms.tested import tested_findings
from connote.vectors import DseVectors, TreeVectors


class Method:
    name: ClassVar[str]
    kinds: ClassVar[tuple[Kind, ...]]
    """The rankings of terms that it can give, if its reviews had labels."""
    learns_sentiment: ClassVar[bool] = True
    vectors: ClassVar[type[TreeVectors]] = TreeVectors
    findings: Finder


class Joint(Method):
    name = "joint"
    kinds = ("deviation", "meaning", "polarity")
    findings = staticmethod(tested_findings)


class Dse(Method):
    """Shi, Fu, Bing and Lam, 2018."""

    name = "dse"
    kinds = ("deviation", "polarity")
    vectors = DseVectors
    findings = staticmethod(dse_findings)


class Hierarchical(Method):
    """Poddar, Szarvas and Frermann, 2019."""

    name = "hierarchical"
    kinds = ("deviation",)
    learns_sentiment = False
    findings = staticmethod(tree_findings)


METHODS: dict[str, type[Method]] = {method.name: method for method in (Joint, Dse, Hierarchical)}


def method_of(tables: Tables) -> type[Method]:
    return METHODS[tables.method]


def vectors_of(tables: Tables) -> TreeVectors:
    return method_of(tables).vectors(tables)
