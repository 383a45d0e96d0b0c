"""The fuzzer's finds and seeds, whole and damaged, raise nothing. The targets hold the assertions."""

import random
from pathlib import Path

import pytest

from tests.fuzz_targets import TARGETS

FINDS = sorted((Path(__file__).parent / "data" / "fuzz").glob("*"))
BY_NAME = {target.__name__: target for target in TARGETS}


@pytest.mark.parametrize("find", FINDS, ids=lambda path: path.name)
def test_a_find_stays_mended(find):
    assert BY_NAME[find.name.partition("-")[0]](find.read_bytes()) is None


@pytest.mark.parametrize("name", BY_NAME)
def test_spliced_seeds_raise_nothing(name):
    draw, seeds = random.Random(name), TARGETS[BY_NAME[name]]
    for _ in range(500):
        first, second = draw.choices(seeds, k=2)
        spliced = first[: draw.randint(0, len(first))] + second[draw.randint(0, len(second)) :]
        assert BY_NAME[name](spliced) is None
