import numpy as np

from connote.sentiment.features import _CLOSERS, _NEGATORS, Negation, features_of, word_slots
from connote.text import scan

SIZE = 1 << 20


def features(text, lineage=()):
    return features_of(scan([text]), np.array([lineage], np.int32), Negation.built_in(), SIZE)


def test_slots_never_change_because_stored_models_depend_on_them():
    assert features("Not bad, 好", [3, -1]).slots.tolist() == [
        [688151, 0, 0, 0, 0],
        [119768, 889479, 0, 398489, 0],
        [807669, 909642, 444706, 69305, 0],
        [692312, 682243, 1031340, 238350, 0],
    ]


def test_no_negation_cue_hides_another():
    assert np.count_nonzero(Negation.built_in().keys) == len(f"{_NEGATORS} {_CLOSERS}".split())


def test_negation_reaches_four_words_or_to_the_end_of_the_clause():
    assert features("not a b c d e").negated.tolist() == [0, 1, 1, 1, 1, 0]
    assert features("never a, b isn't c but d").negated.tolist() == [0, 1, 0, 0, 0, 1, 1, 0]


def test_the_prior_finds_the_slots_that_reviews_use():
    keys, slots = scan(["sharp"]).keys, features("sharp not sharp", [2]).slots
    found = [word_slots(keys, node, negated, SIZE)[0] for negated in (False, True) for node in (0, 2)]
    assert found == [slots[0, 0], slots[0, 3], slots[2, 0], slots[2, 3]]
