"""Short texts that trip scorers up, made from the model-labelled templates in `templates.toml`."""

import random
import re
import tomllib
from pathlib import Path

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_EACH = 10

TUNING, HELD_OUT = _FILE["tuning"], _FILE["held_out"]
"""Settings were chosen with the first in view. The second was written afterwards, and guides none."""
PLAIN_BLAME = _FILE["lopsided"]["Plain blame"]


def filled(templates: str) -> list[tuple[str, int]]:
    """Texts, each with 1 for praise or -1 for blame."""
    chance = random.Random(0)

    def pick(slot: re.Match[str]) -> str:
        return chance.choice(_FILE["words"][slot[1]].split())

    lines = [line for line in templates.splitlines() for _ in range(_EACH)]
    return [(re.sub(r"{(\w+)}", pick, line[2:]), int(f"{line[0]}1")) for line in lines]
