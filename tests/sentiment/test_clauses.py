import numpy as np
import pytest

from connote.languages import profile_of
from connote.sentiment.clauses import NEGATED, OPENS_CLAUSE, OUTWEIGHED, WISHED, clauses_of
from connote.text import scan
from connote_trainer.sentiment.knowledge import Knowledge


def read(code, *texts):
    units = scan(texts)
    words = np.array([units.text[begin:end] for begin, end in zip(units.begins, units.ends, strict=True)])
    return words, clauses_of(units, Knowledge.of(profile_of(code), None).cues)


@pytest.mark.parametrize(
    ("code", "text", "negated"),
    [
        ("en", "Nobody likes it", "likes"),
        ("en", "I don't think it is very good", "think it is very good"),
        ("en", "No problems with this great camera", "problems"),
        ("en", "not red, blue", "red"),
        ("en", "not a b c d e", "a b c d"),
        ("en", "I can't recommend it enough", ""),
        ("en", "It is not big enough", "big enough"),
        ("en", "not only sturdy", ""),
        ("pt", "chegou no prazo", ""),
        ("pt", "não gostei", "gostei"),
        ("de", "nicht gut", "gut"),
        ("de", "Schön. Gefällt mir nicht", "Gefällt mir"),
        ("fr", "ce n'est pas bon", "bon"),
        ("ru", "совсем не нравится", "нравится"),
        ("zh", "质量不好", "好"),
        ("zh", "质量不错啊", ""),
        ("ja", "送料無料", ""),
        ("ja", "良くない", "良 く な"),
        ("und", "not good, no funciona, 不好", ""),
    ],
)
def test_what_a_negator_governs(code, text, negated):
    words, clauses = read(code, text)
    assert " ".join(words[clauses.moods == NEGATED]) == negated


@pytest.mark.parametrize(("code", "texts"), [("en", ["It is not", "good"]), ("de", ["gut", "nicht"])])
def test_a_scope_stays_in_its_text(code, texts):
    assert not (read(code, *texts)[1].moods == NEGATED).any()


def test_a_wish_is_not_a_fact():
    words, clauses = read("en", "It could be sturdy")
    assert " ".join(words[clauses.moods == WISHED]) == "be sturdy"


def test_marks_and_conjunctions_part_clauses_and_a_turn_outweighs():
    words, clauses = read("en", "Fine. Although small, it fits. Nice and light but it broke")
    assert " ".join(words[clauses.marks & OPENS_CLAUSE > 0]) == "Fine Although it Nice and but"
    assert " ".join(words[clauses.marks & OUTWEIGHED > 0]) == "Although small , Nice and light"
