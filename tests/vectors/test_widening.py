import numpy as np

from connote.arrays import widened


def test_every_finite_half_widens_as_numpy_has_it():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    assert widened(halves).tobytes() == halves.astype(np.float32).tobytes()
