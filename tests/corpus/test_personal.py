import random

import numpy as np
import pytest

from connote.text.personal import masked
from connote_trainer.corpus.people import People

DETAILS = [
    "415-555-0134",
    "(415) 555-0134",
    "+1 (415) 555 0134",
    "415.555.0134",
    "415 - 555 - 0134",
    "4155550134",
    "555-0134",
    "+44 (0)20 7946 0958",
    "06 12 34 56 78",
    "06.12.20.14.55",
    "030/123456",
    "415&nbsp;555&nbsp;0134",
    "４１５－５５５－０１３４",
    "٠٥٠١٢٣٤٥٦٧",
    "4111 1111 1111 1111",
    "3782-822463-10005",
    "jane.doe+shop@mail.example.co.uk",
    "JANE_DOE@EXAMPLE.COM",
    "jane . doe @ example . com",
    "jane@example. com",
    "jane&#64;example.org",
    "jane(at)example(dot)org",
    "jane [at] example.org",
    "jane ( at ) example.de",
    "jane {AT} example.de",
    "jane dot doe at example dot org",
    "jane at gmail.com",
    "jane@gmail",
    "zoë@exämple.de",
]


@pytest.mark.parametrize("detail", DETAILS)
def test_a_detail_is_masked_and_nothing_else_moves(detail):
    hidden = "•" * len(detail)
    texts = ["Size 12", f"Try me: {detail}. Thanks", detail, f"联系我{detail}谢谢"]
    assert masked(texts) == ["Size 12", f"Try me: {hidden}. Thanks", hidden, f"联系我{hidden}谢谢"]


@pytest.mark.parametrize(
    "text",
    [
        "Bought on 2014-05-12 10:30, returned 12/06/2014, used 1999-2005.",
        "1,000,000 pixels at 1920x1080 for $1,299.99 (was 1,499.99)",
        "I am 34-26-36, and tried sizes 8.5 - 9.5 - 10.5",
        "Bought at amazon.com, 2 @ 5.99. It arrived @ home. It has a polka dot print.",
    ],
)
def test_ordinary_numbers_and_words_stay(text):
    assert masked([text]) == [text]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint64])
def test_people_are_counted_once_however_their_reviews_interleave(dtype):
    chance = random.Random(0)
    reviews = [(chance.randrange(5), chance.choices(range(-1, 60), k=4)) for _ in range(40)]
    people = People(60, dtype)
    for author, things in reviews:
        people.add(np.array(things, np.int32), np.array([0, 4]), np.array([author], np.uint64))
    expected = [len({author for author, things in reviews if thing in things}) for thing in range(60)]
    assert set(expected) >= {0, 1, 2, 3, 4}
    assert people.counts.tolist() == np.minimum(expected, 3).tolist()
