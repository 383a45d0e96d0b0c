"""Runs the installed command as a user would."""

import csv
import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

EXECUTABLE = Path(sys.executable).with_name("dsearch")


class Command:
    def __init__(self, home, index=""):
        self.home, self.index = home, index

    @property
    def environment(self):
        place = {"DSEARCH_HOME": str(self.home), "DSEARCH_INDEX": self.index}
        return {**os.environ, **place, "NO_PROXY": "*", "no_proxy": "*"}

    def __call__(self, *args, exits=0, **options):
        """Run to the end and check the exit code; `exits=None` accepts any."""
        options.setdefault("env", self.environment)
        done = subprocess.run(
            [EXECUTABLE, *map(str, args)], capture_output=True, encoding="utf-8", timeout=120, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert exits is None or done.returncode == exits, done.stdout + done.stderr
        return done

    def start(self, *args, **options):
        options.setdefault("env", self.environment)
        return subprocess.Popen([EXECUTABLE, *map(str, args)], **options)

    def records(self, *args, exits=0):
        lines = self(*args, "--format", "jsonl", exits=exits).stdout.split("\n")
        return [json.loads(line) for line in lines if line]

    def below_summary(self, *args):
        return self(*args).stdout.partition("\n\n")[2]

    def export(self, *args):
        return list(csv.DictReader(io.StringIO(self("export", *args).stdout)))

    def load(self, *mails, exits=0):
        """Import these mails, each as a file of its own."""
        folder = Path(tempfile.mkdtemp(dir=self.home.parent))
        for number, mail in enumerate(mails):
            (folder / f"{number:04}").write_bytes(mail)
        return self("import", folder, exits=exits)


def pick(records, *columns):
    return [tuple(record[column] for column in columns) for record in records]
