"""What words mean, and how they feel, in each category of a review corpus."""

import os
from typing import TYPE_CHECKING

from connote.errors import ConnoteError

if TYPE_CHECKING:
    from connote.model import Model

__all__ = ["ConnoteError", "load"]


def load(model: str | None = None, store: str | os.PathLike[str] | None = None) -> "Model":
    """Open `name@version`, or a name's live version, or the live default.

    `store` is a database URL or a file's path. It defaults to CONNOTE_STORE, and then to `connote.db`.
    """
    from connote.snapshot import open_version
    from connote.store import Store

    opened = Store(store)
    try:
        return open_version(opened, opened.find(model))
    finally:
        opened.database.engine.dispose()
