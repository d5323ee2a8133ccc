"""Topics are counted by calendar month. Month 0 is January 1970."""

import re

import numpy as np

from connote.arrays import Array
from connote.errors import InputError

NO_DATE = NO_MONTH = int(np.iinfo(np.int32).min)

_PERIOD = re.compile(
    r"([0-9]{4})(?:-?Q([1-4])|-(0?[1-9]|1[0-2])(?:-(?:0?[1-9]|[12][0-9]|3[01]))?)?", re.IGNORECASE
)


def months_of(days: Array) -> Array:
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int32)
    return np.where(days == NO_DATE, NO_MONTH, months)


def parse_month(text: str, param: str) -> int:
    """The month in which a day, month, quarter or year starts."""
    if not (match := _PERIOD.fullmatch(text.strip())):
        raise InputError(
            f"Cannot read {text[:40]!r} as a date. Write 2024-07, 2024-07-01 or 2024-Q3.", param=param
        )
    year, quarter, month = match.groups()
    return 12 * (int(year) - 1970) + (3 * int(quarter) - 3 if quarter else int(month or 1) - 1)


def period_name(month: int, length: int = 1) -> str:
    """Of the month, or with a `length` of 3 the quarter, that starts then."""
    years, within = divmod(month, 12)
    return f"{1970 + years:04}-{within + 1:02}" if length == 1 else f"{1970 + years:04}-Q{within // 3 + 1}"
