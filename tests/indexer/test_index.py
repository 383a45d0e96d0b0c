"""What the index promises beyond right answers."""

import subprocess
import sys

from indexer.index.whoosh.segment import import_whoosh
from search import History
from tests.support.library import add_mails
from tests.support.mails import commit_mail, file_diff


def mails(count):
    return [commit_mail(file_diff("a.py", "", f"gear(part{number})\n")) for number in range(count)]


def test_whooshs_own_searcher_reads_a_piece(tmp_path):
    add_mails(tmp_path, mails(3))
    (segment,) = tmp_path.glob("index/segment-*")
    query = import_whoosh("whoosh.query")
    with import_whoosh("whoosh.index").open_dir(str(segment)).searcher() as searcher:
        assert list(searcher.docs_for_query(query.Term("changed", "gear"))) == [0, 1, 2]
        assert len(list(searcher.docs_for_query(query.Term("changed", "part1")))) == 1


def test_many_small_imports_leave_few_pieces(tmp_path):
    for mail in mails(30):
        add_mails(tmp_path, [mail])
    assert len(list(tmp_path.glob("index/segment-*"))) <= 3
    with History(tmp_path) as history:
        assert len(list(history.search("gear"))) == 30


def test_a_search_loads_nothing_heavy(tmp_path):
    add_mails(tmp_path, mails(1))
    script = (
        "import sys; from search.cli import main\n"
        f"try: main(['--home', {str(tmp_path)!r}, 'gear'])\n"
        "finally: print(sorted({'scrapy', 'mailparser', 'email', 'ssl', 're2', 'opensearchpy', "
        "'whoosh.fields'} & set(sys.modules)))"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert printed.endswith("1 change in 1 commit, 2025-03-04.\n[]\n")
