"""Sorts rows by fingerprint on disk, in memory that does not grow with their number.

Rows are written as sorted runs. Fingerprints are uniform, so equal ranges of them hold equal shares
of the rows, and a range is read by taking one slice from every run. The slices are read, not
mapped: mapping a thousand runs would keep gigabytes of their neighbours resident.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

RUN_BYTES = 16 << 20
RANGE_BYTES = 6 << 20
# Past this many, ranges grow instead: the number of slices is that of runs times that of ranges.
_MAX_RANGES = 2048

# All that is known of a row but its text.
FACTS = np.dtype(
    [
        ("fingerprint", np.uint64),
        ("position", np.int64),  # Row numbers, counted on from one table to the next.
        ("user", np.uint64),
        ("product", np.uint64),
        ("day_first", np.int32),  # The date, in either reading.
        ("month_first", np.int32),
        ("length", np.int32),  # Of the text, in bytes. `Spill.add` fills it in.
        ("placing", np.int32),
        ("value", np.float32),
        ("kind", np.int8),
    ],
    align=True,
)
Facts = NDArray[np.void]


class Spill:
    def __init__(self, stem: Path) -> None:
        self._facts_file, self._text_file = stem.with_suffix(".facts"), stem.with_suffix(".text")
        self._runs: list[tuple[int, int]] = []  # The rows and the bytes of text in each.
        self._pending: list[tuple[Facts, pa.Array]] = []
        self._pending_bytes = 0

    def add(self, facts: Facts, text: pa.Array) -> None:
        if len(facts):
            facts["length"] = pc.binary_length(text).to_numpy()
            self._pending.append((facts, text))
            self._pending_bytes += facts.nbytes + text.nbytes
        if self._pending_bytes >= RUN_BYTES:
            self.flush()

    def flush(self) -> None:
        """Write what has been added as one run."""
        if not self._pending:
            return
        facts = np.concatenate([facts for facts, _ in self._pending], dtype=FACTS)
        text = pa.concat_arrays([text for _, text in self._pending])
        self._pending, self._pending_bytes = [], 0
        order = np.argsort(facts["fingerprint"])
        size = int(facts["length"].sum())
        with self._facts_file.open("ab") as facts_file, self._text_file.open("ab") as text_file:
            facts_file.write(facts[order].data)
            text_file.write(text.take(order).buffers()[2][:size])
        self._runs.append((len(facts), size))

    def facts(self) -> Iterator[Facts]:
        """Yield the rows of each range. Ranges ascend, but are not sorted within."""
        for facts_cuts, _ in self._ranges(sum(rows for rows, _ in self._runs) * FACTS.itemsize * 4):
            yield _gather(self._facts_file, facts_cuts).view(FACTS)

    def facts_and_text(self) -> Iterator[tuple[Facts, pa.Array]]:
        size = sum(rows * FACTS.itemsize * 4 + text for rows, text in self._runs)
        for facts_cuts, text_cuts in self._ranges(size):
            facts = _gather(self._facts_file, facts_cuts).view(FACTS)
            buffers = map(pa.py_buffer, (_offsets(facts), _gather(self._text_file, text_cuts)))
            yield facts, pa.LargeStringArray.from_buffers(len(facts), *buffers)

    def _ranges(self, size: int) -> Iterator[NDArray[np.int64]]:
        """For each range that has rows: its start and end, in both files, in every run."""
        count = min(size // RANGE_BYTES + 1, _MAX_RANGES)
        bounds = np.array([(index << 64) // count for index in range(count)], np.uint64)
        cuts = np.empty((2, len(self._runs), count + 1), np.int64)
        facts_start = text_start = 0
        for run, (rows, text_size) in enumerate(self._runs):
            facts = np.fromfile(self._facts_file, FACTS, rows, offset=facts_start)
            at = np.append(np.searchsorted(facts["fingerprint"], bounds), rows)
            cuts[:, run] = facts_start + at * FACTS.itemsize, text_start + _offsets(facts)[at]
            facts_start, text_start = facts_start + facts.nbytes, text_start + text_size
        for index in np.flatnonzero(np.diff(cuts[0]).any(axis=0)):
            yield cuts[:, :, index : index + 2]


def _offsets(facts: Facts) -> NDArray[np.int64]:
    return np.append(0, np.cumsum(facts["length"], dtype=np.int64))


def _gather(path: Path, cuts: NDArray[np.int64]) -> NDArray[np.uint8]:
    data = np.empty(np.diff(cuts).sum(), np.uint8)
    unfilled = data.data
    with path.open("rb") as file:
        for start, end in cuts.tolist():
            file.seek(start)
            if file.readinto(unfilled[: end - start]) != end - start:
                raise OSError(f"{path} was cut short while in use")
            unfilled = unfilled[end - start :]
    return data
