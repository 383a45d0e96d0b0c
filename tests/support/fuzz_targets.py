"""Each of our parsers as a function of bytes that may raise nothing, with seeds to start from."""

import gzip
import io
import json
from contextlib import suppress
from pathlib import Path

from crawler.errors import WrongAnswer
from crawler.fetch.politeness import retry_after
from crawler.source_url import parse_source
from crawler.spiders.hyperkitty import api as hyperkitty
from crawler.spiders.pipermail import api as pipermail
from crawler.spiders.ponymail import api, permalinks, repair
from crawler.spiders.public_inbox import api as public_inbox
from indexer.copies import merge_all
from indexer.errors import DsearchError
from indexer.index.document import find_all_terms, find_facts
from indexer.index.packed_commit import pack_commit, unpack_commit
from indexer.lineage.evidence import as_lines
from indexer.lineage.table import Lineage
from indexer.lineage.update import with_evidence
from indexer.mail.dialects import parse_contents
from indexer.mail.files import read_mails
from indexer.mail.mbox import split_mbox
from indexer.mail.message import parse_mail
from indexer.sites.rendering import render_pages
from search import Answer, Coverage, Query
from search.changes.per_commit import find_changes
from search.event import Event
from search.notes.audience import Audiences
from search.notes.build import NotesBuilder
from search.notes.family import family_of
from search.notes.repeats import fold_repeats
from search.present.notes import view_entry
from search.present.word_diff import diff_lines
from search.query.matcher import TextMatcher
from search.query.repositories import Repositories
from search.verdicts.file import judge_file
from search.verdicts.symbol import judge_symbol
from tests.indexer.test_dialects import SPLIT
from tests.indexer.test_import import FORMS
from tests.indexer.test_noise import NOISE, REAL
from tests.support.dialect_mails import DIALECTS
from tests.support.mails import commit_mail, cut_before, fake_hash, file_diff, strip_whitespace, summary_mail
from tests.support.plain_scan import PlainScan

EXAMPLES = list(split_mbox([(Path(__file__).parents[2] / "examples/widgets.mbox").read_bytes()]))
MATCHERS = [TextMatcher(text, case_sensitive=False) for text in ("turn", "g*")]
SCAN = PlainScan(EXAMPLES)


def files(data):
    with suppress(DsearchError):
        list(read_mails(io.BufferedReader(io.BytesIO(data))))


def mail(data):
    """From bytes to all that a search could show of them."""
    try:
        commits, lineage = parse_contents(parse_mail(data))
    except DsearchError:
        return
    Lineage(with_evidence(b"", as_lines(lineage))).standing("abcdef1")
    for commit in map(render_pages, merge_all(commits * 2)):
        assert unpack_commit(pack_commit(commit)) == commit
        find_all_terms(commit, find_facts(commit))
        whole = [judge_file(file) for file in commit.files]
        found = [finding for file in commit.files for m in MATCHERS if (finding := judge_symbol(file, m))]
        for finding in whole + found:
            list(diff_lines(finding, context=1))
        assert len(Event(commit, whole, whole).records) == len(commit.files)
        find_changes(Event(commit, whole, whole), Audiences(SCAN, Repositories(SCAN)))
        notes = NotesBuilder(
            SCAN,
            family_of(commit.files[0].path if commit.files else ""),
            Audiences(SCAN, Repositories(SCAN)),
            bool,
            with_all=True,
        )
        notes.add(commit)
        for entry in fold_repeats(notes.finish(lambda selection: []).entries):
            view_entry(entry, whole=False)


def pages(data):
    """A path, an old and a new text, so that every input reaches the markup and the noise rules."""
    path, _, texts = data.decode(errors="replace").partition("\n")
    old, _, new = texts.partition("\f")
    mail(commit_mail(file_diff(path, old, new).replace("~~", " word" * 99 + " [...]")))


def query(data):
    text, since, glob, *_ = [*data[1:].decode(errors="replace").split("\n"), "", ""]
    asked = Query(text, regex=data[:1] == b"e", since=since or None, paths=(glob,) if glob else ())
    with suppress(DsearchError):
        answer = Answer(SCAN, asked, Coverage())
        list(answer.records()), answer.suggestions()


def archive(data):
    text = data.decode(errors="replace")
    for parse in (
        *(api.parse_counts, api.parse_listing, api.parse_raw, api.parse_addresses, api.parse_list_address),
        *(public_inbox.parse_address, public_inbox.parse_first_time, hyperkitty.parse_page),
        *(pipermail.parse_index, pipermail.parse_mail_link, pipermail.parse_address),
    ):
        with suppress(WrongAnswer):
            parse(data)
    with suppress(WrongAnswer):
        repair.rebuild(api.parse_decoded(data), "commits@example.org")
    with suppress(DsearchError):
        parse_source(text)
    if charset := repair.damaged_charset(data):
        repair.restore_text(data, charset, text)
    list(permalinks.match_mbox(lambda: [data], {}, is_whole=True))
    public_inbox.permalink("https://example.org/commits", data), hyperkitty.key_of(data)
    retry_after(text, 0)


_LISTED = {
    "id": "a1",
    "mid": "a1",
    "epoch": 1741082405,
    "message-id": "<a@example.org>",
    "body": "é",
    "subject": "é",
}
_MERGE = "diff --cc gear.py\nindex 1,2..3\n--- a/gear.py\n+++ b/gear.py\n@@@ -1 -1 +1 @@@\n- a\n -b\n++gear\n"
_RENAME = 'diff --git a/a.c "b/\\303\\251.c"\nrename from a.c\nrename to "\\303\\251.c"\n'
TARGETS = {
    files: [*FORMS.values(), gzip.compress(EXAMPLES[0])],
    mail: [
        *FORMS.values(),
        *EXAMPLES,
        *DIALECTS.values(),
        *SPLIT["git-wip"],
        *SPLIT["svn"],
        *map(strip_whitespace, [*EXAMPLES, *DIALECTS.values()]),
        cut_before(EXAMPLES[0], "+"),
        strip_whitespace(commit_mail(file_diff("a.md", "- gear\n+ b\n- c 1\n", "- gear\n+ b\n- c 2\n"))),
        commit_mail(
            _MERGE, stat=" .../{a => b}/gear.py | 2 +-\n x.png | Bin 1 -> 1 bytes\n 2 files changed\n"
        ),
        commit_mail(_RENAME, stat=' a.c => "\\303\\251.c" | 0\n 1 file changed\n'),
        summary_mail(("from", fake_hash(1), "Old"), ("add", fake_hash(2), "New"), stat=" a.c | 1 +\n"),
    ],
    pages: [f"{path}\n{old}~~\n\f{new}~~\n".encode() for path, old, new in NOISE + REAL]
    + [b"a.h\nint gear(int a);\n\fstatic const int* cog(int a) {\n", b"a.py\ndef gear():\n\fdef cog():\n"],
    query: [
        b"twidgets::Gear*\n2025-03\napi/*",
        b"e(gear|cog)_r[a-z]{2,}\\b\n30d",
        b"thttps://example.org/api/gearbox_8h_source.html#l1\n8021868",
        b"texample/widgets@02d932da8e\n2025-03-04T10:00:00+01:00\n**/*.[ch]",
    ],
    archive: [
        json.dumps({"active_months": {"2025-03": 1}, "emails": [_LISTED], **_LISTED}).encode(),
        b"https://ada:x@lists.example.org:8443/list.html?commits@example.org:2025-3",
        b"https://example.org/archives/list/commits@example.org/thread/AB2/",
        b"https://example.org/pipermail/commits/2025-March/000001.html",
        b"https://example.org/commits/a%2Fb@example.org/T/#u",
        b"https://example.org/thread/a1",
        b'{"lists": {"example.org": {"commits": 0}}, "list_raw": "<commits.example.org>", "forum": ""}',
        b'{"count": 1, "results": [{"message_id": "a@example.org", "date": "2025-03-04T10:00:05+01:00"}]}',
        b"<feed><id>mailto:commits@example.org</id><entry><updated>2025-03-04T10:00:05Z</updated></feed>",
        b'<a href="2025-March.txt.gz">[ 2 KB ]</a><a href="2025q1.txt">1</a><a href="20250304.txt">1</a>'
        b'<a href="Week-of-Mon-20250303.txt">1</a><a href="2025.txt">1</a>listinfo</html>',
        b'<LINK REL="made" HREF="mailto:commits%40example.org?Subject=x"><A HREF="000001.html">',
        b"Tue, 04 Mar 2025 10:00:05 GMT",
        FORMS["mbox"].replace(b"utf-8", b"latin-1") + "\ufffd".encode(),
    ],
}
