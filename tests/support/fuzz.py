"""Coverage-guided fuzzing. Needs `pip install atheris`.

python -m tests.support.fuzz TARGET FOLDER [libFuzzer options, such as -max_total_time=600]

FOLDER keeps the corpus and any finds. Make each find a test.
"""

import sys
from pathlib import Path

import atheris

if __name__ == "__main__":
    with atheris.instrument_imports(include=["crawler", "indexer", "search"]):
        from tests.support.fuzz_targets import TARGETS

    name, folder, *options = sys.argv[1:]
    target = next(target for target in TARGETS if target.__name__ == name)
    (corpus := Path(folder, name)).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(TARGETS[target]):
        (corpus / f"seed-{number}").write_bytes(seed)
    limits = ["-timeout=5", "-rss_limit_mb=1000", "-max_len=8000", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *limits, *options], target)
    atheris.Fuzz()
