"""Reads dates as people have them. Whether 03/04 is in March is settled by the rest of its file."""

import re
from datetime import date
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from connote_trainer.reading.grids import as_mask
from connote_trainer.reading.options import NO_DATE

Days = NDArray[np.int32]
_EPOCH = date(1970, 1, 1)
_TIME = r"(?i)T?\d\d?:\d\d(:\d\d([.,]\d+)?)? *([ap]\.?m\.?)? *(Z|UTC|GMT)?( ?[+-]\d\d?:?(\d\d)?)?"
_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs ro hu tr el ru uk id ar hi"
# The range of numbers that stands for each way to count time, how many make a day, and the day 0.
_COUNTS = (
    (20_000, 60_000, 1, -25_569),  # A spreadsheet's days.
    *((3e8 * 1000**step, 4e9 * 1000**step, 86_400 * 1000**step, 0) for step in range(4)),  # Unix time.
)


def read_dates(cells: pa.Array) -> Days:
    """Days since 1970, in two rows: reading the day first, and the month first. Most dates fit only one."""
    cells = pc.utf8_trim_whitespace(cells)
    days = np.full((2, len(cells)), NO_DATE, np.int32)
    is_number = pc.match_substring_regex(cells, r"^\d+(\.\d+)?([eE]\+?\d+)?$")
    numbers = pc.if_else(is_number, cells, "0").cast(pa.float64()).to_numpy()
    for low, high, per_day, first_day in _COUNTS:
        within = (low <= numbers) & (numbers < high)
        days[:, within] = numbers[within] // per_day + first_day
    if (written := (days[0] == NO_DATE) & as_mask(pc.not_equal(cells, ""))).any():
        distinct = pc.replace_substring_regex(cells.filter(written), _TIME, " ").dictionary_encode()
        readings = np.array([_readings(cell[:200]) for cell in distinct.dictionary.to_pylist()], np.int32)
        days[:, written] = readings[distinct.indices.to_numpy()].T
    return days


def as_date(days: int) -> str:
    return str(np.datetime64(days, "D"))


def shown_orders(days: Days) -> set[str]:
    """13/01 shows that the day comes first."""
    readable = days != NO_DATE
    return {order for row, order in enumerate(("dmy", "mdy")) if (readable[row] & ~readable[1 - row]).any()}


def settle_dates(day_first: Days, month_first: Days, orders: NDArray[np.str_]) -> Days:
    """`orders` has each row's settled order, or anything else. A date that could be either is unknown."""
    either = (day_first != month_first) & (day_first != NO_DATE) & (month_first != NO_DATE)
    choices = [np.maximum(day_first, month_first), day_first, month_first]
    return np.select([~either, orders == "dmy", orders == "mdy"], choices, np.int32(NO_DATE))


@lru_cache(maxsize=16_384)
def _readings(cell: str) -> tuple[int, int]:
    if compact := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)?(?:T?\d{6}Z?|\.0)?", cell.strip()):
        cell = "-".join(filter(None, compact.groups()))
    numbers = re.findall(r"\d+", cell)
    # Of "mar. 3 août", or "Reviewed in Jan Mayen on March 3", the month is the last word that could be one.
    months = [_months()[word] for word in re.findall(r"[^\W\d_]{3,}", cell.casefold()) if word in _months()]
    year_first = bool(numbers) and len(numbers[0]) == 4
    year, *rest = (numbers if year_first else [*numbers[-1:], *numbers[:-1]]) or [""]
    if months and len(rest) == 1:
        rest = [str(months[-1]), *rest]
    elif len(year) == 4 and len(rest) < 2:  # A month is dated by its first day.
        rest = [*(rest or map(str, months[-1:])), "1"]
    elif not year_first and len(rest) == 2:
        if re.search(r"\d\. ?\d+\. ?\d", cell):  # Those who write 03.04.2021 put the day first.
            rest.reverse()
        else:
            return _day(year, rest[1], rest[0]), _day(year, rest[0], rest[1])
    return (_day(year, *rest),) * 2 if len(rest) == 2 else (NO_DATE, NO_DATE)


def _day(year: str, month: str, day: str) -> int:
    full_year = int(year) + (0 if len(year) != 2 else 1900 if int(year) > 69 else 2000)
    try:
        # Exports write the epoch, or a year such as 1900 or 9999, for no date.
        days = (date(full_year, int(month), int(day)) - _EPOCH).days
    except (ValueError, OverflowError):
        return NO_DATE
    return days if days and 1950 <= full_year < 2100 else NO_DATE


@cache
def _months() -> dict[str, int]:
    """Month names and their beginnings. Where languages clash, the earlier one wins."""
    from icu4py.messageformat import MessageFormat

    months: dict[str, int] = {}
    for language in _LANGUAGES.split():
        names = MessageFormat("{day,date,MMMM} {day,date,LLLL} {day,date,MMM}", language)
        for month in range(1, 13):
            for name in re.findall(r"[^\W\d_]+", names.format({"day": date(2020, month, 15)}).casefold()):
                months = dict.fromkeys((name[:3], name[:4], name), month) | months
    return months
