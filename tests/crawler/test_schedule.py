import os
import re
import subprocess
import sys

import pytest

from tests.support.command import Command
from tests.support.mails import commit_mail, file_diff
from tests.support.ponymail import PonyMail

OTHERS = "MAILTO=\n# backups\n0 * * * *   backup  100% # twice\n\nnot a job\nPATH = '/a b'\n#5 4 * * * off\n"


def run_as_cron(line):
    """Cron's own reading: five fields, then the command up to a bare %, in a bare environment."""
    command = re.split(r"(?<!\\)%", line.split(None, 5)[5])[0].replace("\\%", "%")
    return subprocess.run(
        ["/bin/sh", "-c", command], env={"PATH": "/usr/bin:/bin"}, cwd="/", capture_output=True, text=True
    )


def test_one_line_is_managed_and_the_others_stay_byte_for_byte(dsearch, tmp_path):
    crontab = tmp_path / "crontab"
    crontab.write_text(OTHERS)
    dsearch("schedule", "show", exits=1)
    assert "crawl --quiet" in dsearch("schedule", "install", "--print").stdout
    assert crontab.read_text() == OTHERS
    dsearch("schedule", "install", "--every", "1h")
    line = dsearch("schedule", "install", "--every", "6h").stdout
    assert crontab.read_text() == OTHERS + line
    assert dsearch("schedule", "show").stdout == line
    dsearch("schedule", "remove")
    assert crontab.read_text() == OTHERS


def test_the_users_crontab_goes_through_the_crontab_program(dsearch, tmp_path):
    (tmp_path / "table").write_text(OTHERS)
    program = tmp_path / "bin" / "crontab"
    program.parent.mkdir()
    program.write_text(
        f'#!/bin/sh\nif [ "$1" = -l ]; then cat {tmp_path}/table; else cp "$1" {tmp_path}/table; fi\n'
    )
    program.chmod(0o755)
    environment = {**dsearch.environment, "PATH": f"{program.parent}:{os.defpath}", "DSEARCH_CRONTAB": ""}
    line = dsearch("schedule", "install", env=environment).stdout
    assert (tmp_path / "table").read_text() == OTHERS + line


@pytest.mark.parametrize(
    ("every", "times"),
    [
        ("15m", r"(\*|\d+-59)/15 \* \* \* \*"),
        ("6H", r"\d+ \*/6 \* \* \*"),
        ("1d", r"\d+ \d+ \* \* \*|@daily"),
    ],
)
def test_intervals(dsearch, every, times):
    assert re.match(f"({times}) /", dsearch("schedule", "install", "--print", "--every", every).stdout)


@pytest.mark.parametrize("every", ["7m", "90m", "0h", "2d", "often"])
def test_an_interval_that_cron_cannot_keep_is_refused(dsearch, every):
    assert "cron cannot run every" in dsearch("schedule", "install", "--every", every, exits=2).stderr


def test_the_line_runs_under_cron_and_speaks_only_when_there_is_news(tmp_path):
    dsearch, export = Command(tmp_path / "my 100% 'own' #data"), tmp_path / "all of it 5%.csv"
    with PonyMail() as archive:
        archive.add(commit_mail(file_diff("a.py", "", "cog\n")))
        dsearch("crawl", archive.source, "--delay", 0)
        dsearch("watch", "add", "größe")
        line = dsearch("schedule", "install", "--csv", export).stdout.replace("@hourly", "0 * * * *")
        archive.add(commit_mail(file_diff("b.py", "", "größe = 1\n")))
        news, silence = run_as_cron(line), run_as_cron(line)
    assert (news.returncode, news.stderr) == (0, "")
    assert "added  größe" in news.stdout
    assert (silence.returncode, silence.stdout, silence.stderr) == (0, "", "")
    assert export.read_text("utf-8-sig") == dsearch("export").stdout
    assert ",b.py," in export.read_text()


def test_the_line_from_python_m_search_runs_from_any_folder(dsearch, tmp_path):
    (tmp_path / "search.py").write_text("raise SystemExit('another module of that name')")
    command = [sys.executable, "-m", "search", "schedule", "install"]
    with PonyMail() as archive:
        archive.add(commit_mail(file_diff("b.py", "", "cog\n")))
        dsearch("crawl", archive.source, "--delay", 0)
        dsearch("watch", "add", "gear")
        subprocess.run(command, env=dsearch.environment, check=True)
        line = dsearch("schedule", "show").stdout.replace("@hourly", "0 * * * *")
        archive.add(commit_mail(file_diff("a.py", "", "gear = 1\n")))
        shell = ["/bin/sh", "-c", line.split(None, 5)[5]]
        done = subprocess.run(shell, env={}, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "added  gear" in done.stdout
