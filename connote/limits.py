"""The limits of a query, the same through every interface."""

from connote.errors import InputError

MAX_NEIGHBORS = 1_000
MAX_TERMS = 10_000
MAX_EVIDENCE = 200


def check_range(param: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{param} must be between {least} and {most:,}; it is {value}.", param=param)


def check_choice(param: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{param} must be one of {', '.join(choices)}; it is {value!r}.", param=param)
