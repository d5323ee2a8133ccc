"""Results on stdout: one JSON object, or tables."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Words and names come from users' files: no terminal codes, and nothing the terminal cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    return _CONTROL.sub(" ", text).encode(encoding, "replace").decode(encoding)


def say(line: str = "") -> None:
    print(printable(line))


def print_json(reply: Mapping[str, Any]) -> None:
    import orjson

    sys.stdout.buffer.write(
        orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)
    )


def print_table(rows: Sequence[Mapping[str, Any]], columns: Iterable[str] | None = None) -> None:
    """A column with no values is left out. In a pipe, a row is never folded."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not rows:
        return
    shown = [name for name in columns or rows[0] if any(_cell(row.get(name)) for row in rows)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in shown:
        numeric = any(type(row.get(name)) in (int, float) for row in rows)
        table.add_column(name.replace("_", " "), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(_cell(row.get(name)))) for name in shown))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def _cell(value: Any) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3f}"
        case list():
            return ", ".join(map(_cell, value))
    return str(value)
