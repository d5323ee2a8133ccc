"""From a request's bytes to a query's arguments, in one pass of pydantic."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NotRequired, get_args, get_origin
from urllib.parse import unquote_plus

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from connote.errors import InputError
from connote.options import REQUIRED, About, Option, members
from connote_app.api.limits import check_values
from connote_app.api.settings import Settings

Arguments = dict[str, Any]

_MODEL = Option(
    "model", str | None, None, About("`name` or `name@version`. Left out, it is the live version.")
)


class Parser:
    """Options that a request leaves out are left out of its arguments too."""

    def __init__(self, name: str, options: Iterable[Option], advice_on_numbers: str = "") -> None:
        fields = {option.name: _field(option) for option in (_MODEL, *options)}
        typed = with_config(ConfigDict(extra="forbid", allow_inf_nan=False))(TypedDict(name, fields))  # type: ignore[operator]
        adapter = TypeAdapter[Arguments](typed)
        self._validator, self._advice_on_numbers = adapter.validator, advice_on_numbers
        schema = adapter.json_schema()
        self.schema: dict[str, Any] = _inlined(schema, schema.pop("$defs", {}))
        self._repeatable = {name for name, each in self.schema["properties"].items() if "items" in each}

    def from_url(self, query_string: bytes) -> Arguments:
        values: Arguments = {}
        for name, value in _pairs(query_string):
            if name in self._repeatable:
                values.setdefault(name, []).append(value)
            elif name in values:
                raise InputError(f"{name[:100]} is given more than once.", param=name[:100])
            else:
                values[name] = value
        try:
            return self._validator.validate_python(values)
        except ValidationError as error:
            raise self._explain(error, " In a URL, write & as %26.") from None

    def from_body(self, body: bytes, query_string: bytes, limits: Settings) -> Arguments:
        check_values(body, limits, self._advice_on_numbers)
        try:
            arguments = self._validator.validate_json(body, strict=True)
        except ValidationError as error:
            raise self._explain(error, "") from None
        for name, value in _pairs(query_string):
            if name != "model" or arguments.get("model") not in (None, value):
                raise InputError(f"Give {name[:100]} once, in the body.", param=name[:100])
            arguments["model"] = value
        return arguments

    def _explain(self, error: ValidationError, advice: str) -> InputError:
        """Name the first fault. The input is not echoed: it may be large, private or unprintable."""
        faults = error.errors(include_input=False, include_url=False, include_context=False)
        # A misspelt field is also a missing one, and its spelling is the better clue.
        first = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
        if not first["loc"]:
            return InputError(f"The body must be a JSON object: {first['msg']}.")
        field, *inner = first["loc"]
        # pydantic also names the alternative of a union that failed, by its type.
        steps = [f"[{at}]" if isinstance(at, int) else f".{at}" for at in inner if not _names_a_type(at)]
        param = "".join([str(field), *steps])[:100]
        if first["type"] == "extra_forbidden" and not inner:
            known = ", ".join(self.schema["properties"])
            return InputError(f"There is no parameter {param!r}; there are {known}.{advice}", param=param)
        return InputError(f"{param}: {first['msg']}.", param=param)


def _field(option: Option) -> Any:
    """Python takes one word or any sequence of them. JSON takes a list, and stops at its first fault."""
    kind, alternatives = option.type, members(option.type)
    if items := next((get_args(each) for each in alternatives if get_origin(each) is Sequence), None):
        kind = Annotated[list[items[0]], Field(fail_fast=True)]  # type: ignore[valid-type]
        kind = kind | None if type(None) in alternatives else kind
    shown = {} if option.default in (REQUIRED, None, ()) else {"default": option.default}
    limits = Field(ge=option.about.least, le=option.about.most, json_schema_extra=shown)
    field = Annotated[kind, limits, option.about]  # type: ignore[valid-type]
    return field if option.default is REQUIRED else NotRequired[field]


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    """A schema that stands alone, wherever in the OpenAPI document it is put."""
    if isinstance(schema, list):
        return [_inlined(each, definitions) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(value, definitions) for key, value in schema.items()}


def _names_a_type(step: int | str) -> bool:
    return isinstance(step, str) and (step in ("str", "Review") or "[" in step)


def _pairs(query_string: bytes) -> list[tuple[str, str]]:
    """As `parse_qsl` gives them, in a third of its time."""
    text = query_string.decode(errors="replace")
    pairs = [part.partition("=")[::2] for part in text.split("&") if part]
    if "%" in text or "+" in text:
        return [(unquote_plus(name), unquote_plus(value)) for name, value in pairs]
    return pairs
