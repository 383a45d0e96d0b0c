"""The mail that is measured: a history as a Maildir, and ten varied copies of it."""

import hashlib
import re
import shutil
from pathlib import Path

from bench.gitbox import as_mbox_entry, history_as_mails

_HASH = re.compile(
    rb"(?:(?<=\ncommit )|(?<=\nMessage-ID: <)|(?<=\nindex )|(?<=[0-9a-f]\.\.))[0-9a-f]{7,40}\b"
)
_HASH_LINE = re.compile(rb"\n(?:commit |Message-ID: <|index )[0-9a-f.]++")
_YEAR = re.compile(rb"(\nDate: \w+, \d+ \w+ )(\d{4})")


def write_maildir(clone: Path, revision: str, folder: Path) -> list[Path]:
    """Kept between runs, since git takes longer to write it than anything takes to read it."""
    if not folder.exists():
        draft = folder.with_suffix(".part")
        shutil.rmtree(draft, ignore_errors=True)
        for name in ("cur", "new", "tmp"):
            (draft / name).mkdir(parents=True)
        for number, mail in enumerate(history_as_mails(clone, revision, "project")):
            (draft / "cur" / f"{number:07}").write_bytes(mail)
        draft.rename(folder)
    return sorted((folder / "cur").iterdir())


def write_tenfold(mails: list[Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for copy in range(10):
        if not (path := folder / f"{copy}.mbox").exists():
            with path.with_suffix(".part").open("wb") as mbox:
                mbox.writelines(as_mbox_entry(_vary(mail.read_bytes(), copy)) for mail in mails)
            path.with_suffix(".part").rename(path)


def _vary(mail: bytes, copy: int) -> bytes:
    """Other hashes, an earlier year, and a new spelling for each name with a word that ends in e."""
    if not copy:
        return mail

    def other_hash(found: re.Match[bytes]) -> bytes:
        return hashlib.sha1(b"%d%s" % (copy, found[0])).hexdigest().encode()[: len(found[0])]

    mail = _HASH_LINE.sub(lambda line: _HASH.sub(other_hash, line[0]), mail)
    mail = _YEAR.sub(lambda date: b"%s%d" % (date[1], int(date[2]) - 4 * copy), mail, count=1)
    return mail.replace(b"e_", b"e%d_" % copy)
