"""Sorts rows by fingerprint on disk, in memory that does not grow with their number.

Rows are written as sorted runs. Fingerprints are uniform, so equal ranges of them hold equal shares
of the rows, and a range is read by taking one slice from every run.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

RUN_BYTES = 16 << 20
RANGE_BYTES = 6 << 20
# Past this many, ranges grow instead: the number of slices is that of runs times that of ranges.
_MAX_RANGES = 1024


class Spill:
    def __init__(self, path: Path, schema: pa.Schema) -> None:
        self._path = path
        self._file = pa.OSFile(str(path), "wb")
        self._writer = pa.ipc.new_file(self._file, schema)
        self._pending: list[pa.RecordBatch] = []
        self._pending_bytes = 0
        self._bytes = 0

    def add(self, batch: pa.RecordBatch) -> None:
        if len(batch):
            self._pending.append(batch)
            self._pending_bytes += batch.nbytes
        if self._pending_bytes >= RUN_BYTES:
            self._write_run()

    def finish(self) -> None:
        self._write_run()
        self._writer.close()
        self.close()

    def close(self) -> None:
        self._file.close()

    def ranges(self, columns: Sequence[str]) -> Iterator[pa.RecordBatch]:
        """Yield the rows of each range, ranges in ascending order but unsorted within."""
        size = self._bytes if "text" in columns else self._bytes // 4
        count = min(size // RANGE_BYTES + 1, _MAX_RANGES)
        bounds = np.array([(index << 64) // count for index in range(count)], np.uint64)
        cuts = np.array([self._cuts(run, bounds) for run in self._runs()], np.int32).reshape(-1, count + 1)
        for starts, ends in pairwise(cuts.T):
            runs = zip(self._runs(), starts.tolist(), ends.tolist(), strict=True)
            if slices := [
                run.select(columns).slice(start, end - start) for run, start, end in runs if end > start
            ]:
                yield pa.concat_batches(slices)

    def _runs(self) -> Iterator[pa.RecordBatch]:
        # Mapped anew for each range, so that the pages read do not pile up in this process.
        with pa.memory_map(str(self._path)) as mapped:
            reader = pa.ipc.open_file(mapped)
            yield from map(reader.get_batch, range(reader.num_record_batches))

    @staticmethod
    def _cuts(run: pa.RecordBatch, bounds: np.ndarray) -> np.ndarray:
        return np.append(np.searchsorted(run["fingerprint"].to_numpy(), bounds), len(run))

    def _write_run(self) -> None:
        if self._pending:
            run = pa.concat_batches(self._pending)
            self._bytes += self._pending_bytes
            self._pending, self._pending_bytes = [], 0
            self._writer.write_batch(run.take(np.argsort(run["fingerprint"].to_numpy())))
