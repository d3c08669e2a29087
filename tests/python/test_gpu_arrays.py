"""These need a GPU, and the libraries that they name."""

import numpy as np
import pytest
from kernels import PATH, library

import metalloid

if metalloid.default_device() == "cpu":
    pytest.skip("the device is the CPU", allow_module_level=True)
torch = pytest.importorskip("torch")
pytest.importorskip("triton")


@pytest.mark.parametrize("own_stream", [False, True])
def test_kernels_run_in_stream_order_with_no_wait(own_stream):
    with torch.cuda.stream(torch.cuda.Stream() if own_stream else torch.cuda.default_stream()):
        x, y = torch.zeros(2, 1 << 20, device="cuda")
        library.twice(x, y, grid=x.numel())
        x.fill_(1)
        torch.cuda._sleep(500_000_000)
        x.fill_(3)
        library.twice(x, y, grid=x.numel())
        assert not torch.cuda.current_stream().query()
        assert (y + 1).eq(7).all()


def test_host_and_gpu_arrays_mix():
    y = np.zeros(4, np.float32)
    library.twice(torch.arange(8.0, device="cuda")[4:], y, grid=4)
    on_host = torch.zeros(4, dtype=torch.bfloat16)
    library.copy_bfloat(torch.ones(4, dtype=torch.bfloat16, device="cuda"), on_host, grid=4)
    assert list(y) == [8, 10, 12, 14]
    assert on_host.eq(1).all()


def test_matmul():
    a, b = torch.randint(-3, 4, (2, 300, 300), device="cuda").float()
    assert torch.equal(metalloid.matmul(a, b.T), a @ b.T)


def test_views():
    z = torch.tensor([1 + 2j, 3 - 4j], device="cuda")
    copy = torch.zeros_like(z)
    library.copy_float2(z.conj(), copy, grid=2)
    assert torch.equal(copy, z.conj())
    x = torch.arange(8.0, device="cuda")
    library.twice(metalloid.strided(x[1::2]), metalloid.strided(x[1::2]), grid=7)
    assert torch.equal(x, 2 * torch.arange(8.0, device="cuda"))


def test_refusals():
    x = torch.zeros(8, device="cuda")
    with pytest.raises(ValueError, match="'x'.*contiguous"):
        library.twice(x[::2], x, grid=4)
    with pytest.raises(ValueError, match="on cuda:0.*cpu"):
        library.twice(x, x, grid=4, device="cpu")
    with pytest.raises(ValueError, match="'x'.*checker"), metalloid.check():
        library.twice(x, x, grid=4)


def test_cupy():
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.arange(1000, dtype="f4")
        library.twice(x, x, grid=1000)
        assert (x.get() == 2 * np.arange(1000)).all()


def test_a_tensor_is_a_texture_in_its_own_memory():
    copy = metalloid.load(PATH.with_name("textures.metal")).copy
    source, canvas = torch.rand(8, 9, 4, device="cuda"), torch.zeros(6, 7, 4, device="cuda")
    copy(source[1:4, 2:7], canvas[2:5, 1:6])
    assert torch.equal(canvas, torch.nn.functional.pad(source[1:4, 2:7], (0, 0, 1, 1, 2, 1)))
    with pytest.raises(ValueError, match="on a GPU, where it needs 1, 2 or 4 channels"):
        copy(source[..., :3], canvas)
