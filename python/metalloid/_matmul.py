from typing import Any, TypeVar

from . import _native

Matrix = TypeVar("Matrix")


def matmul(a: Matrix, b: Matrix, *, out: Matrix | None = None, device: str | None = None) -> Matrix:
    """The product of two matrices, or of two equally long stacks of them, as an array of the same kind as `a`."""
    left, right = _shape("a", a), _shape("b", b)
    if left[:-2] != right[:-2] or left[-1] != right[-2]:
        raise ValueError(f"matmul: the shapes {left} and {right} do not match")
    shape = (*left[:-1], right[-1])
    if out is None:
        out = _empty_like(a, shape)
    elif _shape("out", out) != shape:
        raise ValueError(f"matmul: 'out' has the shape {_shape('out', out)}, and needs {shape}")
    _native.multiply(a, b, out, device)
    return out


def _shape(name: str, array: object) -> tuple[int, ...]:
    shape = tuple(getattr(array, "shape", ()))
    if len(shape) < 2:
        raise TypeError(f"matmul: {name!r} is not an array of two or more dimensions")
    return shape


def _empty_like(array: Any, shape: tuple[int, ...]) -> Any:
    if hasattr(array, "new_empty"):
        return array.new_empty(shape)
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__().empty(shape, dtype=array.dtype, device=array.device)
    if hasattr(array, "__array_function__"):
        import numpy

        return numpy.empty_like(array, shape=shape, order="C")
    raise TypeError(f"matmul: pass out=, since there is no known way to make a {type(array).__name__}")
