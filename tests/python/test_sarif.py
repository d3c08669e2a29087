"""The findings of the compiler and the checker, as a CI service takes them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

SOURCE = """#include <metal_stdlib>
constexpr int extra = 1;
kernel void k(device float* x, uint i [[thread_position_in_grid]]) {
  x[i + extra] = 1;
}
"""
PROGRAM = """
import metalloid, numpy, sys
with metalloid.check():
    metalloid.load(sys.argv[1]).k(numpy.zeros(4, numpy.float32), grid=4)
"""


@pytest.fixture
def source(tmp_path: Path) -> Path:
    path = tmp_path / "my kernels é.metal"
    path.write_text(SOURCE)
    return path


def run(*command: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)


def findings(text: str) -> list[tuple[Any, ...]]:
    log = json.loads(text)
    assert log["version"] == "2.1.0"
    places = [(result, result["locations"][0]["physicalLocation"]) for result in log["runs"][0]["results"]]
    return [(r["level"], r["ruleId"], p["artifactLocation"]["uri"], p["region"]["startLine"]) for r, p in places]


def test_metal_prints_sarif(source: Path):
    done = run("metal", "-fsyntax-only", "-fdiagnostics-format=sarif", source, METALLOID_CHECK="strict")
    assert done.returncode == 1
    assert findings(done.stderr) == [("error", "portability", source.resolve().as_uri(), 2)]


def test_processes_add_to_one_log(source: Path):
    log, uri = source.with_name("all.sarif"), source.resolve().as_uri()
    assert run("metal", "-fsyntax-only", "-w", source, METALLOID_SARIF=str(log)).returncode == 0
    assert findings(log.read_text()) == []
    assert "warning" in run("metal", "-fsyntax-only", source, METALLOID_SARIF=str(log)).stderr
    assert "CheckError" in run(sys.executable, "-c", PROGRAM, source, METALLOID_SARIF=str(log)).stderr
    assert findings(log.read_text()) == [("warning", "portability", uri, 2), ("error", "out of bounds", uri, 4)]


def test_another_file_is_not_overwritten(source: Path):
    done = run("metal", "-fsyntax-only", source, METALLOID_SARIF=str(source))
    assert "it holds something other than Metalloid's findings" in done.stderr
    assert source.read_text() == SOURCE
