import pytest

from connote.text import scan
from connote.text.sentences import sentence_starts


@pytest.mark.parametrize(
    ("text", "first_words"),
    [
        ("Love it. the zip is bad. i wear a 4. so be it", ["Love", "the", "i", "so"]),
        ("It is 5 lbs. heavier. Too bad.", ["It", "Too"]),
        ("small things, e.g. pins... fall out", ["small"]),
    ],
)
def test_sentences_end_with_or_without_capitals(text, first_words):
    units = scan([text])
    assert [text[units.begins[at] : units.ends[at]] for at in sentence_starts(units)] == first_words
