"""A small file is read, or refused by a named limit, in little memory."""

import bz2
import gzip
import io
import json
import struct
import subprocess
import sys

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from connote.errors import LimitExceeded
from tests.reading.conftest import ROWS, corpus, expected, table
from tests.reading.test_formats import FORMATS, SHEET, workbook

MOST_MEGABYTES = 600
# The peak is that of `inspect` and anything that it starts. The cap only keeps a failure from doing harm.
MEASURE = """
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
subprocess.run([sys.argv[1], "inspect", sys.argv[2], "--json"], stderr=subprocess.STDOUT)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)
"""


def repeated_parquet(length, rows, first=None, in_lists=False, typed=False):
    indices = pa.array([first, *[0] * rows], pa.int32())
    cells = pa.DictionaryArray.from_arrays(indices, ["long " * (length // 5)])
    columns = {"text": cells}
    if in_lists:
        columns = {
            "text": ["Fine"] * len(cells),
            "category": pa.ListArray.from_arrays(range(rows + 2), cells),
        }
    pq.write_table(pa.table(columns), out := io.BytesIO(), store_schema=typed)
    return out.getvalue()


def stray_cell(cell):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=SHEET)))
    book["Data"][cell] = "x"
    book.save(out := io.BytesIO())
    return out.getvalue()


def wrapper(count):
    reviews = ",".join(f'{{"text":"ok {number}","rating":5,"a":[],"b":[],"c":[]}}' for number in range(count))
    return gzip.compress(f'{{"reviews":[{reviews}],"category":"Lamps"}}'.encode(), 1)


LISTS = json.dumps([[str(number)] for number in range(400)])
SMALL_FILES = {
    "a repeated text": (lambda: repeated_parquet(500_000, 20_000, first=0), "100 times"),
    "a repeated text after an empty row": (lambda: repeated_parquet(500_000, 20_000), "100 times"),
    "a repeated categorical": (lambda: repeated_parquet(500_000, 20_000, first=0, typed=True), "100 times"),
    "a repeated text in lists": (lambda: repeated_parquet(500_000, 20_000, in_lists=True), "limit of 300"),
    "a stray cell": (lambda: stray_cell("XFD5000"), "stray cell"),
    "a stray cell in the last row": (lambda: stray_cell("D1048576"), '"kept":5'),
    "a JSON wrapper": (lambda: wrapper(1_000_000), '"kept":1000000'),
    "one endless line": (
        lambda: bz2.compress(b'{"text":"a"}\n{"a":[' + b"[]," * 5_000_000 + b"1]}\n"),
        "8,000,000",
    ),
    "a Python literal": (
        lambda: gzip.compress(b"{'text':'a'}\n{'a':[" + b"None,1," * 1_000_000 + b"]}\n"),
        "damaged",
    ),
    "a wide header": (lambda: gzip.compress(b"text" + b"," * 900_000 + b"\na\n"), "16,384"),
    "short rows under a wide header": (lambda: "text" + "," * 500 + "\na" * 200_000, "100 times"),
    "lists at every level": (
        lambda: table([["a", *[LISTS] * 3]], ["text", "cat1", "cat2", "cat3"]),
        "limit of 200",
    ),
}


@pytest.mark.drill
@pytest.mark.parametrize("kind", SMALL_FILES)
def test_a_small_file_takes_little_memory(save, kind):
    make, answer = SMALL_FILES[kind]
    command = [sys.executable, "-c", MEASURE, sys.executable.rpartition("/")[0] + "/connote", save(make())]
    *output, megabytes = subprocess.run(
        command, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert int(megabytes) < MOST_MEGABYTES
    assert answer.replace(" ", "") in "".join("".join(output).split())


@pytest.mark.parametrize("form", [form for form, content in FORMATS.items() if content[0] in ("{", "[")])
@pytest.mark.parametrize("window", [20, 37, 200])
def test_json_reads_the_same_through_any_window(read, monkeypatch, form, window):
    monkeypatch.setattr("connote_trainer.reading.grids.BLOCK_BYTES", 150 + window)
    assert corpus(read(FORMATS[form])) == expected(ROWS)


@pytest.mark.parametrize(
    "column",
    [
        lambda cells: cells,
        lambda cells: pa.StructArray.from_arrays([cells], ["text"]),
        lambda cells: pa.ListArray.from_arrays(range(len(cells) + 1), cells),
        lambda cells: pa.Array.from_buffers(
            pa.string_view(),
            len(cells),
            [
                None,
                pa.py_buffer(struct.pack("<i4s8x", 10_000, b"long") * len(cells)),
                pa.py_buffer(b"long " * 2000),
            ],
        ),
    ],
    ids=["dictionary", "in a struct", "in lists", "views"],
)
def test_an_arrow_value_counts_in_every_row_that_repeats_it(read, monkeypatch, column):
    monkeypatch.setattr("connote_trainer.reading.sources.FREE_UNPACKED_BYTES", 1000)
    monkeypatch.setattr("connote_trainer.reading.rows.choose_columns", None)  # No row may get that far.
    rows = pa.table({"review": column(pa.DictionaryArray.from_arrays([0] * 500, ["long " * 2000]))})
    with pa.ipc.new_file(out := io.BytesIO(), rows.schema) as writer:
        writer.write(rows)
    with pytest.raises(LimitExceeded, match="100 times"):
        read(out.getvalue())
