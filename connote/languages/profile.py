"""A language's word lists. To add a language, add a file to `profiles/`, named by its ISO 639-1 code."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

Words = frozenset[str]


@dataclass(frozen=True)
class Profile:
    """Words are in lower case. In a file they are parted by spaces, and `_` joins those of a phrase."""

    code: str
    name: str
    stemmer: str | None = None
    """An algorithm of PyStemmer."""
    spaced: bool = True
    """Whether spaces part its words."""
    determiners: Words = frozenset()
    """Articles, demonstratives and possessives: a noun tends to follow."""
    particles: Words = frozenset()
    """The other words with no subject matter: pronouns, prepositions, auxiliaries, adverbs of degree."""
    joiners: Words = frozenset()
    """Start a clause that goes on in the same vein: "and", "because"."""
    turns: Words = frozenset()
    """Start a clause that outweighs what came before: "but"."""
    concessions: Words = frozenset()
    """Start a clause that the rest outweighs: "although"."""
    negators: Words = frozenset()
    negates: Literal["next", "previous", "either"] = "next"
    """Which words a negator governs. With `either`, the previous ones if it ends its clause."""
    false_negators: Words = frozenset()
    """Phrases that hold a negator and negate nothing: "not only"."""
    limits: Words = frozenset()
    """Negators that, before one of `degrees`, say that nothing could go further: "couldn't be happier"."""
    degrees: Words = frozenset()
    wishes: Words = frozenset()
    """What follows these is not so: "could be sturdier"."""
    comparers: Words = frozenset()
    """What follows these is the rival, and gets the opposite opinion: "better than"."""
    praise: Words = frozenset()
    blame: Words = frozenset()
    """Reviewers' plainest words, which a scorer knows before it has seen a label."""

    reservations: Words = frozenset()
    """Words that blame although kind reviews use them most, so that labels mislead: "drawback"."""
    hedges: Words = frozenset()
    """The same, more mildly: "a bit"."""
    pointers: Words = frozenset()
    """Determiners of the product itself and of the reviewer's own things: "this", "my"."""
    links: Words = frozenset()
    """Follow the thing that a clause describes: "is", "seems"."""
    intensifiers: Words = frozenset()
    """Come before a word that describes: "very", "too"."""
    vague: Words = frozenset()
    """Nouns that name no topic: "thing", "reason"."""

    @cached_property
    def grammar(self) -> Words:
        """Every single word that has no subject matter."""
        kinds = self.determiners, self.particles, self.joiners, self.turns, self.concessions, self.negators
        return frozenset(word for kind in kinds for word in kind if " " not in word)


NO_PROFILE = Profile("und", "unknown")
"""For a language that has none, and so gets no other's rules."""


@cache
def profiles() -> Mapping[str, Profile]:
    found = sorted((files(__package__) / "profiles").iterdir(), key=lambda file: file.name)
    read = (_read(file.name.removesuffix(".toml"), file.read_text("utf-8")) for file in found)
    return {profile.code: profile for profile in read}


def profile_of(code: str | None) -> Profile:
    """The profile of a model's `settings.get("language")`."""
    return profiles().get(code or "", NO_PROFILE)


def _read(code: str, text: str) -> Profile:
    tables = tomllib.loads(text)
    lists = {
        kind: frozenset(w.replace("_", " ") for w in words.split()) for kind, words in tables["words"].items()
    }
    return Profile(code, **(tables["language"] | lists))
