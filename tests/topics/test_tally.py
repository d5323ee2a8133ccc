from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from connote_trainer.topics.tally import Sums


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 6_000), st.sampled_from([1, 2_000, 2**60]), st.integers(0, 99))
def test_sums_lose_no_row_as_their_table_grows(size, most, seed):
    chance, sums, expected = np.random.default_rng(seed), Sums(2), Counter()
    for _ in range(3):
        keys, values = chance.integers(most, size=size), chance.integers(1, 9, size=size)
        sums.add(keys, np.column_stack([values, -values]))
        expected.update(np.repeat(keys, values).tolist())
    keys, rows = sums.in_order()
    assert keys.tolist() == sorted(expected)
    assert rows.tolist() == [[expected[key], -expected[key]] for key in sorted(expected)]
