import random

import pytest

import connote

_NAMES = {
    "Kitchen": ["cast iron", "cast-iron", "Cast_Iron", "stainless steel", "air fryer", "skillet", "kettle"],
    "Games": ["grand theft auto", "lord of the rings", "laptop", "console", "las vegas"],
}
_VERBS = {
    "Kitchen": ["washed", "heated", "oiled", "scrubbed"],
    "Games": ["played", "paused", "saved", "loaded"],
}


def made_up_reviews():
    """Names in varied sentences, among enough other words that a vocabulary has room for phrases."""
    chance = random.Random(0)
    others = ["".join(chance.choices("bdfgklmnprstvz", k=7)) for _ in range(150)]
    for number in range(1500):
        category = chance.choice(list(_NAMES))
        parts = _VERBS[category], _NAMES[category], others
        sentences = ["we {} the {} with {}".format(*map(chance.choice, parts)) for _ in range(3)]
        sentences += [f"it was {chance.randrange(9)} and {word}" for word in chance.sample(others, 4)]
        if number % 10 == 0:
            sentences += ["the iron is there", "so cast. Iron too"]
        if number % 150 == 0:
            sentences.append(f"we {chance.choice(_VERBS['Kitchen'])} the skilet with {chance.choice(others)}")
        if number < 20:
            sentences.append("signed by jane doe")
        user = f"jane {number % 2}" if number < 20 else f"user {number}"
        if 20 <= number < 30:
            sentences += ["to jane", "a doe"]
        yield {
            "text": ". ".join(sentences),
            "rating": chance.choice([1, 5]),
            "category": category,
            "user": user,
        }


@pytest.fixture(scope="session")
def shop():
    return connote.train(list(made_up_reviews()), user="user", threads=1, epochs=10, progress=False)
