"""The models that a worker has open. It follows the store, and swaps in a new version once that is ready."""

import logging
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from connote.errors import ConnoteError
from connote.model import Model
from connote.snapshot import open_version
from connote.store import (
    DamagedVersion,
    NewerFormat,
    NoModel,
    Store,
    StoreError,
    Version,
    formerly_live,
    resolve,
)
from connote_app.api.logs import log, log_fault
from connote_app.api.settings import Settings


class Opened:
    """A version's model. Each user takes it and gives it back, and the last one closes it."""

    def __init__(self, version: Version, model: Model) -> None:
        self.version, self.model = version, model
        self._users, self._counting = 1, threading.Lock()

    def take(self) -> bool:
        """False if it has just been closed."""
        with self._counting:
            self._users += bool(self._users)
            return bool(self._users)

    def give_back(self) -> None:
        with self._counting:
            self._users -= 1
            if not self._users:
                self.model.close()

    def __enter__(self) -> Model:
        return self.model

    def __exit__(self, *_: object) -> None:
        self.give_back()


class LoadingWorkers:
    """Those that have yet to load a model. The supervisor makes a file for each, and each removes one."""

    def __init__(self) -> None:
        self._folder = os.environ.get("_CONNOTE_LOADING_WORKERS")
        self._has_left = False

    def leave(self) -> None:
        if self._has_left:
            return
        self._has_left = True
        for file in self._files():
            with suppress(FileNotFoundError):  # Another worker was quicker.
                file.unlink()
                return

    def remain(self) -> bool:
        return bool(self._files())

    def _files(self) -> list[Path]:
        return list(Path(self._folder).glob("*")) if self._folder else []


class LiveModels:
    """A request takes one `Model` and keeps it, so no reply mixes versions."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store = Store(settings.store)
        self.versions: list[Version] = []
        """The catalogue, as last read."""
        self.store_problem: ConnoteError | None = None
        self.loading_workers = LoadingWorkers()
        self._problem: ConnoteError = NoModel("The model is loading.")
        self._default = settings.model or ""
        # Readers take no lock: writers replace `_followed` whole, and each step on `_pinned` is atomic.
        self._followed: dict[str, Opened] = {}
        self._pinned: OrderedDict[str, Opened] = OrderedDict()
        self._loaded: dict[str, Opened] = {}
        self._failures: dict[str, tuple[float, ConnoteError]] = {}
        self._changing = threading.Lock()
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._follow, name="follow-store", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def ready(self, name: str | None = None) -> Version | None:
        """The version, if it is open. This never waits."""
        opened = self._find(name)
        return opened.version if opened else None

    def unreadiness(self) -> StoreError:
        """Why the default model is not open. Whatever the cause, the server is unavailable."""
        problem = self._problem
        error = StoreError(problem.message, param=problem.param, candidates=problem.candidates)
        error.type, error.code = problem.type, problem.code
        return error

    def borrow(self, name: str | None = None) -> Opened | None:
        """The model for one `with` block, if it is open. This never waits."""
        opened = self._find(name)
        return opened if opened and opened.take() else None

    def open(self, name: str | None = None) -> Opened:
        """The same, loaded if need be. From then on, a bare name follows its live version."""
        with self._change():
            opened = self._find(name) or self._open(name)
            opened.take()
            return opened

    def _find(self, name: str | None) -> Opened | None:
        name = name or self._default
        followed = self._followed
        if name in followed:
            return followed[name]
        for opened in followed.values():
            if opened.model.name == name:
                return opened
        with suppress(KeyError):
            self._pinned.move_to_end(name)
            return self._pinned[name]
        return None

    @contextmanager
    def _change(self) -> Iterator[None]:
        """One change at a time. What it leaves neither followed nor pinned is given back."""
        with self._changing:
            try:
                yield
            finally:
                wanted = {*self._followed.values(), *self._pinned.copy().values()}
                for uid, opened in list(self._loaded.items()):
                    if opened not in wanted:
                        self._loaded.pop(uid).give_back()

    def _open(self, name: str | None) -> Opened:
        if not self.store_problem or isinstance(self.store_problem, NoModel):
            self._list()  # The version may be newer than the last look.
        if not self.versions:
            raise _copy(self.store_problem or self._problem)
        wanted = name or self._default
        version = resolve(self.versions, wanted)
        if name and "@" in name:
            return self._pin(self._load(version))
        opened = self._load(version) if "@" in wanted else self._load_or_fall_back(version)
        # Settled once, so that a name published later does not displace what is being served.
        wanted = wanted or version.name
        self._serve(wanted, opened)
        if not name:
            self._default = wanted
        return opened

    def _follow(self) -> None:
        while not self._stopping.is_set():
            try:
                self._refresh()
            except ConnoteError as error:
                if not self.store_problem and error.message != self._problem.message:
                    log("not_ready", error.message, logging.WARNING)
                self._problem = error
            except Exception:  # This thread must outlive any fault, or no later version would be served.
                log_fault("Following the store failed.")
            self._stopping.wait(self._settings.poll_seconds)

    def _refresh(self) -> None:
        self._list()
        with self._change():
            for name, serving in self._followed.items():
                with suppress(ConnoteError):  # `_load` has logged it, and the old version goes on.
                    if self.versions and (wanted := resolve(self.versions, name)).uid != serving.version.uid:
                        self._serve(name, self._load(wanted))
            listed = {version.uid for version in self.versions}
            for name, opened in self._pinned.copy().items():
                if opened.version.uid not in listed:
                    del self._pinned[name]
            if not self.ready():
                self._open(None)
        self.loading_workers.leave()

    def _list(self) -> None:
        before = self.store_problem
        try:
            self.versions, self.store_problem = self._store.versions(), None
        except StoreError as error:
            self.store_problem = _public(error)
            if not before or before.code != error.code:
                log(error.code, error.message, logging.WARNING)
        if before and not self.store_problem:
            log("store_available", f"Reading the store {self._store.url}.")

    def _load_or_fall_back(self, live: Version) -> Opened:
        """A worker that starts after a bad promotion serves what the others still do."""
        try:
            return self._load(live)
        except (DamagedVersion, NewerFormat):
            for version in formerly_live(self.versions, live.name):
                with suppress(StoreError):
                    return self._load(version)
            raise

    def _load(self, version: Version) -> Opened:
        if version.uid in self._loaded:
            return self._loaded[version.uid]
        retry_at, failure = self._failures.get(version.uid, (0.0, None))
        started = time.monotonic()
        if failure and started < retry_at:
            raise _copy(failure)
        try:
            with ExitStack() as on_failure:
                model = on_failure.enter_context(open_version(self._store, version))
                model.warm()
                on_failure.pop_all()
            return self._loaded.setdefault(version.uid, Opened(version, model))
        except ConnoteError as error:
            if not failure or failure.code != error.code:
                log(error.code, error.message, logging.ERROR, model=version.model)
            failure = _public(error)
        except Exception:
            if not failure:
                log_fault(f"{version.model} cannot be loaded.", model=version.model)
            failure = DamagedVersion(f"{version.model} cannot be loaded. The server's log has the cause.")
        # Retries, which may read a large version in vain, take a twentieth of the time at most.
        self._failures[version.uid] = (started + max(2, 20 * (time.monotonic() - started)), failure)
        raise _copy(failure)

    def _serve(self, name: str, opened: Opened) -> None:
        before = self._followed.get(name)
        self._followed = {**self._followed, name: opened}
        if before:
            self._pin(before)  # Its callers may have pinned it, and a rollback finds it open.
        log("serving", f"Serving {opened.model.name}.", model=opened.model.name)

    def _pin(self, opened: Opened) -> Opened:
        self._pinned[opened.model.name] = opened
        self._pinned.move_to_end(opened.model.name)
        while len(self._pinned) > self._settings.pinned_models:
            self._pinned.popitem(last=False)
        return opened


def _public(error: ConnoteError) -> ConnoteError:
    """Callers learn what to do. Where the store is, and what its driver said, goes only to the log."""
    if isinstance(error, NoModel):
        return NoModel(
            "The store has no model yet. Run `connote train FILE`; the server picks it up by itself."
        )
    if isinstance(error, NewerFormat):
        return NewerFormat("The store or this version was written by a newer release. Upgrade Connote.")
    if type(error) is StoreError:
        return StoreError("The store or the model cache is unavailable. The server's log has the cause.")
    return _copy(error)


def _copy(error: ConnoteError) -> ConnoteError:
    """Raising one exception again and again would grow its traceback without end."""
    return type(error)(error.message, param=error.param, candidates=error.candidates)
