"""The pytest option --metalloid-check. It is outside the package, so that pytest loads the library only if asked."""

import contextlib

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("metalloid")
    group.addoption("--metalloid-check", action="store_true", help="run every Metal kernel under the checker")
    group.addoption("--metalloid-strict", action="store_true", help="likewise, and make the checker's warnings errors")


def pytest_configure(config: pytest.Config) -> None:
    strict = config.getoption("metalloid_strict")
    if strict or config.getoption("metalloid_check"):
        import metalloid

        stack = contextlib.ExitStack()
        stack.enter_context(metalloid.check(strict=strict))
        config.add_cleanup(stack.close)
