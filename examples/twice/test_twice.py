from pathlib import Path

import numpy as np

import metalloid

library = metalloid.load(Path(__file__).with_name("twice.metal"))


def test_twice() -> None:
    x = np.arange(1000, dtype=np.float32)
    y = np.empty_like(x)
    library.twice(x, y, grid=x.size)
    assert (y == 2 * x).all()
