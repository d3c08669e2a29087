import subprocess

import pytest

import metalloid

SKIPPED = 77


def pytest_sessionstart():
    try:
        metalloid.default_device()
    except metalloid.Error as absence:
        pytest.exit(str(absence), SKIPPED)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs `metalloid`, expects an exit status, and returns what it printed: on standard error, if it failed."""

    def run(*arguments, status=0):
        outcome = subprocess.run(["metalloid", *map(str, arguments)], capture_output=True, text=True)
        assert outcome.returncode == status, outcome.stderr
        return outcome.stderr if status else outcome.stdout

    return run
