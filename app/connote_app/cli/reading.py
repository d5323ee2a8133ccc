"""The report on what was read, and `connote inspect`."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from connote_app.cli.declared import taking
from connote_app.cli.options import JsonOption
from connote_app.cli.output import print_json, printable
from connote_trainer.reading.options import ReadOptions

if TYPE_CHECKING:
    from rich.console import Console

    from connote_trainer.reading.report import Report, Tally

_SHOWN_FILES = 8
_SHOWN_DOMAINS = 60
_MISSING = {"--rating": "ratings", "--label": "labels", "--domain": "categories", "--date": "dates"}


Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="Review files, folders, zip archives or globs.")
]


@taking()
def inspect(files: Files, reading: ReadOptions, as_json: JsonOption = False) -> None:
    """Show how files would be read: the columns chosen, rows kept and skipped, ratings and categories."""
    from rich.console import Console

    from connote_trainer.scratch import opened_reviews

    with opened_reviews(files, reading) as reviews:
        report = reviews.report
    if as_json:
        print_json(report.as_dict())
    else:
        print_report(report, Console())


def print_report(report: "Report", console: "Console") -> None:
    from rich.text import Text

    def say(line: str = "", style: str = "") -> None:
        console.print(Text(printable(line), style), soft_wrap=True)

    def say_tally(tally: "Tally", verb: str) -> None:
        for what, count in tally.counts.items():
            only_file = f"{report.files[0].name}, " if len(report.files) == 1 else ""
            examples = "; ".join(example.removeprefix(only_file) for example in tally.examples[what])
            say(f"  {count:,} {verb}: {what}" + (f" ({examples})" if examples else ""), "yellow")

    for file in report.files[:_SHOWN_FILES]:
        kind = f"{file.format}, {file.encoding}" if file.encoding else file.format
        say(f"{file.name} ({kind}): {file.rows:,} rows", "bold")
        columns = {
            role: name if isinstance(name, str) else (" + " if role == "text" else " > ").join(name)
            for role, name in file.columns.items()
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
    for option, names in report.suggestions.items():
        shown = ", ".join(repr(name[:60]) for name in names[:_SHOWN_FILES])
        say(f"  No column of {_MISSING[option]} was found. {option} could name: {shown}", "yellow")
    say("Labels: " + ", ".join(f"{count:,} {label}" for label, count in report.labels.items()), "bold")
    if report.scale and report.ratings:
        say(f"Ratings, on a scale of {report.scale[0]:g}-{report.scale[1]:g}", "bold")
        for line in _histogram(report.ratings):
            say(line)
    if report.dates:
        say(f"Dates: {' to '.join(report.dates)}", "bold")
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
