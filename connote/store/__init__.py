"""One SQL database of immutable model versions. The trainer and the service share nothing else."""

from connote.store.errors import DamagedVersion, NewerFormat, NoModel, StoreError, UnknownModel
from connote.store.store import Store
from connote.store.versions import (
    DEFAULT_NAME,
    FORMAT,
    Published,
    Version,
    check_name,
    formerly_live,
    resolve,
)

__all__ = [
    "DEFAULT_NAME",
    "FORMAT",
    "DamagedVersion",
    "NewerFormat",
    "NoModel",
    "Published",
    "Store",
    "StoreError",
    "UnknownModel",
    "Version",
    "check_name",
    "formerly_live",
    "resolve",
]
