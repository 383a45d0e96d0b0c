"""Tests that need a program from outside are skipped without it, except in CI."""

import os

import pytest


def require(is_installed, name):
    if not is_installed:
        stop = pytest.fail if os.environ.get("DSEARCH_REQUIRE_SERVERS") else pytest.skip
        stop(f"{name} is missing; .ci/run provides it")
