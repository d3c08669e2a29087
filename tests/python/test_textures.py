"""Arrays and files as textures, from Python and from the command."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from kernels import shifted

import metalloid

ROOT = Path(__file__).parents[2]
PATH = Path(__file__).with_name("textures.metal")
library = metalloid.load(PATH)


def picture(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, np.uint8)


def copied(image):
    result = np.empty((3, 5, 4), np.float32)
    library.copy(image, result)
    return result


@pytest.mark.parametrize(("dtype", "one"), [("u1", 255), ("i1", 127), ("u2", 65535), ("f2", 1), ("f4", 1)])
def test_the_dtype_and_the_channels_choose_the_format(dtype, one):
    for channels in [(), (2,), (3,), (4,)]:
        image = (picture(3, 5, *channels) // 2).astype(dtype)
        wanted = np.tile([0.0, 0, 0, 1], (3, 5, 1))
        wanted[..., : max(channels, default=1)] = image.reshape(3, 5, -1).astype(float) / one
        np.testing.assert_allclose(copied(image), wanted, rtol=1e-6)


def test_views_are_read_and_written_where_they_lie():
    source, canvas = picture(8, 9, 4), np.zeros((6, 12, 4), np.uint8)
    library.copy(source[1:4, 2:7], canvas[2:5, 1:6])
    library.copy(source[::-1, ::2].transpose(1, 0, 2)[:3, :5], canvas[:3, 7:, :3])
    wanted = np.zeros_like(canvas)
    wanted[2:5, 1:6] = source[1:4, 2:7]
    wanted[:3, 7:, :3] = source[::-1, ::2].transpose(1, 0, 2)[:3, :5, :3]
    assert (canvas == wanted).all()
    assert (copied(shifted(source[:3, :5], 1)) == copied(source[:3, :5])).all()


def test_a_format_can_be_named():
    image = picture(3, 5, 4)
    assert (copied(metalloid.texture(image, format="bgra8unorm")) == copied(image)[..., [2, 1, 0, 3]]).all()


def test_samplers_and_mipmaps():
    image, color = np.array([[1, 3], [5, 11]], np.float32), np.empty(4, np.float32)

    def look(given, where, **options):
        library.look(given, metalloid.sampler(**options), where, color, grid=1)
        return color[0]

    assert look(image, [1.25, 0.25, 0]) == 3
    assert look(image, [1.25, 0.25, 0], address="repeat") == 1
    assert look(image, [1.25, 1.25, 0], address="repeat", t_address="clamp_to_edge") == 5
    assert look(image, [1, 0.5, 0], coord="pixel", filter="linear") == 2
    assert look(metalloid.texture(image, mipmaps=True), [0, 0, 1], mip_filter="nearest") == 5


def test_each_type_of_texture_has_its_shape():
    volume = np.zeros((2, 3, 4), np.uint16)
    library.number(volume)
    assert (volume == np.fromfunction(lambda z, y, x: x + 10 * y + 100 * z, volume.shape)).all()
    values, sky = np.empty(4, np.float32), np.arange(6, dtype=np.float32).reshape(6, 1, 1)
    rows = np.arange(12, dtype=np.int32).reshape(3, 4)[:, :2]
    library.gather([None, np.array([1, -2], np.int8)], rows, sky, np.array([[0, 0.5]], np.float32), values, grid=1)
    assert list(values) == [-2, 4, 4, 0.5]


@pytest.mark.parametrize(
    ("image", "error", "cause"),
    [
        (np.zeros((3, 5)), TypeError, "'from': it needs float16, float32, .* holds float64"),
        (np.zeros((4, 3, 5), np.uint8), ValueError, r"the shape \(height, width\), .* is \(4, 3, 5\)"),
        (np.zeros((0, 5), np.uint8), ValueError, r"is \(0, 5\)"),
        (np.zeros((1, 20000), np.uint8), metalloid.Error, "the width is 20000"),
        ("photo.png", TypeError, "it needs an array, and got str"),
        (metalloid.texture(picture(3, 5), format="BC1_RGBA"), ValueError, "no pixel format 'BC1_RGBA'"),
        (metalloid.texture(picture(3, 5), format="R32Float"), ValueError, "has 4 bytes, and the array's have 1"),
    ],
)
def test_what_is_no_texture_is_refused(image, error, cause):
    with pytest.raises(error, match=cause):
        copied(image)


def test_other_refusals():
    with pytest.raises(ValueError, match="'to': it is written to, and the array is read-only"):
        library.copy(picture(1, 1), np.broadcast_to(np.uint8(0), (1, 1)))
    with pytest.raises(ValueError, match="filter is one of nearest, linear, and not 'cubic'"):
        metalloid.sampler(filter="cubic")
    with pytest.raises(TypeError, match="no option 'wrap'"):
        metalloid.sampler(wrap="repeat")
    with pytest.raises(TypeError, match="'lines': it needs a list of 2"):
        library.gather(picture(2), None, None, None, None, grid=1)


def png_of(image, color_type, *chunks):
    """Written by hand, so that the reader is not checked only against its own writer."""
    header = struct.pack(">IIBBBBB", image.shape[1], image.shape[0], 8 * image.itemsize, color_type, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in image))
    parts = [b"IHDR" + header, *chunks, b"IDAT" + rows, b"IEND"]
    framed = (struct.pack(">I", len(part) - 4) + part + struct.pack(">I", zlib.crc32(part)) for part in parts)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def pixels_of(command, path):
    command("run", PATH, "copy", path, "--save", "to=pixels.npy")
    return np.rint(np.load("pixels.npy") * 255)


def test_the_command_reads_each_kind_of_png(command):
    rgba, palette = picture(3, 5, 4), picture(256, 3)
    grey, opaque = rgba[..., 0], np.full((3, 5), 255)
    for contents, wanted in [
        (png_of(rgba, 6), rgba),
        (png_of(rgba[..., :3], 2), np.dstack([rgba[..., :3], opaque])),
        (png_of(grey, 0), np.dstack([grey, grey, grey, opaque])),
        (png_of(grey, 3, b"PLTE" + palette.tobytes()), np.dstack([palette[grey], opaque])),
        (png_of((rgba * np.uint16(257)).astype(">u2"), 6), rgba),
    ]:
        Path("my photo.PNG").write_bytes(contents)
        assert (pixels_of(command, "my photo.PNG") == wanted).all()


def test_the_command_writes_png_and_prints_texels(command):
    image = picture(3, 5, 4)
    np.save("image.npy", image)
    assert command("run", PATH, "copy", "image.npy", "--save", "to=out.png") == ""
    assert (pixels_of(command, "out.png") == image).all()
    assert command("run", PATH, "number", "zeros:1,2") == "volume = [[0, 0, 0, 0], [10, 10, 10, 10]]\n"
    np.save("line.npy", np.array([[1, 3]], np.float32))
    looking = ("look", "line.npy", "filter::linear, address::repeat", "0,0,0", "zeros:1", "--grid", 1)
    assert command("run", PATH, *looking) == "color = [[2, 0, 0, 1]]\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("copy cut.png --save to=kept.png", "'from': cut.png: it is not a sound PNG file"),
        ("copy gone.png --save to=kept.png", "cannot read 'gone.png'"),
        ("copy zeros:2,2 floats.npy --save to=kept.png", "a PNG file holds rows of uint8"),
        ("copy zeros:2,2,2 --save to=kept.png", "cannot be 2 x 2 x 2"),
        ("look floats.npy linear --grid 1", "'linear' is not an option such as filter::linear"),
    ],
)
def test_the_command_refuses(command, line, cause):
    Path("cut.png").write_bytes(png_of(picture(9, 9), 0)[:60])
    Path("kept.png").write_text("old")
    np.save("floats.npy", np.zeros((2, 2), np.float32))
    assert cause in command("run", PATH, *line.split(), status=1)
    assert Path("kept.png").read_text() == "old"


def test_the_manuals_pictures_are_the_examples(command):
    example = ROOT / "examples/swirl/swirl.metal"
    command("run", example, "draw", "zeros:384,256", "--save", "result=sunset.png")
    command("run", example, "swirl", "sunset.png", "angle=3", "--save", "result=swirled.png")
    for name in ("sunset.png", "swirled.png"):
        assert np.abs(pixels_of(command, name) - pixels_of(command, ROOT / "docs/textures" / name)).mean() < 0.1
