import numpy as np

from connote.languages import profile_of
from connote.sentiment.clauses import NEGATED, PLAIN
from connote.sentiment.features import features_of, word_slots
from connote.text import scan
from connote_trainer.sentiment.knowledge import Knowledge

SIZE = 1 << 20


def features(text, lineage=()):
    cues = Knowledge.of(profile_of("en"), None).cues
    return features_of(scan([text]), np.array([lineage], np.int64), cues, SIZE)


def test_slots_never_change_because_stored_models_depend_on_them():
    assert features("Not bad, 好", [3, -1]).slots.tolist() == [
        [688151, 0, 0, 0, 0],
        [119768, 889479, 0, 398489, 0],
        [807669, 909642, 444706, 69305, 0],
        [692312, 682243, 1031340, 238350, 0],
    ]


def test_the_prior_finds_the_slots_that_reviews_use():
    keys, slots = scan(["sharp"]).keys, features("sharp not sharp", [2]).slots
    found = [word_slots(keys, salt, mood, SIZE)[0] for mood in (PLAIN, NEGATED) for salt in (0, 2)]
    assert found == [slots[0, 0], slots[0, 3], slots[2, 0], slots[2, 3]]
