"""`metalloid run` and `metalloid report`, which are tested here for the sake of NumPy's own files."""

import html
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from kernels import DTYPES, MISFITS, PARTICLE, PATH, SCENE, floats
from numpy.testing import assert_array_equal


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("twice 1,-2.5,inf zeros:3 --grid 3", "y = [2, -5, inf]"),
        ("--grid 2 twice y=0,0 x=[1e-3,+2]", "y = [0.002, 4]"),
        ("add [1,2] -0.5 0x10 --grid 2", "y = [-7, -6]"),
        ("copy_half 0.1,65504 zeros:2 --grid 2", "y = [0.1, 65500]"),
        ("copy_float -0.0 1 --grid 1", "y = [-0.0]"),
        ("copy_bool true,0 zeros:2 --grid 2", "y = [true, false]"),
        ("copy_ulong 18446744073709551615 0 --grid 1", "y = [18446744073709551615]"),
        ("copy_float3 range:2 zeros:2 --grid 2", "y = [[0, 1, 2], [3, 4, 5]]"),
        ("reverse range:3 stage=3 --grid 3 --check", "y = [2, 1, 0]"),
        ("shape zeros:6 --threadgroups 2,3 --threadgroup 4,1,2", "y = [8, 3, 2, 4, 1, 2]"),
        ("affine 1,2 --constant line=3,1 --constant has_bias=false --grid 2", "y = [4, 7]"),
    ],
)
def test_literals(command, line, printed):
    assert command("run", PATH, *line.split()) == printed + "\n"


def test_timing_leaves_the_result_of_one_run(command):
    result = json.loads(command("run", PATH, "add", "1,-inf,nan", 1, 1, "--grid", 3, "--time", "--json"))
    assert result["outputs"] == {"y": [2, "-inf", "nan"]}
    assert result["seconds"] > 0


def test_long_output_is_cut_in_the_middle(command):
    assert re.fullmatch(
        r"y = \[0, 2, .* 62, \.\.\., 1936, .* 1998\]\n",
        command("run", PATH, "twice", "range:1000", "zeros:1000", "--grid", 1000),
    )


def copied(command, name, values, version=None):
    with open("my input.npy", "wb") as file:
        np.lib.format.write_array(file, values, version)
    command("run", PATH, f"copy_{name}", "my input.npy", "my input.npy", "--grid", values.size, "--save", "y=out.npy")
    return np.load("out.npy")


@pytest.mark.parametrize(("name", "dtype"), DTYPES.items())
@pytest.mark.parametrize(("byte_order", "order"), [("<", "C"), (">", "F")])
def test_each_type_and_layout(command, name, dtype, byte_order, order):
    values = floats(2, 3, 4).astype(dtype)
    assert_array_equal(
        copied(command, name, values.astype(values.dtype.newbyteorder(byte_order), order=order)), values, strict=True
    )


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_each_version_shape_and_struct(command, version):
    odd = np.dtype([(("title", "it's é"), "f4"), ("inner", [("a", "u1", (2, 2))]), ("]", "f4", 2)])
    for name, values in [
        ("float", np.array(3, "f4")),
        ("float", floats(0, 3)),
        ("float2", np.array([1 + 2j], ">c8")),
        ("Particle", np.array([(2, 1, (0, 3))], PARTICLE)),
        ("Particle", np.ones(2, odd)),
        ("Scene", np.ones(2, SCENE)),
    ]:
        assert_array_equal(copied(command, name, values, version), values)


def test_bfloat(command):
    np.save("x.npy", np.array([1.5, -3], ml_dtypes.bfloat16))
    assert command("run", PATH, "copy_bfloat", "x.npy", "zeros:2", "--grid", 2) == "y = [1.5, -3]\n"


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (np.zeros(2), "needs float32, and the array holds float64"),
        (np.zeros(2, np.longdouble), "float128"),
        (np.zeros(2, "c8"), "complex64"),
        (np.zeros(2, object), "pickled"),
        (np.zeros(2, [("a", "O")]), "pickled"),
        (np.array(["text"]), "text"),
        (np.zeros(2, "M8[s]"), "dates"),
        (np.zeros(2, ">f4,>f4"), "big-endian"),
    ],
)
def test_other_types_are_refused(command, values, cause):
    np.save("x.npy", values)
    assert re.search(f"'x': x.npy: .*{cause}", command("run", PATH, "twice", "x.npy", 0, "--grid", 1, status=1))


@pytest.mark.parametrize(("name", "dtype", "message"), MISFITS)
def test_a_field_must_be_like_its_member(command, name, dtype, message):
    np.save("x.npy", np.zeros(1, dtype))
    assert re.search(message, command("run", PATH, f"copy_{name}", "x.npy", "zeros:1", "--grid", 1, status=1))


def test_damaged_files_are_refused(command):
    np.save("x.npy", floats(2))
    np.savez_compressed("x.npz", floats(2))
    good = Path("x.npy").read_bytes()
    for contents, cause in [
        (b"", "not a .npy file"),
        (good[:9], "cut short"),
        (good[:-1], "cut short"),
        (good * 2, "more than one array"),
        (good.replace(b"(2,)", b"(-2)"), "damaged"),
        (good.replace(b"descr", b"d\xffscr"), "damaged"),
        (good[:6] + b"\x09" + good[7:], "version 9"),
        (Path("x.npz").read_bytes(), "archive"),
    ]:
        Path("x.npy").write_bytes(contents)
        assert cause in command("run", PATH, "twice", "x.npy", 0, "--grid", 1, status=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("thrice --grid 1", "no kernel 'thrice'"),
        ("twice 1 --grid 1", "needs a value for 'y'"),
        ("twice x=1 x=2 --grid 1", "given twice"),
        ("twice 1 2 3 --grid 1", "no parameter left"),
        ("twice one 2 --grid 1", "'x': 'one' is not a number"),
        ("twice absent.npy 2 --grid 1", "cannot read 'absent.npy'"),
        ("twice zeros:99999999999999 2 --grid 1", "do not fit"),
        ("twice 1 2 --grid 1 --save y=absent/y.npy", "cannot write 'absent/y.npy': No such file"),
        ("twice 1 2 --grid 1 --save y=", "cannot write ''"),
        ("twice 1 2 --grid 1 --save y=.", "Is a directory"),
        ("twice 1 2 --grid 1 --save y=/dev/full", "No space left"),
        ("twice 1 2 --grid 1 --save x=a --save y=a", "only one array"),
        ("twice ./ 2 --grid 1", "cannot read './': Is a directory"),
        ("twice 1 2 --grid 4294967296", "more than 4294967295 threads"),
        ("twice 1 2 --grid 2 --check --device cpu", "error: out of bounds"),
        ("reverse range:64 64 --grid 64 -DRACY --check --device cpu", "data race"),
    ],
)
def test_refusals(command, line, cause):
    assert command("run", PATH, *line.split(), status=1).count(cause) == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "--grid or --threadgroups is required"),
        ("--grid 1 --threadgroups 1", "excludes"),
        ("--grid 1 --grid 2", "--grid"),
        ("--grid -1", "--grid: '-1' is not a whole number"),
        ("--grid 1,,2", "--grid: '' is not a whole number"),
        ("--grid 1,1,1,1", "three axes"),
        ("--grid 1 --threadgroup 99999999999999999999", "too large"),
        ("--grid 1 --save y", "--save: 'y'"),
        ("--grid 1 --save y=a --save y=b", "twice"),
        ("--grid 1 --constant line=one", "--constant: 'one' is not a number"),
    ],
)
def test_bad_usage(command, options, cause):
    assert cause in command("run", PATH, "twice", 1, 2, *options.split(), status=2)


SAVE = ["metalloid", "run", PATH, "twice", "3", "zeros:1000", "--grid", "1", "--save"]


@pytest.mark.parametrize("name", ["a=b, [c] 'é' $d.npy", os.fsdecode(b"\xff.npy"), "n" * 251 + ".npy"], ids=range(3))
def test_any_name_of_a_file(command, name):
    command(*SAVE[1:], f"y={name}")
    assert os.listdir() == [name]
    assert command("run", PATH, "twice", f"x={name}", 0, "--grid", 1) == "y = [12]\n"


@pytest.mark.parametrize("name", ["kept.npy", "link.npy"])
def test_a_file_is_replaced_whole_or_not_at_all(command, name):
    kept = Path("kept.npy")
    kept.write_text("old")
    kept.chmod(0o600)
    Path("link.npy").symlink_to(kept)
    command(*SAVE[1:-1])
    limited = subprocess.run(["prlimit", "--fsize=1000", *SAVE, f"y={name}"])
    assert (limited.returncode, kept.read_text()) == (-signal.SIGXFSZ, "old")
    command(*SAVE[1:], f"y={name}")
    assert (np.load(kept)[0], kept.stat().st_mode & 0o777) == (6, 0o600)
    assert sorted(os.listdir()) == ["kept.npy", "link.npy"]


def test_saving_to_a_descriptor():
    with open("out", "w+b") as file:
        subprocess.run([*SAVE, "y=/dev/stdout"], stdout=file, check=True)
        assert np.load(file)[0] == 6


def test_the_report_refuses_its_file_before_it_measures(command):
    assert "cannot write" in command("report", "absent/page.html", "--device", "cuda:99", status=1)


def test_the_report_shows_what_was_measured_and_needs_no_other_file(command):
    results = json.loads(command("report", "--quick", "--json"))
    page = Path("metalloid-report.html").read_text()
    assert re.findall("<h2>(.*)</h2>", page) == ["Devices", "Bandwidth", "Reductions", "Matrix products"]
    assert not re.search(r"src=|href=|url\(|<script|=-?nan|=-?inf", page)
    last_row = re.search(r"<th>128</th><td>([\d.]+)</td><td>([\d.]+)</td>", page).groups()
    measured = [results["matmul"][-1][who]["gigaflops"] for who in ("metalloid", "blas")]
    assert list(map(float, last_row)) == pytest.approx(measured, rel=0.01, abs=0.01)


def test_text_in_the_report_stays_text(command, monkeypatch):
    monkeypatch.setenv("METALLOID_LIBCUDA", os.fsdecode(b"/<script>&amp;\xff"))
    assert "/<script>" in json.loads(command("report", "--quick", "--json", "--device", "cpu"))["missingGPUReason"]
    page = Path("metalloid-report.html").read_text(errors="replace")
    assert "<script>" not in page
    assert "/<script>&amp;" in html.unescape(page)
