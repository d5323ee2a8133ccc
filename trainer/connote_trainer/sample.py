"""The built-in sample: synthetic reviews, made from the templates below. No person wrote or rated them.

Some words are planted to differ by domain. "Sharp" is about blades, focus or wit. "Lightweight" praises a
laptop and dismisses a novel. "Unpredictable" does the opposite. Each domain has one fault that its reviewers
complain of whatever their stars, and in the last quarter the laptops' charger starts to fail.
"""

import csv
import random
import re
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

_REVIEWS_PER_DOMAIN = 800
_FIRST_DAY, _DAYS = date(2024, 1, 1), 731
_CHOICE = re.compile(r"{(.*?)}")


@dataclass(frozen=True)
class _Lines:
    """In a sentence, "{a/b}" picks a or b, and "@" is a thing."""

    things: list[str]
    plain: list[str]
    good: list[str]
    bad: list[str]


_DOMAINS = {
    "Home > Knives": _Lines(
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
    "Home > Bedding": _Lines(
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
    "Tech > Cameras": _Lines(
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
    "Tech > Laptops": _Lines(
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
    "Media > Novels": _Lines(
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
    "Media > Films": _Lines(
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

_EVERYWHERE = _Lines(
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


_SHOP = _Lines(
    things=[],
    plain=[],
    good=[
        "the price is {fair/great/very reasonable}",
        "the delivery was {speedy/excellent/very prompt}",
        "the customer service was {friendly/very helpful}",
    ],
    bad=[
        "the price is {too high/ridiculous}",
        "the delivery was {late/terrible}",
        "the customer service was {rude/useless/not helpful}",
    ],
)

_FAULTS = {
    "Home > Knives": "the {sheath/sheaths} {fell apart/is flimsy/tore badly}",
    "Home > Bedding": "the {zipper/zippers} {broke/is faulty/fell apart}",
    "Tech > Cameras": "the strap {broke/is flimsy/is uncomfortable}",
    "Tech > Laptops": "the battery life is {poor/too short/disappointing}",
    "Media > Novels": "the binding {fell apart/is flimsy/broke}",
    "Media > Films": "the subtitles are {wrong/awful/too small}",
}
_NEW_FAULTS = {"Tech > Laptops": "the charger {stopped working/overheats/failed after a week}"}
_NEW_FROM = date(2025, 10, 1)


def write_sample(path: Path, seed: int = 0) -> Path:
    """Write the sample as a CSV file with `text`, `rating`, `category` and `date` columns."""
    chance, extras = random.Random(seed), random.Random(f"extras {seed}")
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "rating", "category", "date"])
        for category, lines in _DOMAINS.items():
            for rating in chance.choices(range(1, 6), (22, 20, 8, 22, 28), k=_REVIEWS_PER_DOMAIN):
                day = _FIRST_DAY + timedelta(extras.randrange(_DAYS))
                sentences = _review(lines, rating, chance) + _remarks(category, rating, day, extras)
                writer.writerow([" ".join(sentences), rating, category, day])
    return path


def _review(lines: _Lines, rating: int, chance: random.Random) -> list[str]:
    pools = [_EVERYWHERE.plain, *[lines.plain] * chance.randint(1, 2)]
    for source in [lines] * chance.randint(2, 3) + [_EVERYWHERE] * chance.randint(1, 2):
        pools.append(_opinions(source, rating, chance))
    templates = list(dict.fromkeys(chance.choice(pool) for pool in pools))
    chance.shuffle(templates)
    thing = chance.choice(lines.things)
    return [_sentence(template, chance).replace("@", thing) for template in templates]


def _remarks(category: str, rating: int, day: date, chance: random.Random) -> list[str]:
    """On the shop, and on the domain's faults. Kind reviewers name those too, though less often."""
    likely = 0.08 * (6 - rating)
    options = [(0.4, chance.choice(_opinions(_SHOP, rating, chance))), (likely / 2, _FAULTS[category])]
    if category in _NEW_FAULTS:
        options.append((likely if day >= _NEW_FROM else likely / 20, _NEW_FAULTS[category]))
    return [_sentence(template, chance) for share, template in options if chance.random() < share]


def _opinions(lines: _Lines, rating: int, chance: random.Random) -> list[str]:
    return lines.good if chance.random() < (0.03, 0.15, 0.5, 0.85, 0.97)[rating - 1] else lines.bad


def _sentence(template: str, chance: random.Random) -> str:
    text = _CHOICE.sub(lambda found: chance.choice(found[1].split("/")), template)
    return f"{text[0].upper()}{text[1:]}."
