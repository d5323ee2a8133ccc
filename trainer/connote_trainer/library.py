"""The public functions that read reviews. Users reach them as `connote.train` and so on."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, TypeVar

from connote.errors import UnknownDomain, for_python
from connote.model import Model
from connote.options import About, build, explained
from connote.queries.sentiment import SentencesOption, TargetsOption, TopicsOption
from connote_trainer.progress import Progress, shown
from connote_trainer.reading.options import ReadOptions
from connote_trainer.recipe import Recipe
from connote_trainer.settings import RunSettings

if TYPE_CHECKING:
    from connote_trainer.reading import Reviews

Function = TypeVar("Function", bound=Callable[..., Any])

_SOURCES = "A path, folder or glob; a list of them; a pandas, Polars or Arrow table; or dictionaries."
Source = Annotated[Any, About(_SOURCES)]
SourceOrReviews = Annotated[Any, About(f"{_SOURCES} Or what `connote.read` returned.")]
ProgressOption = Annotated[
    bool | Progress, About("False is quiet. A function is called with what is being done, and how much is.")
]


def _taking(*declarations: type) -> Callable[[Function], Function]:
    """List in a function's help the options that its `**options` takes."""

    def explain(function: Function) -> Function:
        function.__doc__ = explained(function, *declarations)
        return function

    return explain


@_taking(ReadOptions)
def read(source: Source, **options: Any) -> "Reviews":
    """Read reviews once, to look at their `report` or to train on them several times.

    Columns that are not named are found by their usual names. The text waits in a temporary folder.
    """
    from connote_trainer.scratch import lasting_reviews

    return lasting_reviews(source, *build(options, ReadOptions))


@_taking(Recipe, RunSettings)
def train(reviews: SourceOrReviews, *, progress: ProgressOption = True, **options: Any) -> Model:
    """Learn a model. It answers at once, and `model.save` or `connote.publish` keeps it."""
    from connote_trainer.job import run_job
    from connote_trainer.summary import figures, shortfalls

    recipe, run = build(options, Recipe, RunSettings)
    with shown(progress) as show:
        trained = run_job(reviews, recipe, run, progress=show)
    if trained is None:
        raise SystemExit(0)  # Under torchrun, only rank 0 goes on with the model.
    if progress is True:
        for line in [*figures(trained.tables), *shortfalls(trained.tables)]:
            print(for_python(line), file=sys.stderr)
    return Model.of(trained.tables)


@_taking(ReadOptions)
def evaluate(
    model: Annotated[Model, About("The model to judge.")],
    reviews: SourceOrReviews,
    *,
    baseline: Annotated[
        Any, About("What TF-IDF is trained on: usually the model's own reviews. Default: cross-validation.")
    ] = None,
    **options: Any,
) -> dict[str, Any]:
    """Judge a model on reviews that it has not seen, overall and by domain, beside a TF-IDF baseline."""
    from connote_trainer import evaluation

    (reading,) = build(options, ReadOptions)
    return evaluation.evaluate(model, reviews, reading, baseline)


@_taking(ReadOptions)
def score_file(
    model: Annotated[Model, About("The model that scores.")],
    source: Source,
    output: Annotated[
        str | os.PathLike[str] | BinaryIO,
        About("A file that ends in .csv, .parquet or .jsonl; or a binary stream, which gets CSV."),
    ],
    domain: Annotated[str | None, About("Answers for the rows whose category is missing or unknown.")] = None,
    *,
    domain_column: Annotated[
        str | Sequence[str], About("Column of category paths, or one for each level.")
    ] = (),
    explain: Annotated[bool, About("Add a column of the words that moved each score.")] = False,
    sentences: SentencesOption = False,
    targets: TargetsOption = (),
    topics: TopicsOption = False,
    overwrite: Annotated[bool, About("Replace the output if it exists.")] = False,
    as_json: Annotated[bool, About("Write one JSON object to a stream, in place of CSV.")] = False,
    progress: ProgressOption = True,
    **options: Any,
) -> dict[str, Any]:
    """Write every row of a source, in order, with its sentiment as further columns. Return a summary."""
    from connote_trainer.scoring import RowScorer, score_rows

    (reading,) = build({**options, "domain": domain_column}, ReadOptions)
    try:
        scorer = RowScorer(
            model, domain, explain=explain, sentences=sentences, targets=targets, topics=topics
        )
    except UnknownDomain as error:  # In training, the same option names a column.
        raise UnknownDomain(f"{error.message} To name a column of categories, use --domain-column.") from None
    with shown(progress) as show:
        return score_rows(scorer, source, reading, output, show, overwrite=overwrite, as_json=as_json)
