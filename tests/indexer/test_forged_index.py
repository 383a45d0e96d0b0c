"""An index whose checksums and manifest are all valid still runs no code and names no other file."""

import pickle
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from indexer.index.whoosh.manifest import load_manifest, save_manifest, seal_segment
from indexer.index.whoosh.segment import term_table
from indexer.index.whoosh.segment.reader import TERM_STATISTICS_BYTES
from indexer.store.database import Store
from tests.support.library import add_mails
from tests.support.mails import commit_mail, file_diff

MAILS = [commit_mail(file_diff(f"f{number}.py", "", f"gear({number})\n")) for number in range(5)]


class Touch:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def change_segments(home, change):
    with closing(Store.open(home)) as store:
        manifest = load_manifest(home / "index", store)
    save_manifest(home / "index", manifest._replace(segments=[change(entry) for entry in manifest.segments]))


def test_code_in_the_term_tables_trailer_is_not_run(dsearch, tmp_path):
    dsearch.load(*MAILS)
    (table,) = dsearch.home.glob("index/*/*.trm")
    data, code = table.read_bytes(), pickle.dumps(Touch(tmp_path / "ran"))
    trailer_bytes = int.from_bytes(data[-4:]) + 4
    table.write_bytes(data[:-trailer_bytes] + code + len(code).to_bytes(4))
    change_segments(dsearch.home, lambda entry: seal_segment(table.parent))
    done = dsearch("gear")
    assert "code in place of data" in done.stderr
    assert "5 changes" in done.stdout
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("use", ["search", "merge"])
def test_code_in_postings_is_not_run(dsearch, tmp_path, monkeypatch, use):
    for mail in MAILS[:2]:
        add_mails(dsearch.home, [mail])
    forged = bytes(TERM_STATISTICS_BYTES) + pickle.dumps(Touch(tmp_path / "ran"))
    write_field = term_table.TermTable.write_field

    def write_forged_words(table, field_number, postings):
        with monkeypatch.context() as patch:
            if term_table.FIELDS[field_number] == "changed":
                patch.setattr(term_table, "_encode_value", lambda documents: forged)
            return write_field(table, field_number, postings)

    monkeypatch.setattr(term_table.TermTable, "write_field", write_forged_words)
    add_mails(dsearch.home, [MAILS[2]])
    done = dsearch("gear", exits=2) if use == "search" else dsearch.load(MAILS[3], exits=2)
    assert 'code in place of data); run "dsearch reindex"' in done.stderr
    dsearch("reindex")
    dsearch("verify")
    assert not (tmp_path / "ran").exists()


def test_no_pickle_of_any_file_is_asked_for_a_class(dsearch, tmp_path):
    """Whoosh's table of contents names classes, so this also shows that it is never loaded."""
    script = (
        "import sys; from search.cli import main\n"
        "sys.addaudithook(lambda event, _: event == 'pickle.find_class' and print('UNPICKLED'))\n"
        "main(sys.argv[1:])"
    )
    for mail in MAILS[:3]:
        add_mails(dsearch.home, [mail])
    (tmp_path / "mail").write_bytes(MAILS[3])
    for arguments in (["import", tmp_path / "mail"], ["ge*"], ["export"], ["verify"]):
        command = [sys.executable, "-c", script, *arguments]
        assert "UNPICKLED" not in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert len(list(dsearch.home.glob("index/segment-*"))) == 1


@pytest.mark.parametrize("way", ["relative", "absolute", "file", "link"])
def test_a_manifest_cannot_lead_out_of_its_folder(dsearch, tmp_path, way):
    dsearch.load(*MAILS)
    (segment,) = dsearch.home.glob("index/segment-*")
    outside = shutil.copytree(segment, tmp_path / "outside")
    before = {path: path.read_bytes() for path in outside.iterdir()}
    if way == "link":
        shutil.rmtree(segment)
        segment.symlink_to(outside)
    elif way == "file":
        change_segments(dsearch.home, lambda e: e._replace(files={f"{outside}/facts": e.files["facts"]}))
    else:
        name = "../../outside" if way == "relative" else str(outside)
        change_segments(dsearch.home, lambda entry: entry._replace(name=name))
    done = dsearch("gear")
    assert done.stderr.startswith("Rebuilding the index")
    assert "5 changes" in done.stdout
    assert {path: path.read_bytes() for path in outside.iterdir()} == before
