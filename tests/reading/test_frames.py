import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from connote_trainer.reading import ReadOptions, read_reviews, read_verbatim
from tests.reading.conftest import ROWS, corpus, expected, listed, stream, table
from tests.reading.test_formats import COLUMNS, RECORDS
from tests.refusals import refused

LISTS = {**COLUMNS, "category": [path.split(" > ") for path in COLUMNS["category"]]}
FRAMES = {
    "pandas": lambda: pd.DataFrame(COLUMNS, index=list("abcde")),
    "pandas categories": lambda: pd.DataFrame(COLUMNS).astype("category"),
    "pandas of mixed types": lambda: pd.DataFrame(
        {**COLUMNS, "rating": [5, "1", 3.0, "4 stars", np.int8(2)], 7: [1, "a", None, pd.NA, object()]}
    ),
    "pandas of arrays": lambda: pa.table(LISTS).to_pandas(),
    "two pandas": lambda: [pd.DataFrame(RECORDS[:2]), pd.DataFrame(RECORDS[2:])],
    "Polars": lambda: pl.DataFrame(COLUMNS),
    "Polars categories": lambda: pl.DataFrame(COLUMNS).cast({"category": pl.Categorical}),
    "Polars lists": lambda: pl.DataFrame(LISTS),
    "Arrow": lambda: pa.table(COLUMNS),
    "Arrow stream": lambda: pa.table(COLUMNS).to_reader(2),
    "columns": lambda: {**COLUMNS, "rating": np.array(COLUMNS["rating"]), "text": iter(COLUMNS["text"])},
    "dictionaries": lambda: RECORDS,
    "dictionaries of arrays": lambda: pa.table(LISTS).to_pandas().to_dict("records"),
    "generator": lambda: (record for record in RECORDS),
}


@pytest.mark.parametrize("form", FRAMES)
def test_a_table_in_memory_reads_as_its_file_does(read, tmp_path, form):
    reviews = read_reviews(FRAMES[form](), ReadOptions(), tmp_path)
    assert corpus(reviews) == expected()
    assert stream(reviews) == stream(read(table()))
    parts = list(read_verbatim(FRAMES[form](), ReadOptions()))
    assert [text for part in parts for text in part.texts] == [row[0] for row in ROWS]
    assert [row["text"] for part in parts for row in part.rows] == [row[0] for row in ROWS]


def test_a_long_table_without_categories_is_at_the_root_and_keeps_its_rows(tmp_path, small_blocks):
    frame = pd.DataFrame({"text": [pd.NA, np.nan, 7, *(f"review {row}" for row in range(4, 900))]})
    reviews = read_reviews(frame, ReadOptions(), tmp_path)
    assert (reviews.paths, reviews.report.skipped.counts) == ([()], {"empty text": 2})
    rows = {row["text"]: row["row"] for row in listed(reviews)}
    assert rows == {"7": 3} | {f"review {row}": row for row in range(4, 900)}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"text": "One review"}, "list of one dictionary"),
        ({"text": ["a", "b"], "rating": [5]}, "'rating' has 1 rows"),
        (pl.Series(["a"]), "named columns"),
        (pd.DataFrame({"said": ["a"]}), "'said'.*--text"),
        (pd.DataFrame({"text": []}), "No reviews"),
        ([], "No reviews"),
        ([("a", 5)], "tuple"),
        (None, "NoneType"),
    ],
)
def test_what_is_no_table_of_reviews_is_refused(tmp_path, given, message):
    with refused(message):
        read_reviews(given, ReadOptions(), tmp_path)


def test_a_hugging_face_data_set_keeps_the_names_of_its_labels(tmp_path):
    about = '{"info": {"features": {"label": {"_type": "ClassLabel", "names": ["positive", "negative"]}}}}'
    table = pa.table({"text": ["Lovely", "Awful"], "label": [0, 1]}, metadata={"huggingface": about})

    class Dataset:
        """As in the `datasets` library, its plain rows hold bare numbers."""

        def __iter__(self):
            return iter(table.to_pylist())

        def with_format(self, name):
            return {"arrow": table}[name]

    reviews = read_reviews(Dataset(), ReadOptions(), tmp_path)
    assert {row["text"]: row["label"] for row in listed(reviews)} == {"Lovely": 1, "Awful": 0}


def test_one_review_is_read_as_a_list_of_one_dictionary(tmp_path):
    assert len(read_reviews([{"text": "One review"}], ReadOptions(), tmp_path)) == 1


@pytest.mark.parametrize("compression", ["uncompressed", "zstd"])
def test_arrow_files_from_polars(read, tmp_path, compression):
    frame = pl.concat([pl.DataFrame(RECORDS[:2]), pl.DataFrame(RECORDS[2:])], rechunk=False)
    frame = frame.cast({"category": pl.Categorical})
    frame.write_ipc(tmp_path / "written.arrow", compression=compression)
    frame.lazy().sink_ipc(tmp_path / "sunk.arrow", compression=compression)
    frame.write_ipc_stream(tmp_path / "streamed.arrow", compression=compression)
    for name in ("written", "sunk", "streamed"):
        assert corpus(read(tmp_path / f"{name}.arrow")) == expected()
