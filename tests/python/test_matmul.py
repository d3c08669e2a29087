import numpy as np
import pytest
from kernels import floats, shifted
from numpy.testing import assert_array_equal

import metalloid


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize("stack", [(), (2, 3)])
@pytest.mark.parametrize(
    "layout", [np.asarray, np.asfortranarray, lambda a: a.mT.copy().mT, lambda a: a[..., ::-1], lambda a: shifted(a, 1)]
)
def test_products(dtype, stack, layout):
    random = np.random.default_rng(1)
    a, b = (layout(random.integers(-3, 4, stack + shape).astype(dtype)) for shape in ((33, 17), (17, 5)))
    assert_array_equal(metalloid.matmul(a, b), a @ b, strict=True)


@pytest.mark.parametrize("inner", [0, 3])
def test_out_is_overwritten(inner):
    a, b, out = floats(2, inner), floats(inner, 4), np.full((2, 4), np.nan, np.float32)
    assert metalloid.matmul(a, b, out=out) is out
    assert_array_equal(out, a @ b)


def test_refusals():
    a = floats(2, 2)
    with pytest.raises(ValueError, match=r"\(2, 2\) and \(3, 2\)"):
        metalloid.matmul(a, floats(3, 2))
    with pytest.raises(TypeError, match="'b'.*int32"):
        metalloid.matmul(a, a.astype("i4"))
    with pytest.raises(TypeError, match="'b'.*float64.*float32"):
        metalloid.matmul(a, a.astype("f8"))
    with pytest.raises(ValueError, match="overlaps"):
        metalloid.matmul(a, a, out=a)
    with pytest.raises(ValueError, match="'out'.*strided"):
        metalloid.matmul(a, a, out=floats(2, 2).T)
    with pytest.raises(ValueError, match="'out'.*not aligned"):
        metalloid.matmul(a, a, out=shifted(a, 2))
