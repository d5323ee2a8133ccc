"""The tree of domains: how categories merge into it, and how a name finds its node."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from connote.arrays import Array
from connote.errors import AmbiguousDomain, UnknownDomain
from connote.suggest import closest

Path = tuple[str, ...]

ROOT = 0
ROOT_NAME = "(all)"


def path_name(path: Path) -> str:
    return " > ".join(path) or ROOT_NAME


def path_id(path: Path) -> str:
    """A URL-safe name that depends on the path alone, so it holds across versions."""
    leaf = unicodedata.normalize("NFKD", path[-1] if path else "all").encode("ascii", "ignore").decode()
    slug = re.sub("[^a-z0-9]+", "-", leaf.lower())[:40].strip("-") or "domain"
    return f"{slug}-{hashlib.sha256(chr(0).join(path).encode()).hexdigest()[:8]}"


def _loosely(name: str) -> str:
    """A name as someone might type it: case and spacing do not count."""
    parts = unicodedata.normalize("NFKC", name).casefold().split(">")
    return ">".join(" ".join(part.split()) for part in parts)


@dataclass(frozen=True)
class Domain:
    path: Path
    parent: int | None
    reviews: int
    """Reviews in the whole subtree."""

    @cached_property
    def id(self) -> str:
        return path_id(self.path)

    @cached_property
    def name(self) -> str:
        return path_name(self.path)


@dataclass(frozen=True)
class Taxonomy:
    """Nodes are numbered depth first: the root is 0, and a parent comes before its children."""

    domains: Sequence[Domain]
    merged: Mapping[Path, int]
    """The categories that have no node of their own, each with the node that answers for it."""

    @classmethod
    def build(
        cls,
        reviews: Mapping[Path, int],
        min_reviews: int,
        max_depth: int | None = None,
        base: "Taxonomy | None" = None,
    ) -> "Taxonomy":
        """Give a node to each category that is big enough and leaves enough of its parent to compare with.

        The categories of `base` stay, and its nodes too, even with no reviews.
        """
        kept = {domain.path for domain in base.domains} if base else set()
        reviews = {**dict.fromkeys(base.nodes if base else (), 0), **reviews}
        totals: Counter[Path] = Counter({(): 0})
        for path, count in reviews.items():
            for depth in range(len(path) + 1):
                totals[path[:depth]] += count
        big = {path for path, total in totals.items() if path and total >= min_reviews}

        domains = [Domain((), None, totals[()])]
        depths = [0]
        nodes: dict[Path, int] = {(): ROOT}
        merged: dict[Path, int] = {}
        for path in sorted(totals)[1:]:
            parent = nodes[path[:-1]]
            only_child = totals[path[:-1]] - totals[path] < min_reviews
            if (path in kept or (path in big and not only_child)) and depths[parent] != max_depth:
                nodes[path] = len(domains)
                domains.append(Domain(path, parent, totals[path]))
                depths.append(depths[parent] + 1)
            else:
                nodes[path] = merged[path] = parent
        return cls(domains, merged)

    def __len__(self) -> int:
        return len(self.domains)

    def __getitem__(self, node: int) -> Domain:
        return self.domains[node]

    @cached_property
    def nodes(self) -> dict[Path, int]:
        """The node of every category, merged or not."""
        return {**{domain.path: node for node, domain in enumerate(self.domains)}, **self.merged}

    @cached_property
    def lineages(self) -> list[list[int]]:
        """For each node, the nodes from below the root down to it."""
        lineages: list[list[int]] = []
        for node, domain in enumerate(self.domains):
            lineages.append([] if domain.parent is None else [*lineages[domain.parent], node])
        return lineages

    @cached_property
    def lineage_table(self) -> Array:
        """The lineages as rows, padded with -1 to at least one column."""
        depth = max(1, *map(len, self.lineages))
        return np.array([nodes + [-1] * (depth - len(nodes)) for nodes in self.lineages], np.int32)

    def resolve(self, name: str | None, param: str = "domain") -> int:
        """Find a node by id, by full path, or by the end of a path where that is unique."""
        if not name:
            return ROOT
        if (node := self._find(name)) is not None:
            return node
        if paths := self._paths_called(name):
            names = [path_name(path) for path in paths[:20]]
            message = f"Several domains are called {name!r}. Give the full path: {'; '.join(names)}."
            raise AmbiguousDomain(message, param=param, candidates=names)
        names = self._candidates(name)
        message = f"There is no domain {name[:100]!r}. The closest are: {'; '.join(names)}."
        raise UnknownDomain(message, param=param, candidates=names)

    def nearest(self, path: Path, otherwise: int = ROOT) -> tuple[int, bool]:
        """The node of the longest start of a category's path that has one, and whether that is all of it."""
        for depth in range(len(path), 0, -1):
            if (node := self._find(path_name(path[:depth]))) is not None:
                return node, depth == len(path)
        return otherwise, not path

    def _find(self, name: str) -> int | None:
        if name in self._exact:
            return self._exact[name]
        return self._leaves[name] if name in self._leaves else self._find_loosely(name)

    def _find_loosely(self, name: str) -> int | None:
        nodes = {self.nodes[path] for path in self._paths_called(name)}
        return nodes.pop() if len(nodes) == 1 else None

    def _paths_called(self, name: str) -> list[Path]:
        key = _loosely(name)
        return self._by_path.get(key) or self._by_ending.get(key, [])

    def _candidates(self, name: str) -> list[str]:
        endings = closest(_loosely(name), list(self._by_ending), partial=True)
        paths = [path for ending in endings for path in self._by_ending[ending]]
        return list(dict.fromkeys(map(path_name, paths or self.nodes)))[:8]

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {key(path): node for key in (path_name, path_id) for path, node in self.nodes.items()}

    @cached_property
    def _leaves(self) -> dict[str, int | None]:
        """The names that callers use most, found in advance."""
        return {domain.path[-1]: self._find_loosely(domain.path[-1]) for domain in self.domains[1:]}

    @cached_property
    def _by_path(self) -> dict[str, list[Path]]:
        index = defaultdict(list)
        for path in self.nodes:
            index[_loosely(path_name(path))].append(path)
        return dict(index)

    @cached_property
    def _by_ending(self) -> dict[str, list[Path]]:
        index = defaultdict(list)
        for path in self.nodes:
            for depth in range(len(path)):
                index[_loosely(path_name(path[depth:]))].append(path)
        return dict(index)
