from pathlib import Path

import numpy as np

import metalloid

PATH = Path(__file__).with_suffix(".metal")
PARTICLE = np.dtype([("mass", "f4"), ("kind", "u1"), ("place", "f4", 2)], align=True)
DTYPES = {
    "bool": "?",
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "long": "i8",
    "ulong": "u8",
    "half": "f2",
    "float": "f4",
}

library = metalloid.load(PATH)


def floats(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


def shifted(values, offset):
    """A copy that starts so many bytes past a multiple of 64."""
    room = np.zeros(values.nbytes + 128, np.uint8)
    moved = np.ndarray(values.shape, values.dtype, room, -room.ctypes.data % 64 + offset)
    moved[...] = values
    return moved
