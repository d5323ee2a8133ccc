"""Failures that a user can act on. Each front end shows them without a traceback."""

import re
from collections.abc import Sequence
from typing import NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.


class Problem(TypedDict):
    message: str
    type: str
    param: str | None
    code: str
    candidates: NotRequired[list[str]]


class ConnoteError(Exception):
    """`message` names options as the command line spells them, and `str(error)` as Python does."""

    type = "invalid_request_error"
    code = "invalid_request"

    def __init__(self, message: str, *, param: str | None = None, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.param = param
        self.candidates = list(candidates)

    def __str__(self) -> str:
        return for_python(self.message)

    def as_dict(self) -> Problem:
        problem = Problem(message=self.message, type=self.type, param=self.param, code=self.code)
        if self.candidates:
            problem["candidates"] = self.candidates
        return problem


class InputError(ConnoteError):
    """A file, option or argument cannot be used as given."""


class LimitExceeded(ConnoteError):
    code = "limit_exceeded"


class NotFound(ConnoteError):
    type = "not_found_error"
    code = "not_found"


class UnknownWord(NotFound):
    code = "unknown_word"


class UnknownDomain(NotFound):
    code = "unknown_domain"


class AmbiguousDomain(ConnoteError):
    code = "ambiguous_domain"


class Unsupported(ConnoteError):
    """The model's method or training data cannot answer this query."""

    code = "unsupported_by_model"


class TrainingFailed(ConnoteError):
    code = "training_failed"


# What is in quotes is a user's text or a whole command, and stays as it is.
_QUOTED_OR_FLAG = re.compile(
    r"""`[^`]*`|(?<!\w)'[^']*'|"[^"]*"|(?<![\w/-])--(?P<flag>[a-z][a-z-]*)"""
    r"(?: (?P<value>(?:\S+=)?\d[\d.-]*\b|[A-Z]{3,}\b|joint|cpu|cuda))?"
)
_KEYWORDS = {"force": "overwrite=True", "from": "start_from", "drop-stop-words": "stop_words=True"}


def for_python(message: str) -> str:
    """Respell `--min-count` as `min_count`, `--no-labels` as `labels=False`, and `--depth 2` as `depth=2`."""

    def respell(match: re.Match[str]) -> str:
        flag, value = match["flag"], match["value"]
        if not flag:
            return match[0]
        name = _KEYWORDS.get(flag) or re.sub("^no_(.*)", r"\1=False", flag.replace("-", "_"))
        if not value or value.isupper():  # FILE or COL only stands for a value.
            return f"`{name}`"
        return f"`{name}={value if value.isdigit() else repr(value)}`"

    return _QUOTED_OR_FLAG.sub(respell, message)
