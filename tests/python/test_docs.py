"""Tries every example of the README and the manual, by its language."""

import doctest
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import metalloid

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEXT = "-- next command --"


def fenced(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


def blocks(page, language):
    return [text for its_language, text in fenced(page) if its_language == language]


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture(autouse=True)
def beside_the_sources(in_empty_folder):
    for folder in ("examples", "tools"):
        shutil.copytree(ROOT / folder, folder)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", os.environ["METALLOID_BUILD"], "--prefix", folder], check=True)
    return folder


@pytest.fixture
def shell(prefix):
    """Runs a script as a user of an installed Metalloid, and returns its output."""
    settings = os.environ | {
        "PREFIX": str(prefix),
        "PATH": f"{prefix}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "PYTEST_PLUGINS": "pytest_metalloid",
    }

    def run(script):
        outcome = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], env=settings, capture_output=True, text=True
        )
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr
        return outcome.stdout

    return run


def test_every_language_is_tried():
    """A block with none is output, or a synopsis."""
    languages = {language for page in PAGES for language, _ in fenced(page)}
    assert languages <= {"", "python", "console", "cpp", "objc", "metal", "cmake", "sh"}


@pages_with("python")
def test_python_examples(page):
    """A page's blocks are one program."""
    has_torch = metalloid.default_device() != "cpu" and importlib.util.find_spec("torch")
    names = {}
    for block in blocks(page, "python"):
        if has_torch or "import torch" not in block:
            exec(compile(block, page, "exec"), names)


@pages_with("console")
def test_console_examples(page, shell):
    """A page's commands share a shell. What follows a command is its output, in which ... stands for anything."""
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    script = "".join(f"{line}\necho '{NEXT}'\n" for line, _ in steps)
    for (line, wanted), got in zip(steps, shell(script).split(NEXT + "\n"), strict=False):
        assert doctest.OutputChecker().check_output(wanted, got, doctest.ELLIPSIS), f"{line}\n{got}"


@pages_with("cpp")
def test_cpp_examples(page, shell):
    """Each compiles and links, and runs if it is a program."""
    build = "c++ -std=c++17 -fPIC example.cpp $(pkg-config --cflags --libs metalloid)"
    for block in blocks(page, "cpp"):
        Path("example.cpp").write_text(block)
        shell(f"{build} && ./a.out" if "int main(" in block else f"{build} -shared -Wl,-z,defs")


@pages_with("objc")
def test_objective_c_examples(page, shell):
    """Each compiles under ARC with no warning and links, and runs if it is a program."""
    build = "metalloid exec clang -fobjc-arc -Wall -Werror -framework Foundation -framework Accelerate example.m"
    for block in blocks(page, "objc"):
        Path("example.m").write_text(block)
        shell(f"{build} && ./a.out" if "int main(" in block else f"{build} -dynamiclib -Wl,-z,defs")


@pages_with("metal")
def test_metal_examples(page, shell):
    for block in blocks(page, "metal"):
        Path("example.metal").write_text("#include <metal_stdlib>\nusing namespace metal;\n" + block)
        shell("metal -Werror -fmetal-enable-logging example.metal")


@pages_with("cmake")
def test_cmake_examples(page, shell):
    """Each builds examples/add."""
    for block in blocks(page, "cmake"):
        Path("examples/add/CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.25)\nproject(A CXX)\n" + block)
        build = "cmake --fresh -S examples/add -B build -DCMAKE_PREFIX_PATH=$PREFIX && cmake --build build"
        assert shell(f"({build}) >&2 && build/add") == "result = 33.000000\n"


@pages_with("sh")
def test_shell_examples(page, shell):
    """These need root, a network, a new build or minutes. So they are parsed, and `make` says what it would do."""
    script = "".join(blocks(page, "sh"))
    shell(f"bash -n -c {shlex.quote(script)}")
    for line in re.findall(r"^make .*", script, re.MULTILINE):
        shell(f"cd {shlex.quote(str(ROOT))} && make --dry-run {line.removeprefix('make ')}")
    assert [path for path in re.findall(r"\bscripts/[\w.-]+", script) if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text())
    targets = re.findall(r"\]\(([^):#]+)[#)]", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
