"""Text with no columns: a review a line, fastText's labelled lines, or a review a file."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from connote_trainer.reading.formats.decoding import Decoded, lines_of
from connote_trainer.reading.formats.records import record_grids
from connote_trainer.reading.grids import Grid, Wanted, as_text
from connote_trainer.reading.names import label_names
from connote_trainer.reading.options import MAX_LINE_BYTES
from connote_trainer.reading.ratings import Kind, parse_mark
from connote_trainer.reading.sources import Folder

FASTTEXT_LABEL = re.compile(r"__label__(\S+)(?: ,(?= ))?")


def read_lines(blocks: Iterable[bytes], labelled: bool, wanted: Wanted) -> Iterator[Grid]:
    def record(line: str) -> dict[str, str]:
        if not labelled:
            return {"text" if wanted.header else "1": line}
        # Beside a sentiment, a line's other labels are its categories.
        labels = FASTTEXT_LABEL.findall(line)
        marks = [label for label in labels if parse_mark(label).kind != Kind.UNREADABLE] or labels
        others = [[label] for label in labels if label not in marks]
        fields = {"text": FASTTEXT_LABEL.sub("", line).strip(), "label": " ".join(marks)}
        return fields | ({"category": as_text(others)} if others else {})

    lines = enumerate(map(bytes.decode, lines_of(blocks)), 1)
    records = ((number, record(line)) for number, line in lines if line.strip())
    return record_grids(records, "fastText" if labelled else "a review a line", "line", wanted)


def read_folder(folder: Folder, wanted: Wanted) -> Iterator[Grid]:
    def records() -> Iterator[dict[str, str]]:
        first, labels = folder.files[0], label_names(file.parts[-1] for file in folder.files)
        with zipfile.ZipFile(first.path) if first.member else nullcontext() as archive:
            for file in folder.files:
                with file.open(archive) as stream:
                    content = stream.read(MAX_LINE_BYTES)  # Enough to be refused as too long a review.
                text = b"".join(Decoded(io.BytesIO(content), wanted.encoding)).decode()
                label = {"label": labels.get(file.parts[-1], "")} if labels else {}
                yield {"file": file.parts[-1], "text": text.strip(), **label}

    return record_grids(enumerate(records(), 1), "a review a file", "file", wanted)
