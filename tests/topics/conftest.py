"""A small shop whose reviews say known things, so that counts can be checked against the truth."""

import random
from datetime import date, timedelta

import pytest

import connote

GOOD, BAD = ["great", "excellent", "wonderful", "perfect"], ["terrible", "awful", "horrible", "poor"]
THINGS = {
    "Bags > Packs": {"zipper": 0.9, "pocket": 0.1, "price": 0.4, "fabric": 0.4},
    "Bags > Cases": {"zipper": 0.1, "wheel": 0.4, "price": 0.4, "fabric": 0.4},
    "Lamps": {"cord": 0.4, "switch": 0.9, "price": 0.4, "shade": 0.1},
}
"""Each domain's things, with the share of their mentions that complain, whatever the review's stars."""
USES = {
    **{"zipper": "closing", "pocket": "carrying", "price": "paying", "fabric": "washing", "wheel": "rolling"},
    **{"cord": "plugging", "switch": "clicking", "shade": "dimming", "bulb": "glowing"},
}
SECRET = "zipper leaked green slime"


def write_reviews(per_domain=500, seed=0):
    """Each review also says what it holds: a sentence for each thing, and whether that complains."""
    chance = random.Random(seed)
    for domain, things in THINGS.items():
        for number in range(per_domain):
            kind, day = chance.random() < 0.6, date(2023, 1, 1) + timedelta(chance.randrange(731))
            said = {
                thing: chance.random() < share for thing, share in things.items() if chance.random() < 0.4
            }
            if domain == "Lamps" and chance.random() < (0.4 if day >= date(2024, 10, 1) else 0.02):
                said["bulb"] = True
            verdicts = GOOD if kind else BAD
            lines = [f"This lantern is {chance.choice(verdicts)}.", f"A {chance.choice(verdicts)} purchase."]
            lines += [_sentence(thing, complains, chance) for thing, complains in said.items()]
            # One person says a thing many times, and five others say another thing once each.
            user = "ann" if domain == "Bags > Packs" and number < 30 else f"{domain} {number}"
            if user == "ann" or (domain == "Bags > Packs" and number < 35):
                lines.append(f"The {SECRET}." if user == "ann" else "The zipper broke horribly.")
                said["zipper"] = said.get("zipper", True) or None
            lines.append(f"I came back on day {number}.")
            row = {"text": " ".join(lines), "rating": 5 if kind else 1, "category": domain, "date": str(day)}
            yield row | {"user": user}, said


def _sentence(thing, complains, chance):
    verdict = chance.choice(BAD if complains else GOOD)
    subject = "pockets are" if thing == "pocket" and chance.random() < 0.3 else f"{thing} is"
    return f"The {subject} {verdict} for {USES[thing]}."


def train(rows, **options):
    return connote.train(list(rows), progress=False, **{"dim": 16, "epochs": 3, "threads": 1, **options})


@pytest.fixture(scope="session")
def reviews():
    return list(write_reviews())


@pytest.fixture(scope="session")
def shop(reviews):
    return train((row for row, _ in reviews), keep_text=True)


def by_name(reply):
    return {topic["topic"]: topic for topic in reply["results"]}
