"""Streams a text file of any encoding as blocks of UTF-8."""

import codecs
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO

from connote.errors import InputError, LimitExceeded
from connote_trainer.reading import grids
from connote_trainer.reading.options import MAX_LINE_BYTES


class Decoded:
    """The encoding is named at the first block that is not plain ASCII, however late that comes."""

    def __init__(self, stream: IO[bytes], encoding: str | None) -> None:
        self._stream = stream
        self.encoding = encoding

    def __iter__(self) -> Iterator[bytes]:
        decoder = None
        while block := self._stream.read(grids.BLOCK_BYTES):
            if not self.encoding and block.isascii() and b"\0" not in block[:4]:
                yield block
                continue
            if not self.encoding:
                block += self._stream.readline(1 << 16)  # Half a character would mislead.
                self.encoding = _detect(block)
            decoder = decoder or codecs.getincrementaldecoder(self.encoding)(errors="replace")
            try:
                # Files that were joined end to end have byte-order marks in the middle too.
                yield decoder.decode(block).replace("\ufeff", "").encode()
            except UnicodeError as error:
                raise InputError(f"cannot be read as {self.encoding}: {error}") from error
        if decoder:
            yield decoder.decode(b"", final=True).encode()


def _detect(block: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if "\0" not in block.decode():
            return "utf-8"
    import chardet

    # Only lines with other characters say anything about the encoding.
    wide = b"\0" in block[:4] or block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = [line.replace(b"\0", b"") for line in block.split(b"\n") if not line.isascii()]
    # A few rows cut in the middle of a character must not decide for all the others.
    intact = [line for line in lines if line.decode(errors="ignore").encode() == line]
    sample = block if wide else b"\n".join(intact if 2 * len(intact) > len(lines) else lines)
    # With every encoding allowed, a few Windows-1252 characters pass for some long-forgotten one.
    era = chardet.EncodingEra.MODERN_WEB
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, encoding_era=era, prefer_superset=True, max_bytes=32_000
    )
    # One or two accents leave a near tie, which goes to the encoding that most such files are in.
    best = max(
        guesses, key=lambda guess: guess["confidence"] * (1 + (guess["encoding"] == "Windows-1252") / 4)
    )
    if not best["encoding"]:
        raise InputError("not a text file, a workbook or Parquet. If it is text, name its --encoding.")
    return best["encoding"].lower()


def whole_lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Recut blocks so that each ends with a line end."""
    rest = b""
    for block in blocks:
        block = rest + block
        # A last `\r` may be half of a `\r\n`.
        cut = max(block.rfind(b"\n"), block.rfind(b"\r", 0, -1)) + 1
        rest = block[cut:]
        if len(rest) > MAX_LINE_BYTES:
            raise LimitExceeded(f"a line is longer than the limit of {MAX_LINE_BYTES:,} bytes.")
        if cut:
            yield block[:cut]
    if rest:
        yield rest + b"\n"


def lines_of(blocks: Iterable[bytes]) -> Iterator[bytes]:
    return chain.from_iterable(map(bytes.splitlines, whole_lines(blocks)))
