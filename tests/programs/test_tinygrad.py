"""tinygrad's Metal device against NumPy."""

import numpy as np
import pytest
from tinygrad import Device, Tensor, TinyJit, dtypes

random = np.random.default_rng(0)
LEFT, RIGHT = random.standard_normal((2, 96, 96), dtype=np.float32)


def on_metal(array):
    return Tensor(array, device="METAL")


def softmax(rows):
    powers = np.exp(rows - rows.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def convolution(image, window):
    patches = np.lib.stride_tricks.sliding_window_view(image, window.shape)
    return (patches * window).sum(axis=(2, 3))


OPERATIONS = {
    "arithmetic": (lambda a, b: (a * b + 1).abs().sqrt(), lambda a, b: np.sqrt(np.abs(a * b + 1))),
    "product": (lambda a, b: a @ b, lambda a, b: a @ b),
    "half product": (
        lambda a, b: a.half().dot(b.half(), dtype=dtypes.float),
        lambda a, b: a.astype(np.half).astype(np.single) @ b.astype(np.half).astype(np.single),
    ),
    "sum": (lambda a, b: (a + b).sum(), lambda a, b: (a + b).sum()),
    "scan": (lambda a, b: a.cumsum(1), lambda a, b: a.cumsum(1)),
    "argmax": (lambda a, b: a.argmax(0), lambda a, b: a.argmax(0)),
    "sort": (lambda a, b: a[0].sort()[0], lambda a, b: np.sort(a[0])),
    "attention": (lambda a, b: (a @ b.T / 8).softmax() @ b, lambda a, b: softmax(a @ b.T / 8) @ b),
    "convolution": (
        lambda a, b: a[None, None].conv2d(b[None, None, :5, :5])[0, 0],
        lambda a, b: convolution(a, b[:5, :5]),
    ),
    "gradient": (lambda a, b: (a @ b).square().sum().gradient(a)[0] / 100, lambda a, b: 2 * (a @ b) @ b.T / 100),
}


def test_metal_is_the_default_device():
    assert Device.DEFAULT == "METAL"


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_agrees_with_numpy(name):
    ours, numpys = OPERATIONS[name]
    np.testing.assert_allclose(ours(on_metal(LEFT), on_metal(RIGHT)).numpy(), numpys(LEFT, RIGHT), 1e-4, 1e-3)


def test_a_jit_replays_its_graph_on_new_inputs():
    weights = on_metal(RIGHT).realize()

    @TinyJit
    def layers(x):
        return ((x @ weights).relu().contiguous() @ weights).sum(1).realize()

    for step in range(5):
        x = LEFT + step
        want = (np.maximum(x @ RIGHT, 0) @ RIGHT).sum(1)
        np.testing.assert_allclose(layers(on_metal(x).realize()).numpy(), want, 1e-3, 1e-1)
