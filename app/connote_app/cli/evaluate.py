"""`connote evaluate`."""

from typing import Annotated, Any

import typer

import connote
from connote_app.cli.declared import taking
from connote_app.cli.options import JsonOption, ModelOption, StoreOption
from connote_app.cli.output import print_json, print_table, say
from connote_app.cli.reading import Files
from connote_trainer.reading.options import ReadOptions

_FIGURES = {"accuracy": "accuracy", "macro_f1": "macro-F1", "calibration_error": "ECE"}
_SHOWN_UNKNOWN = 10


@taking()
def evaluate(
    files: Files,
    reading: ReadOptions,
    baseline: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            show_default="cross-validation on the judged reviews",
            help="Train the TF-IDF baseline on this, usually the model's training file. May be repeated.",
        ),
    ] = None,
    model: ModelOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Judge a model on held-out reviews, beside a TF-IDF baseline."""
    reply = connote.evaluate(connote.load(model, store), files, baseline=baseline or None, **vars(reading))
    if as_json:
        return print_json(reply)
    say(f"{reply['model']} ({reply['method']}) on {reply['overall']['reviews']:,} reviews")
    print_table([_row(figures) for figures in (reply["overall"], *reply["domains"])])
    for line in _notes(reply):
        say(line)
    return None


def _row(figures: dict[str, Any]) -> dict[str, Any]:
    ours, theirs = figures["sentiment"] or {}, figures["baseline"] or {}
    row = {"domain": figures["domain"], "reviews": figures["reviews"]}
    for key, name in _FIGURES.items():
        row |= {name: ours.get(key), f"TF-IDF {name}": theirs.get(key)}
    return {**row, "log-lik.": figures["log_likelihood"]}


def _notes(reply: dict[str, Any]) -> list[str]:
    lines, baseline, sentiment = [], reply["baseline"], reply["overall"]["sentiment"]
    if baseline or sentiment:
        labelled = (sentiment or reply["overall"]["baseline"])["reviews"]
        lines.append(
            f"Sentiment figures cover the {labelled:,} positive and negative reviews. "
            "ECE is the calibration error: lower is better."
        )
    if sentiment and sentiment["unknown"]:
        lines.append(f"The model answered 'unknown' for {sentiment['unknown']:.1%}, which counts as wrong.")
    if baseline and baseline["training"] == "file":
        lines.append(f"TF-IDF was trained on {baseline['reviews']:,} reviews from --baseline.")
    elif baseline:
        lines.append(
            f"TF-IDF was cross-validated on these reviews ({baseline['folds']} folds), so it did not learn "
            "from the model's data. For equal terms, add --baseline TRAINING_FILE."
        )
    lines += [f"Rows skipped, {reason}: {count:,}" for reason, count in reply["input"]["skipped"].items()]
    unknown = list(reply["unknown_domains"].items())
    lines += [f"The model has no {path!r}; {node} answered." for path, node in unknown[:_SHOWN_UNKNOWN]]
    if len(unknown) > _SHOWN_UNKNOWN:
        lines.append(f"It lacks {len(unknown) - _SHOWN_UNKNOWN:,} more categories, which --json lists.")
    return lines + reply["notes"]
