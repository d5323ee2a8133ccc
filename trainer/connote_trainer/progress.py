"""How long work says what it is doing."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

Progress = Callable[[str, float | None], None]
"""Is told what is being done and, where known, the share of it that is finished, or else a whole count."""

_LOG_SECONDS = 10
_COMPILING = "Compiling for this machine along the way. Later runs are quicker."


def quiet(doing: str, done: float | None) -> None:
    pass


@contextmanager
def shown(progress: bool | Progress) -> Iterator[Progress]:
    """True is a bar on a terminal, and a line now and then in a log or a notebook. All go to stderr."""
    if not isinstance(progress, bool):
        yield progress
    elif not progress:
        yield quiet
    else:
        from connote.jit import on_first_compile

        display = _Display()
        with display.bars, on_first_compile(partial(display.bars.console.print, _COMPILING)):
            yield display.show


class _Display:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True, highlight=False, markup=False, force_jupyter=False)
        self.bars = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.TimeRemainingColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        self._doing, self._logged = "", 0.0

    def show(self, doing: str, done: float | None) -> None:
        bars, is_share = self.bars, isinstance(done, float)
        if doing != self._doing:
            for task in bars.task_ids:
                bars.remove_task(task)
            bars.add_task("", total=1 if is_share else None)
            bars.console.print(doing)
            self._doing, self._logged = doing, time.monotonic()
        amount = "" if done is None else f"  {done:.0%}" if is_share else f"  {done:,}"
        bars.update(bars.task_ids[0], completed=done if is_share else None, description=amount)
        if bars.disable and done and time.monotonic() - self._logged > _LOG_SECONDS:
            bars.console.print(amount)
            self._logged = time.monotonic()
