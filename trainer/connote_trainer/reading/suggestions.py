"""Names the unused columns that could hold what was not found: ratings, categories or dates."""

import pyarrow as pa

from connote_trainer.reading.columns import words_of
from connote_trainer.reading.dates import read_dates
from connote_trainer.reading.grids import string_array
from connote_trainer.reading.options import NO_DATE, ReadOptions
from connote_trainer.reading.ratings import MISSING, Kind, parse_mark
from connote_trainer.reading.rows import Rows

_WORDS = {
    "--date": "date time timestamp created posted published",
    "--label": "label sentiment polarity recommend recommended liked satisfaction verdict",
    "--rating": "rating rate stars star score grade nps",
    "--domain": "category categories department type class genre topic group brand tags section",
}


def suggest_columns(rows: Rows, options: ReadOptions) -> dict[str, list[str]]:
    """For each option that would add something, the columns to try."""
    columns = rows.columns
    unmarked = options.labels and not (columns.rating or columns.label or rows.label)
    open_options = {
        "--date": not columns.date,
        "--label": unmarked,
        "--rating": unmarked,
        "--domain": not (columns.domain or options.catalog),
    }
    used = {*columns.text, *columns.domain, columns.rating, columns.label, columns.user, columns.date}
    found: dict[str, list[str]] = {}
    for name in (name for name in rows.grid.names[:200] if name not in used):
        by_name = (option for option, words in _WORDS.items() if set(words.split()) & set(words_of(name)))
        option = _by_content(rows.grid.sample(name)) or next(by_name, None)
        if option and open_options[option]:
            found.setdefault(option, []).append(name)
    return found


def _by_content(cells: pa.Array) -> str | None:
    filled = [cell for cell in cells.to_pylist() if cell.strip().lower() not in MISSING]
    distinct = set(filled)
    if len(distinct) < 2 or max(map(len, distinct)) > 200:
        return None
    most = 0.7 * len(filled)
    # Many an id would pass for Unix time, so a number is a date only by its column's name.
    written = [cell for cell in filled if not cell.replace(".", "", 1).isdigit()]
    if (read_dates(string_array(written)).max(axis=0) != NO_DATE).sum() > most:
        return "--date"
    marks = [parse_mark(cell) for cell in filled]
    if sum(mark.kind == Kind.WORD for mark in marks) > most or distinct == {"0", "1"}:
        return "--label"
    numbers = [mark.value for mark in marks if mark.kind == Kind.RATING]
    if len(numbers) > most:
        return "--rating" if min(numbers) >= 0 and max(numbers) <= 10 else None
    return "--domain" if len(distinct) <= len(filled) / 2 else None
