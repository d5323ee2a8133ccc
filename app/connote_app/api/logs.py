"""One JSON object a line on stderr, or plain lines on a terminal. No log holds a request's words or text."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

_logger = logging.getLogger("connote")


def log(event: str, message: str, level: int = logging.INFO, /, **fields: Any) -> None:
    _logger.log(level, message, extra={"fields": {"event": event, **fields}})


def log_fault(message: str, **fields: Any) -> None:
    """Log the exception that is being handled."""
    _logger.exception(message, extra={"fields": {"event": "fault", **fields}})


def configure_logs() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    _logger.setLevel(logging.INFO)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {"event": record.name}),
        }
        if record.exc_info:
            # An exception's message can quote the input, so only its type and its place are logged.
            _, error, frames = record.exc_info
            entry |= {"exception": type(error).__name__, "traceback": "".join(traceback.format_tb(frames))}
        if sys.stderr.isatty():
            parts = (entry["message"], entry.get("traceback", "").rstrip(), entry.get("exception"))
            return "\n".join(filter(None, parts))
        return json.dumps(entry)
