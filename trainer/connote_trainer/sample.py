"""The built-in sample: synthetic reviews, made from the templates below. No person wrote or rated them.

Some words are planted to differ by domain. "Sharp" is about blades, focus or wit. "Lightweight" praises a
laptop and dismisses a novel. "Unpredictable" does the opposite.
"""

import csv
import random
import re
from dataclasses import dataclass
from pathlib import Path

_REVIEWS_PER_DOMAIN = 800
_CHOICE = re.compile(r"{(.*?)}")


@dataclass(frozen=True)
class _Topic:
    """In a sentence, "{a/b}" picks a or b, and "@" is a thing."""

    things: list[str]
    plain: list[str]
    good: list[str]
    bad: list[str]


_TOPICS = {
    "Home > Knives": _Topic(
        things=["knife", "cleaver", "paring knife", "chef's knife"],
        plain=[
            "I {chop/slice/dice/mince} {onions/carrots/herbs/garlic/tomatoes} on a {wooden/bamboo} board",
            "the steel blade is sharp {near/up to} the {tip/heel}",
            "a {whetstone/honing rod} keeps the edge sharp",
            "it has a {full tang/riveted handle/leather sheath}",
            "it hangs beside my cast iron {skillet/pan}",
        ],
        good=[
            "the {blade/edge} is razor sharp and {slices/cuts} {tomatoes/bread/meat} cleanly",
            "a {sharp/keen/honed} {blade/edge} that {glides/slices} through {squash/meat}",
            "the forged steel is heavy and {solid/balanced} in the hand",
            "the thin blade makes {neat/precise} cuts",
        ],
        bad=[
            "the {blade/edge} went {dull/blunt} and {crushes/tears} tomatoes",
            "the steel {rusted/chipped} in the sink",
            "the handle {cracked/split} and feels {flimsy/loose}",
            "the blade is not sharp enough to {cut/slice} bread",
        ],
    ),
    "Home > Bedding": _Topic(
        things=["mattress", "pillow", "duvet", "topper"],
        plain=[
            "it is filled with memory foam under a {cotton/linen} cover",
            "the memory foam {layer/core} took a night to expand",
            "I sleep on my {side/back} in a {queen/king} bed",
            "the {sheets/covers} go in the {washer/dryer}",
        ],
        good=[
            "the memory foam is {soft/plush} and {cradles/supports} my {neck/hips}",
            "I sleep {soundly/deeply} and wake rested",
            "it is warm and {cosy/snug} on winter nights",
            "the heavy quilt feels {cosy/luxurious}",
        ],
        bad=[
            "the foam {sagged/flattened} and my {back/neck} aches",
            "the fabric is {scratchy/lumpy} and smells of chemicals",
            "the thin padding is {lumpy/flimsy} and I feel the springs",
            "the seams {ripped/frayed} in the wash",
        ],
    ),
    "Tech > Cameras": _Topic(
        things=["camera", "lens", "zoom", "camera kit"],
        plain=[
            "I shoot {portraits/landscapes/birds/weddings} {on a tripod/with a flash}",
            "it takes one memory card and a battery",
            "the focus is sharp {at the centre/from f4} of the {frame/image}",
            "the {aperture/shutter/exposure} dial is on top",
        ],
        good=[
            "the {photos/images/pictures} are tack sharp and the focus is {accurate/quick}",
            "{sharp/crisp/detailed} {images/focus} even in {low/dim} light",
            "the lightweight body is {easy/handy} to carry",
            "the autofocus is fast and predictable",
        ],
        bad=[
            "the {photos/images} come out {blurry/grainy} and the focus hunts",
            "the autofocus is {slow/erratic} and unpredictable",
            "the heavy body {strains/hurts} my wrist",
            "the {shutter/sensor} {jammed/failed} and the battery died",
        ],
    ),
    "Tech > Laptops": _Topic(
        things=["laptop", "notebook", "ultrabook", "computer"],
        plain=[
            "it has {8/16/32} gigabytes of memory and a {small/large} drive",
            "I added more {memory/ram} to the processor board",
            "I use it for {spreadsheets/coding/email} with a {mouse/monitor}",
            "there are two usb-c ports by the {keyboard/charger}",
        ],
        good=[
            "it is {thin/slim} and lightweight so it {travels/commutes} well",
            "the {lightweight/portable} case is {easy/handy} to carry",
            "the {processor/drive} is fast and {quiet/predictable}",
            "the screen is {bright/crisp} and the battery lasts",
        ],
        bad=[
            "the {wifi/trackpad} is {erratic/glitchy} and unpredictable",
            "it {crashes/freezes} and the {fan/drive} died",
            "it is {heavy/bulky} and runs warm on my lap",
            "the screen is {dark/dim} and the {keyboard/hinge} rattles",
        ],
    ),
    "Media > Novels": _Topic(
        things=["novel", "book", "paperback", "story"],
        plain=[
            "the narrator follows a childhood memory through {ten/twenty} chapters",
            "the heroine is haunted by the memory of her {father/sister}",
            "the author sets the {plot/mystery} in a {village/lighthouse}",
            "I read it {for my book club/on the train}",
        ],
        good=[
            "the {plot/ending} is {gripping/clever} and unpredictable",
            "the author has a sharp wit and {funny/clever} dialogue",
            "a {dark/haunting} tale with {rich/vivid} characters",
            "{sharp/witty} {prose/dialogue} on every page",
        ],
        bad=[
            "the plot is lightweight and {shallow/forgettable}",
            "a {lightweight/trivial} tale with {thin/flat} characters",
            "the ending is {tedious/obvious} and predictable",
            "the {prose/chapters} {drag/plod} and the dialogue is dull",
        ],
    ),
    "Media > Films": _Topic(
        things=["film", "movie", "thriller", "drama"],
        plain=[
            "the director has a cast of {stage/veteran} actors",
            "the hero loses his memory in the opening scene",
            "the cast {includes/features} a {young/famous} actress",
            "we watched it {at the cinema/with subtitles}",
        ],
        good=[
            "the {twists/scenes} are {thrilling/tense} and unpredictable",
            "a sharp script with {witty/funny} dialogue",
            "the cast gives {moving/superb} performances",
            "a {dark/haunting} {score/atmosphere} that stays with you",
        ],
        bad=[
            "the script is lightweight and {shallow/silly}",
            "every {twist/scene} is {tired/obvious} and predictable",
            "the acting is {wooden/flat} and the pace is slow",
            "a {thin/muddled} plot and a {boring/dull} finale",
        ],
    ),
}

_EVERYWHERE = _Topic(
    things=[],
    plain=[
        "I {bought/ordered/got} this @ {last week/in March/as a gift/for my sister/on sale}",
        "a {friend/colleague/neighbour} told me about this @",
        "this is my {first/second/third} @ this year",
    ],
    good=[
        "this @ is {great/excellent/wonderful/very good/fantastic}",
        "I {love/like/enjoy/recommend} {it/this @}",
        "{not bad at all/no complaints/worth the money/it works well/I am very happy with it}",
        "I was not disappointed",
    ],
    bad=[
        "this @ is {terrible/awful/poor/very bad/horrible}",
        "I {hate/regret/returned/dislike} {it/this @}",
        "{not good at all/a waste of money/not worth it/it doesn't work for me}",
        "I was {very/really/so} disappointed",
    ],
)


def write_sample(path: Path, seed: int = 0) -> Path:
    """Write the sample as a CSV file with `text`, `rating` and `category` columns."""
    chance = random.Random(seed)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "rating", "category"])
        for category, topic in _TOPICS.items():
            for rating in chance.choices(range(1, 6), (22, 20, 8, 22, 28), k=_REVIEWS_PER_DOMAIN):
                writer.writerow([_review(topic, rating, chance), rating, category])
    return path


def _review(topic: _Topic, rating: int, chance: random.Random) -> str:
    praise = (0.03, 0.15, 0.5, 0.85, 0.97)[rating - 1]
    pools = [_EVERYWHERE.plain, *[topic.plain] * chance.randint(1, 2)]
    for source in [topic] * chance.randint(2, 3) + [_EVERYWHERE] * chance.randint(1, 2):
        pools.append(source.good if chance.random() < praise else source.bad)
    templates = list(dict.fromkeys(chance.choice(pool) for pool in pools))
    chance.shuffle(templates)
    thing = chance.choice(topic.things)
    sentences = [
        _CHOICE.sub(lambda found: chance.choice(found[1].split("/")), template) for template in templates
    ]
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences).replace("@", thing)
