"""How the store fails."""

from connote.errors import ConnoteError, NotFound


class StoreError(ConnoteError):
    """The database or the local cache cannot be reached, read or written."""

    type = "unavailable_error"
    code = "store_unavailable"


class NoModel(StoreError):
    code = "no_model"


class DamagedVersion(StoreError):
    code = "damaged_version"


class NewerFormat(StoreError):
    code = "newer_format"


class UnknownModel(NotFound):
    code = "unknown_model"
