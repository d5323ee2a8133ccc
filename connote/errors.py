"""Failures that a user can act on. Each front end shows them without a traceback."""

from collections.abc import Sequence
from typing import Any


class ConnoteError(Exception):
    """Carries its HTTP status and the fields of the one error shape."""

    status = 400
    type = "invalid_request_error"
    code = "invalid_request"

    def __init__(self, message: str, *, param: str | None = None, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.param = param
        self.candidates = list(candidates)

    def as_dict(self) -> dict[str, Any]:
        error = {"message": self.message, "type": self.type, "param": self.param, "code": self.code}
        return {**error, "candidates": self.candidates} if self.candidates else error


class InputError(ConnoteError):
    """A file, option or argument cannot be used as given."""


class LimitExceeded(ConnoteError):
    status = 413
    code = "limit_exceeded"


class NotFound(ConnoteError):
    status = 404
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
