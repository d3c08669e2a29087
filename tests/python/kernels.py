from pathlib import Path

import numpy as np

import metalloid

PATH = Path(__file__).with_suffix(".metal")
PARTICLE = np.dtype([("mass", "f4"), ("kind", "u1"), ("place", "f4", 2)], align=True)
SCENE = [("particles", PARTICLE, 2), ("depth", "f4"), ("spare", "u1", 4), ("phase", "c8")]
# Each has the size of a Particle or a Scene.
MISFITS = [
    ("Particle", "f8,f8", "'mass' is float32 at byte 0, and the array's field 'f0' is float64 at byte 0"),
    ("Particle", [("mass", "i4"), ("kind", "u4"), ("place", "f4", 2)], "'mass' is float32 .* 'mass' is int32"),
    ("Particle", [("mass", "f4"), ("place", "f4", 2), ("kind", "u4")], "'place' is float32 at byte 8, .* at byte 4"),
    ("Scene", [("particles", "f4,u4,2i4", 2), *SCENE[1:]], "'particles.place' .* 'particles.f2' is int32 at byte 8"),
    ("Scene", [SCENE[0], ("all", "u2", 8)], "'spare' is uint32 at byte 36, and the array's field 'all' is uint16"),
    ("Scene", [*SCENE[:3], ("phase", "i8")], "'phase' is float32 at byte 40"),
]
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
