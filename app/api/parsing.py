"""From a request's bytes to its validated query, in one pass of pydantic."""

from typing import Any
from urllib.parse import parse_qsl

from pydantic import ValidationError

from app.api.queries import Query
from app.api.settings import Settings
from connote.errors import InputError, LimitExceeded

_UNION_LABELS = ("Review", "str")
_VALUES_AN_ITEM, _OTHER_VALUES = 16, 2048


class Parser:
    def __init__(self, schema: type[Query]) -> None:
        self._schema = schema
        fields = schema.model_json_schema()["properties"]
        self._repeatable = {name for name, field in fields.items() if field.get("type") == "array"}

    def from_url(self, query_string: bytes) -> Query:
        values: dict[str, Any] = {}
        for name, value in _pairs(query_string):
            if name in self._repeatable:
                values.setdefault(name, []).append(value)
            elif name in values:
                raise InputError(f"{name[:100]} is given more than once.", param=name[:100])
            else:
                values[name] = value
        try:
            return self._schema.model_validate(values)
        except ValidationError as error:
            raise self._explain(error, " In a URL, write & as %26.") from None

    def from_body(self, body: bytes, query_string: bytes, limits: Settings) -> Query:
        most = _VALUES_AN_ITEM * limits.max_batch + _OTHER_VALUES
        if len(body) > most and _has_more_values(body, most):
            raise LimitExceeded(
                f"The body holds over {most:,} values. A batch is limited to {limits.max_batch:,} "
                f"(CONNOTE_MAX_BATCH).{self._schema.advice_on_numbers}"
            )
        try:
            query = self._schema.model_validate_json(body, strict=True)
        except ValidationError as error:
            raise self._explain(error, "") from None
        for name, value in _pairs(query_string):
            if name != "model" or query.model not in (None, value):
                raise InputError(f"Give {name[:100]} once, in the body.", param=name[:100])
            query.model = value
        return query

    def _explain(self, error: ValidationError, advice: str) -> InputError:
        """Name the first fault. The input is not echoed: it may be large, private or unprintable."""
        faults = error.errors(include_input=False, include_url=False)
        # A misspelt field is also a missing one, and its spelling is the better clue.
        first = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
        if not first["loc"]:
            return InputError(f"The body must be a JSON object: {first['msg']}.")
        field, *inner = first["loc"]
        steps = [f"[{at}]" if isinstance(at, int) else f".{at}" for at in inner if at not in _UNION_LABELS]
        param = "".join([str(field), *steps])[:100]
        if first["type"] == "extra_forbidden" and not inner:
            known = ", ".join(self._schema.model_fields)
            return InputError(f"There is no parameter {param!r}; there are {known}.{advice}", param=param)
        return InputError(f"{param}: {first['msg']}.", param=param)


def _pairs(query_string: bytes) -> list[tuple[str, str]]:
    return parse_qsl(query_string.decode(errors="replace"), keep_blank_values=True)


def _has_more_values(body: bytes, most: int) -> bool:
    """Counted without parsing: a value takes two bytes to send, and hundreds to parse and to refuse."""
    parts = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * most)
    if len(parts) > 4 * most:  # A value has at most two strings: its name and itself.
        return True
    between_strings = b"".join(parts[::2])
    return sum(map(between_strings.count, (b",", b"[", b"{"))) > most
