import threading
import time
from itertools import count, islice

import numpy as np
import pytest

from connote_trainer.team import Team


@pytest.mark.parametrize("threads", [1, 3])
def test_results_come_in_order_however_long_each_takes(threads):
    def work(piece):
        time.sleep(0.002 * (piece % 3 == 0))
        return piece**2

    assert list(Team(threads).map(work, range(40))) == [piece**2 for piece in range(40)]


def test_pieces_run_side_by_side():
    barrier = threading.Barrier(3, timeout=30)
    assert sorted(Team(3).map(lambda _: barrier.wait(), range(3))) == [0, 1, 2]


def test_few_pieces_are_taken_ahead_and_none_runs_after_a_failure():
    pieces, before = count(), threading.active_count()
    with pytest.raises(ZeroDivisionError):
        list(islice(Team(2).map(lambda piece: 1 / (5 - piece), pieces), 1000))
    assert next(pieces) < 20
    assert threading.active_count() <= before


@pytest.mark.parametrize("threads", [1, 3, 64])
def test_every_row_has_one_owner(threads):
    assert (np.sum(Team(threads).split(1001), axis=0) == 1).all()
