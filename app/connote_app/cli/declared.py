"""Makes a command's options from those that the library declares with `About`."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any, get_args, get_origin

import typer

from connote.options import Option, all_options, build, groups_of, members, options_of

Command = Callable[..., None]
_PANELS = {
    "ReadOptions": "Reading",
    "FitSettings": "Model",
    "CorpusSettings": "Corpus",
    "RunSettings": "Running",
}


def taking(*queries: Callable[..., Any], without: Sequence[str] = ()) -> Callable[[Command], Command]:
    """Give a command its options from three places.

    They are its own parameters that have an `About`; the fields of those that are dataclasses; and the
    options of `queries`, which reach its `**options`. A parameter of its own hides any other of that name.
    """

    def decorate(command: Command) -> Command:
        groups, own = groups_of(command), inspect.signature(command).parameters
        plain = [each for each in own.values() if each.name not in groups and each.kind != each.VAR_KEYWORD]
        hidden = {*own, *without}
        fields = {
            name: [each for each in all_options(kind) if each not in hidden] for name, kind in groups.items()
        }
        added = {
            name: each for name, each in all_options(*queries, *groups.values()).items() if name not in hidden
        }
        declared = options_of(command) | added

        @functools.wraps(command)
        def run(**given: Any) -> None:
            given |= {name: option.default for name, option in declared.items() if given[name] is None}
            for name, kind in groups.items():
                (given[name],) = build({field: given.pop(field) for field in fields[name]}, kind)
            command(**given)

        panels = _panels(command)
        parameters = [_parameter(declared[each.name]) if each.name in declared else each for each in plain]
        parameters += [_parameter(option, panels.get(name)) for name, option in added.items()]
        run.__signature__ = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def _panels(declaration: Callable[..., Any]) -> dict[str, str | None]:
    panels: dict[str, str | None] = dict.fromkeys(options_of(declaration), _PANELS.get(declaration.__name__))
    for group in groups_of(declaration).values():
        panels |= _panels(group)
    return panels


def _parameter(option: Option, panel: str | None = None) -> inspect.Parameter:
    name, about, default = option.name, option.about, option.default
    flags = about.flags or ((f"-{name}", flag_of(name)) if len(name) == 1 else (flag_of(name),))
    if default is True:
        flags = (f"{flag_of(name)}/{flag_of('no_' + name)}",)
    described = typer.Option(
        *flags,
        help=about.help,
        metavar=about.metavar,
        rich_help_panel=panel,
        show_default=not isinstance(default, bool | tuple | None),
    )
    annotation = Annotated[_shell_type(option), described]  # type: ignore[valid-type]
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if default == () else default,
        annotation=annotation,
    )


def _shell_type(option: Option) -> Any:
    """A sequence is an option that may be repeated. What has no plain type is given as text."""
    alternatives = [each for each in members(option.type) if each is not type(None)]
    if any(get_origin(each) is Sequence and str in members(get_args(each)[0]) for each in alternatives):
        return list[str] | None
    is_plain = len(alternatives) == 1 and (alternatives[0] in (bool, int, float) or option.choices)
    return option.type if is_plain else str | None
