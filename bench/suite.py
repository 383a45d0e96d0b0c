"""The measurements, in the order in which they are printed."""

import re
import shutil
import subprocess
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from bench import peers
from bench.against_git import pickaxe
from bench.corpus import write_maildir, write_tenfold
from bench.gitbox import readable_paths
from bench.questions import draw_questions
from bench.timing import (
    Command,
    Timing,
    beside_peer,
    disk_megabytes,
    dsearch,
    heading,
    median,
    middle,
    ratio,
    row,
    run_once,
    time_call,
    time_command,
)
from bench.web import load, serving
from indexer.index.interface import IS_INCOMPLETE, Selection
from indexer.writer import open_writer
from search import History, Query, Record

_QUICK_RUNS = 9
_SINGLE_IMPORTS = 1000
WHOLE_HISTORY = (["export"], ["changes"], ["verify"])


class Imported(NamedTuple):
    mail: Path
    home: Path
    timing: Timing


class Suite:
    def __init__(self, clone: Path, revision: str, work: Path, runs: int) -> None:
        self.clone, self.revision, self.work, self.runs = clone, revision, work, runs
        self.maildir, self.home = work / "mail", work / "dsearch"
        self.filled = work / "filled"
        """Made from the clone alone, by `commands`."""
        self.mails = write_maildir(clone, revision, self.maildir)
        self.mail_megabytes = sum(path.stat().st_size for path in self.mails) / 1e6
        print(f"## {len(self.mails):,} mails, {self.mail_megabytes:.0f} MB")
        self.imported = median(lambda: self._import(self.home, self.maildir), runs)
        self.timings: dict[str, Timing] = {}
        """Of `commands`, by their arguments."""
        self.corpora = [Imported(self.maildir, self.home, self.imported)]
        with History(self.home) as history:
            self.asked = draw_questions(history)
            self._check_answers(history)
        self.rare = self._time_rare(self.home)

    def _check_answers(self, history: History) -> None:
        """What git finds, dsearch finds or reports as cut. What dsearch finds, the mail holds."""
        incomplete = {commit.hash for commit in history.index.candidates(Selection([IS_INCOMPLETE]))}
        for word in self.asked.rare[:3]:
            found = {event.commit.hash for event in history.search(Query(word, "symbol", noise=True))}
            listed = subprocess.run(peers.ripgrep(word, self.maildir), capture_output=True, text=True).stdout
            held = {
                re.findall(r"\ncommit (\w{40})", Path(path).read_text())[0] for path in listed.splitlines()
            }
            missed = pickaxe(self.clone, self.revision, word) - found - incomplete
            if missed or not found <= held:
                raise SystemExit(f"answers differ for {word}: missed {missed}, invented {found - held}")
        print(f"\nAnswers agree with git and ripgrep for {', '.join(self.asked.rare[:3])}.")

    def against_peers(self, names: list[str]) -> None:
        tools = (
            peers.Notmuch(self.maildir, self.work / "notmuch"),
            peers.PublicInbox(self.mails, self.work / "public-inbox"),
        )
        heading("Beside the peers", "Work", "dsearch", "Peer", "Its figure", "Times as good")
        disk, word = disk_megabytes(self.home), self.asked.rare[0]
        with History(self.home) as history:
            opened = middle(
                [time_call(partial(all_records, history, w), _QUICK_RUNS) for w in self.asked.rare]
            )
        for tool in (tool for tool in tools if tool.name in names):
            built = median(tool.build, self.runs)
            beside_peer("Import", self.imported, tool.name, built)
            its_disk = disk_megabytes(tool.folder) + (
                disk_megabytes(self.maildir) if tool.name == "notmuch" else 0
            )
            for work, ours, theirs in (
                ("Disk, with the mail", disk, its_disk),
                ("Peak memory", self.imported.megabytes, built.megabytes),
            ):
                row(work, f"{ours:.0f} MB", tool.name, f"{theirs:.0f} MB", ratio(theirs, ours))
            its_query = middle(
                [time_command(tool.query(w), _QUICK_RUNS, tool.environment) for w in self.asked.rare]
            )
            beside_peer("Rare symbol", self.rare, tool.name, its_query)
            beside_peer("Rare symbol, our index already open", opened, tool.name, its_query)
        beside_peer(
            "Rare symbol", self.rare, "ripgrep", time_command(peers.ripgrep(word, self.maildir), _QUICK_RUNS)
        )
        beside_peer("Rare symbol", self.rare, "git log -S", time_command(self.git_log(word), 3))
        common = time_command(dsearch(self.home, self.asked.common), _QUICK_RUNS)
        beside_peer("Common symbol", common, "git log -S", time_command(self.git_log(self.asked.common), 3))
        used = middle(time_command(dsearch(self.home, name), 3) for name in self.asked.classes)
        beside_peer("Much used class", used, "git log -S", run_once(self.git_log(self.asked.classes[0])))
        beside_peer(
            "Common symbol",
            common,
            "git log -S, first 20",
            time_command(self.git_log(self.asked.common, "-20"), 3),
        )

    def searches(self) -> None:
        heading("Searches", "Kind", "Arguments", "Time", "Times a rare symbol's")
        row("Rare symbol", f"median of {len(self.asked.rare)}", self.rare, "1.0")
        for kind, arguments in {"Common symbol": [self.asked.common], **self.asked.others}.items():
            timing = time_command(dsearch(self.home, "search", *arguments), 3)
            row(kind, f"`{' '.join(arguments)}`", timing, ratio(timing.seconds, self.rare.seconds))

    def commands(self) -> None:
        heading("Other commands", "Command", "Time", "Peak memory")
        quick = (
            ["--help"],
            ["status"],
            ["show", self.asked.commit[:10]],
            ["changes", "--since", self.asked.last_month],
            ["--grep", "fix"],
        )
        slow = (
            *WHOLE_HISTORY,
            ["changes", "--format", "csv"],
            [self.asked.common, "--format", "csv"],
            ["reindex"],
            ["fill", str(self.clone)],
        )
        home = self.copy(self.home)
        for arguments in (*quick, *slow):
            command = dsearch(home, *arguments)
            worst = 2 if arguments[0] == "fill" else 0  # a partial clone lacks some files
            timing = time_command(command, 3) if arguments in quick else run_once(command, worst_exit=worst)
            self.timings[" ".join(arguments)] = timing
            row(
                f"`{' '.join(arguments).replace(str(self.clone), 'CLONE')}`",
                timing,
                f"{timing.megabytes:.0f} MB",
            )
        shutil.rmtree(self.filled, ignore_errors=True)
        timing = run_once(dsearch(self.filled, "fill", "--all", self.clone), worst_exit=2)
        row("`fill --all CLONE`, into an empty folder", timing, f"{timing.megabytes:.0f} MB")
        with import_module("tests.support.ponymail").PonyMail() as archive:
            for path in self.mails[-_SINGLE_IMPORTS:]:
                archive.add(path.read_bytes())
            shutil.rmtree(home)
            for work in (f"`crawl` of {len(archive.mails):,} mails on loopback", "`crawl` with nothing new"):
                timing = run_once(dsearch(home, "crawl", archive.source, "--delay", "0"), worst_exit=0)
                row(work, timing, f"{timing.megabytes:.0f} MB")

    def against_earlier(self, program: Path) -> None:
        """After `commands`. `program` is the dsearch of another release."""
        heading("Beside an earlier dsearch", "Command", "dsearch", "Peer", "Its time", "Times as fast")
        shutil.rmtree(home := self.work / "earlier", ignore_errors=True)
        beside_peer(
            "`import`", self.imported, "earlier", run_once([program, "--home", home, "import", self.maildir])
        )
        for (command,) in WHOLE_HISTORY:
            beside_peer(
                f"`{command}`", self.timings[command], "earlier", run_once([program, "--home", home, command])
            )

    def growth(self) -> None:
        heading("Small imports", "Work", "Time", "Compared with", "Its time", "Ratio")
        self._one_more_mail(self.home)
        singly, at_once = self.work / "singly", self.work / "at-once"
        mails = self.mails[-_SINGLE_IMPORTS:]
        shutil.rmtree(singly, ignore_errors=True)
        for path in mails:
            with open_writer(singly) as writer:
                writer.add(path.read_bytes())
                writer.index()
        self._import(at_once, *mails)
        for kind, word in (("Rare", self.asked.rare[0]), ("Common", self.asked.common)):
            first, second = (time_command(dsearch(home, word), _QUICK_RUNS) for home in (singly, at_once))
            row(
                f"{kind} symbol after {len(mails):,} imports",
                first,
                "one import",
                second,
                ratio(first.seconds, second.seconds),
            )

    def tenfold(self) -> None:
        mail, home = self.work / "tenfold-mail", self.work / "tenfold"
        write_tenfold(self.mails, mail)
        heading("Ten times the mail", "Work", "Tenfold", "Compared with", "Its figure", "Ratio")
        imported, rare = self._import(home, mail), self._time_rare(home)
        self.corpora.append(Imported(mail, home, imported))
        common = [time_command(dsearch(at, self.asked.common), _QUICK_RUNS) for at in (home, self.home)]
        glob = self.asked.others["All files of a kind"]
        of_kind = [time_command(dsearch(at, *glob), 3) for at in (home, self.home)]
        for work, large, small in (
            ("Import", imported, self.imported),
            ("Rare symbol", rare, self._time_rare(self.home)),
            ("Common symbol", common[0], common[1]),
            (
                "Rare symbol, `--summary`",
                self._time_rare(home, "--summary"),
                self._time_rare(self.home, "--summary"),
            ),
            ("All files of a kind", of_kind[0], of_kind[1]),
        ):
            row(work, large, "the mail once", small, ratio(large.seconds, small.seconds))
        memory = (imported.megabytes, self.imported.megabytes)
        row("Peak memory", f"{memory[0]:.0f} MB", "the mail once", f"{memory[1]:.0f} MB", ratio(*memory))
        scanned = time_command(peers.ripgrep_lines(self.asked.rare[0], mail), 3)
        row("Rare symbol", rare, "ripgrep", scanned, ratio(rare.seconds, scanned.seconds))
        self._one_more_mail(home)

    def web(self) -> None:
        heading("In a browser", "Work", "Time", "Compared with", "Its time", "Ratio")
        home = self.copy(self.home)
        with serving(home) as fetch:
            page = middle([time_call(partial(fetch, f"/?q={word}"), 25) for word in self.asked.rare])
            command = self._time_rare(home)
            row("A rare symbol's page", page, "the command", command, f"{page.seconds / command.seconds:.2f}")
            for path in (
                "/",
                f"/commit/{self.asked.commit}",
                f"/api/search?n=20&q={self.asked.common}",
                f"/?q={self.asked.common}",
                f"/feed.atom?q={self.asked.common}",
                f"/changes?since={self.asked.last_month}",
            ):
                row(f"`{path[:40]}`", time_call(partial(fetch, path), 3), "", "", "")

    def load(self) -> None:
        home = self.copy(self.home)
        with serving(home) as fetch:
            paths = [f"/?q={word}" for word in self.asked.rare] + [f"/commit/{self.asked.commit}", "/"]
            write_tenfold(self.mails, mail := self.work / "tenfold-mail")
            with subprocess.Popen(dsearch(home, "import", "--quiet", *sorted(mail.iterdir())[1:4])) as writer:
                served, failed = load(fetch, paths, clients=8, seconds=60)
                overlap = "the whole minute" if writer.poll() is None else "part of the minute"
        print(
            f"\n8 clients for a minute, an import running for {overlap}: {served:,} answers, {failed} errors."
        )

    def _one_more_mail(self, original: Path) -> None:
        home, timings = self.copy(original), []
        for number, path in enumerate(self.mails[-_QUICK_RUNS:]):
            (new := self.work / "new.eml").write_bytes(
                re.sub(rb"\ncommit \w{4}", b"\ncommit %04d" % number, path.read_bytes())
            )
            timings.append((run_once(dsearch(home, "import", new)), self._import(self.work / "empty", new)))
        full, empty = (middle(list(side)) for side in zip(*timings, strict=True))
        row("Import one more mail", full, "an empty store", empty, ratio(full.seconds, empty.seconds))

    def _time_rare(self, home: Path, *options: str) -> Timing:
        return middle([time_command(dsearch(home, word, *options), 5) for word in self.asked.rare])

    def _import(self, home: Path, *paths: Path) -> Timing:
        shutil.rmtree(home, ignore_errors=True)
        return run_once(dsearch(home, "import", *paths), worst_exit=0)

    def copy(self, home: Path) -> Path:
        shutil.rmtree(copy := self.work / "copy", ignore_errors=True)
        shutil.copytree(home, copy)
        with open_writer(copy) as writer:
            writer.index()  # takes note of the copied files, which are otherwise checksummed each time
        return copy

    def git_log(self, word: str, *options: str) -> Command:
        paths = readable_paths(self.clone, self.revision)
        return [
            "git",
            "-C",
            self.clone,
            "log",
            "--oneline",
            *options,
            f"-S{word}",
            self.revision,
            "--",
            *paths,
        ]


def all_records(history: History, word: str) -> list[Record]:
    return list(history.search(word).records())
