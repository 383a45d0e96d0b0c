"""The fuzzer's seeds, whole and damaged, raise nothing. The targets hold the assertions."""

import random

import pytest

from tests.support.fuzz_targets import TARGETS

BY_NAME = {target.__name__: target for target in TARGETS}


@pytest.mark.parametrize("name", BY_NAME)
def test_spliced_seeds_raise_nothing(name):
    draw, seeds = random.Random(name), TARGETS[BY_NAME[name]]
    for _ in range(500):
        first, second = draw.choices(seeds, k=2)
        spliced = first[: draw.randint(0, len(first))] + second[draw.randint(0, len(second)) :]
        assert BY_NAME[name](spliced) is None
