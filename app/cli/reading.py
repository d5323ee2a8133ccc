"""The reading options that several commands share, the report on what was read, and `connote inspect`."""

import functools
import inspect as signatures
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.output import print_json, printable
from trainer.reading.options import ReadOptions, parse_scale

if TYPE_CHECKING:
    from rich.console import Console

    from trainer.reading.report import Report, Tally

_SHOWN_FILES = 8
_SHOWN_DOMAINS = 60


def _option(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Reading", show_default=False)


Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="Review files, folders, zip archives or globs.")
]
Text = Annotated[str | None, _option("--text", "COL", "Column of review text.")]
Rating = Annotated[str | None, _option("--rating", "COL", "Column of stars or other ratings.")]
Label = Annotated[str | None, _option("--label", "COL", "Column of labels, such as positive and negative.")]
Domain = Annotated[
    list[str] | None,
    _option("--domain", "COL", "Column of category paths; or repeat it, one column per level."),
]
Scale = Annotated[str | None, _option("--scale", "LOW-HIGH", "The ratings' scale, if not 1-5.")]
Catalog = Annotated[str | None, _option("--catalog", "FILE", "Product catalogue that holds the categories.")]
Key = Annotated[str | None, _option("--key", "COL[=COL]", "Column that joins reviews to the catalogue.")]
Separator = Annotated[str, _option("--separator", "TEXT", "What splits a category path, if not '>'.")]
Depth = Annotated[int | None, _option("--depth", "N", "Keep only the top N levels of each category.")]
User = Annotated[str | None, _option("--user", "COL", "Column that identifies the reviewer.")]
Product = Annotated[str | None, _option("--product", "COL", "Column that identifies what is reviewed.")]
Unrated = Annotated[str | None, _option("--unrated", "VALUE", "A value that means no rating, such as 0.")]
NoLabels = Annotated[bool, _option("--no-labels", None, "Ignore ratings and labels.")]
NoHeader = Annotated[bool, _option("--no-header", None, "There is no header: name columns by number.")]
Encoding = Annotated[
    str | None, _option("--encoding", "NAME", "Text encoding, if the one detected is wrong.")
]


def read_options(
    text: Text = None,
    rating: Rating = None,
    label: Label = None,
    domain: Domain = None,
    scale: Scale = None,
    catalog: Catalog = None,
    key: Key = None,
    separator: Separator = ">",
    depth: Depth = None,
    user: User = None,
    product: Product = None,
    unrated: Unrated = None,
    no_labels: NoLabels = False,
    no_header: NoHeader = False,
    encoding: Encoding = None,
) -> ReadOptions:
    return ReadOptions(
        text=text,
        rating=rating,
        label=label,
        domain=tuple(domain or ()),
        scale=parse_scale(scale) if scale else None,
        catalog=catalog,
        key=key,
        separator=separator,
        depth=depth,
        user=user,
        product=product,
        unrated=unrated,
        labels=not no_labels,
        header=not no_header,
        encoding=encoding,
    )


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options in place of its parameter `reading: ReadOptions`.

    A parameter of the command's own, such as another `domain`, replaces the option of that name.
    """
    own = signatures.signature(command, eval_str=True).parameters
    shared = {
        name: each for name, each in signatures.signature(read_options).parameters.items() if name not in own
    }

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        reading = read_options(**{name: arguments.pop(name) for name in shared})
        command(**arguments, reading=reading)

    parameters = [each for each in (*own.values(), *shared.values()) if each.name != "reading"]
    run.__signature__ = signatures.Signature(  # type: ignore[attr-defined]
        [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
    )
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


@with_read_options
def inspect(
    files: Files,
    reading: ReadOptions,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show how files would be read: the columns chosen, rows kept and skipped, ratings and categories."""
    from rich.console import Console

    from trainer.reading import read_reviews

    with tempfile.TemporaryDirectory(prefix="connote-") as workdir:
        report = read_reviews(files, reading, Path(workdir)).report
    if as_json:
        print_json(report.as_dict())
    else:
        print_report(report, Console())


def print_report(report: "Report", console: "Console") -> None:
    from rich.text import Text as Plain

    def say(line: str = "", style: str = "") -> None:
        console.print(Plain(printable(line), style), soft_wrap=True)

    def say_tally(tally: "Tally", verb: str) -> None:
        for what, count in tally.counts.items():
            only_file = f"{report.files[0].name}, " if len(report.files) == 1 else ""
            examples = "; ".join(example.removeprefix(only_file) for example in tally.examples[what])
            say(f"  {count:,} {verb}: {what}" + (f" ({examples})" if examples else ""), "yellow")

    for file in report.files[:_SHOWN_FILES]:
        kind = f"{file.format}, {file.encoding}" if file.encoding else file.format
        say(f"{file.name} ({kind}): {file.rows:,} rows", "bold")
        columns = {
            role: name if isinstance(name, str) else " > ".join(name) for role, name in file.columns.items()
        }
        if not report.catalog:
            columns.setdefault("domain", "(the file's name)")
        say("  " + ", ".join(f"{role.replace('_', ' ')}: {name}" for role, name in columns.items()))
    if len(report.files) > _SHOWN_FILES:
        say(f"and {len(report.files) - _SHOWN_FILES:,} more files")
    if catalog := report.catalog:
        say(f"Catalogue {catalog.name}: {catalog.match_rate:.1%} of reviews matched", "bold")
        say(f"  domain: {' > '.join(catalog.domain)}")

    say(f"Kept {report.kept:,} of {report.rows:,} rows", "bold")
    say_tally(report.skipped, "skipped")
    say_tally(report.notes, "noted")
    say("Labels: " + ", ".join(f"{count:,} {label}" for label, count in report.labels.items()), "bold")
    if report.scale and report.ratings:
        say(f"Ratings, on a scale of {report.scale[0]:g}-{report.scale[1]:g}", "bold")
        for line in _histogram(report.ratings):
            say(line)
    say(f"Categories: {len(report.domains):,}", "bold")
    for line in _tree(report.domains):
        say(line)


def _histogram(ratings: dict[str, int]) -> list[str]:
    values = [float(rating) for rating in ratings]
    if len(ratings) > 12:  # Too many for a line each.
        step = (values[-1] - values[0]) / 10
        bins: Counter[str] = Counter()
        for value, count in zip(values, ratings.values(), strict=True):
            low = values[0] + step * min(int((value - values[0]) / step), 9)
            bins[f"{low:.3g}-{low + step:.3g}"] += count
        ratings = bins
    width, most = max(map(len, ratings)), max(ratings.values())
    return [
        f"  {rating:>{width}} {count:>10,} {'#' * round(30 * count / most)}"
        for rating, count in ratings.items()
    ]


def _tree(domains: dict[str, int]) -> list[str]:
    """The categories with their subcategories' reviews included; of a large tree, the largest."""
    from connote.taxonomy import ROOT_NAME

    totals: Counter[tuple[str, ...]] = Counter()
    for domain, count in domains.items():
        path = tuple(("(no category)" if domain == ROOT_NAME else domain).split(" > "))
        totals.update({path[:depth]: count for depth in range(1, len(path) + 1)})
    shown = sorted(totals, key=lambda path: (-totals[path], len(path)))[:_SHOWN_DOMAINS]
    lines = [f"  {totals[path]:>10,} {'  ' * (len(path) - 1)}{path[-1]}" for path in sorted(shown)]
    if len(totals) > len(shown):
        lines.append(f"  and {len(totals) - len(shown):,} smaller ones, which --json lists")
    return lines
