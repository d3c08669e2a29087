"""Runs each page's `python` blocks as one program, and its `console` blocks in one shell."""

import doctest
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import metalloid

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEXT = "-- next command --"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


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


@pages_with("python")
def test_python_examples(page):
    has_torch = metalloid.default_device() != "cpu" and importlib.util.find_spec("torch")
    names = {}
    for block in blocks(page, "python"):
        if has_torch or "import torch" not in block:
            exec(compile(block, page, "exec"), names)


@pages_with("console")
def test_console_examples(page, prefix):
    """What follows a command is its output, in which ... stands for anything."""
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    script = "".join(f"{line}\necho '{NEXT}'\n" for line, _ in steps)
    path = f"{prefix}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}"
    settings = os.environ | {"PREFIX": str(prefix), "PATH": path, "PYTEST_PLUGINS": "pytest_metalloid"}
    outcome = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=settings, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr
    for (line, wanted), got in zip(steps, outcome.stdout.split(NEXT + "\n"), strict=False):
        assert doctest.OutputChecker().check_output(wanted, got, doctest.ELLIPSIS), f"{line}\n{got}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^):#]+)[#)]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
