"""What must hold for any mail and any query."""

import tempfile
from collections import Counter
from contextlib import suppress

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from indexer.index.packed_commit import files_at, pack_commit, passes, paths_in, unpack_commit
from indexer.mail.mbox import split_mbox
from indexer.model import Commit, FileChange
from indexer.store.packing import ZstdError, pack, unpack
from search import Answer, Coverage, History, Query
from search.query.kinds import make_matcher
from tests.support.library import add_mails, history_of
from tests.support.mails import (
    commit_mail,
    cut_before,
    fake_hash,
    file_diff,
    mbox,
    strip_whitespace,
    summary_mail,
)
from tests.support.plain_scan import PlainScan, commits_of

WORDS = ["gear", "Gear", "gears", "cog_1", "Größe", "İz", "齿轮", "1234567", "12345", "0x1f", "a", "deadbeef"]
GLUE = [" ", ".", "::", ":", "(", "_", "", "-"]
GLUE += ["\xa0", "\u3000", "’", "</b><b>", "<td>", "&lt;", '<a title="a.gear">']  # noqa: RUF001
GLUE += ["\\", "\\n", "\\N", "\\t", "\\u00e9"]
PATHS = ["a.py", "docs/a.py", "docs/gear.html", "docs/x_8h_source.html", "docs/search/all_1.js", "Gear"]

phrases = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GLUE)), min_size=1, max_size=3).map(
    lambda parts: "".join(word + glue for word, glue in parts)
)
lines = st.builds(
    "{}{}".format, st.sampled_from(["", "  ", "- ", "+", '<span class="lineno">7</span>']), phrases
)
texts = st.lists(lines, max_size=6).map(lambda found: "".join(f"{line}\n" for line in found))
edits = st.dictionaries(
    st.sampled_from(PATHS), st.tuples(texts, texts).filter(lambda e: e[0] != e[1]), min_size=1
)


def mail_of(edit, number=0, **headers):
    diffs = [file_diff(path, *sides) for path, sides in sorted(edit.items())]
    return commit_mail(*diffs, commit=fake_hash(number), **headers)


word = st.sampled_from(WORDS)
wildcards = st.builds(
    lambda w, cut, shape: shape.format(w[:cut], w[cut:]),
    word,
    st.integers(1, 4),
    st.sampled_from(["{}*", "*{1}{0}", "{}*{}", "*{1}*{0}", "a.{}*", "*{1}s"]),
)
patterns = st.builds(
    str.format,
    st.sampled_from(["{}.{}", "{}|{}", "({})?{}", "^{}|x{}$", "(?i){}+[.:]*{}", r"\b({}|{})\b"]),
    word,
    word,
)
hashes = st.sampled_from([fake_hash(0), fake_hash(1)[:8], fake_hash("")[:7]])
queries = st.builds(
    Query._replace,
    st.one_of(
        (
            word
            | phrases
            | wildcards
            | hashes
            | st.sampled_from([*PATHS, "gear.html", "*.py", "https://example.org/v1/docs/a.py"])
        ).map(Query),
        patterns.map(lambda pattern: Query(pattern, regex=True)),
    ),
    case_sensitive=st.sampled_from([None, True, False]),
    noise=st.booleans(),
    oldest_first=st.booleans(),
    since=st.sampled_from([None, None, "2025-03-02"]),
    paths=st.sampled_from([(), (), ("docs",), ("*.py",), ("./docs/**/[ab].py", "g?ar.*")]),
)


@settings(max_examples=60, phases=[Phase.generate])  # shrinking whole histories takes minutes
@given(st.lists(edits, min_size=1, max_size=5), st.lists(queries, min_size=20, max_size=20))
def test_the_index_answers_as_a_plain_scan_does(new_index, history_edits, asked):
    mails = [
        mail_of(edit, at, date=f"2025-03-0{1 + at // 2}T00:00:00+00:00")
        for at, edit in enumerate(history_edits)
    ]
    scan, index = PlainScan(mails), new_index()
    with tempfile.TemporaryDirectory() as home:
        for mail in mails:  # one at a time, so that pieces get merged
            add_mails(home, [mail], index)
        with History(home, index) as history:
            for query in asked:
                expected = list(Answer(scan, query, Coverage()).records())
                assert list(history.search(query).records()) == expected, query


@settings(max_examples=150, phases=[Phase.generate])
@given(edits, st.lists(queries, min_size=10, max_size=10), st.data())
def test_a_verdict_filter_only_leaves_out_records(edit, asked, data):
    whole = mail_of(edit)
    head, start, diff = whole.partition(b"\n@@")
    rows = diff.split(b"\n")
    at = data.draw(st.integers(1, len(rows) - 1))
    cut = head + start + b"\n".join([*rows[:at], b"... 9 lines suppressed ...\n"])
    clipped = head + start + b"\n".join([*rows[:at], rows[at] + b" x" * 250 + b" [...]", *rows[at + 1 :]])
    with history_of(data.draw(st.sampled_from([whole, cut, clipped, strip_whitespace(whole)]))) as history:
        for query in (*asked, *map(Query, WORDS)):
            everything = list(history.search(query._replace(noise=True)).records())
            for verdict in {record.verdict for record in everything}:
                only = history.search(query._replace(verdicts=(verdict,))).records()
                assert list(only) == [record for record in everything if record.verdict == verdict], query


@settings(max_examples=400)
@given(word | phrases | wildcards, lines, lines, st.sampled_from([None, True, False]))
def test_a_matchers_quick_tests_pass_every_line_that_matches(text, before, after, case_sensitive):
    matcher = make_matcher(Query(text, case_sensitive=case_sensitive))
    for line in (before, before + text.replace("*", after), text.replace("*", "é1") + after):
        if matcher.spans(line):
            hunks = f"@@ -0,0 +1 @@\n+{line}"
            assert matcher.may_match(hunks)
            assert 1 in matcher.possible_lines(hunks)


@given(st.binary(max_size=200), st.data())
def test_damaged_packing_never_passes_as_other_data(text, data):
    packed = bytearray(pack(text))
    packed[data.draw(st.integers(0, len(packed) - 1))] = data.draw(st.integers(0, 255))
    with suppress(ZstdError):
        assert unpack(bytes(packed)) == text
    assert unpack(pack(text)) == text


@settings(max_examples=30)
@given(edits, st.data())
def test_copies_merge_to_the_same_records_in_any_order_and_batches(new_index, edit, data):
    index = new_index()
    whole = mail_of(edit)
    shortened = whole.replace(b" docs/", b" .../")
    copies = [
        mail_of(edit, branch="v1", date="2025-03-05T00:00:00+00:00"),
        strip_whitespace(whole),
        cut_before(shortened, "diff --git"),
        cut_before(shortened, "@@").replace(b".../s", b"...s"),
        summary_mail(("add", fake_hash(0), "Edit"), branch="v2"),
    ]
    chosen = data.draw(st.lists(st.sampled_from(copies), min_size=2, unique=True))
    with history_of(*chosen) as at_once, tempfile.TemporaryDirectory() as home:
        for mail in data.draw(st.permutations(chosen)):
            add_mails(home, [mail], index)
        with History(home, index) as one_by_one:
            found = [list(history.search(Query(noise=True)).records()) for history in (at_once, one_by_one)]
            assert found[0] == found[1]
            assert len(found[0]) == len(edit)
            assert one_by_one.coverage().searched.commits == 1


@given(edits)
def test_a_stripped_copy_counts_the_same_lines_and_is_sure_of_no_wrong_one(edit):
    (intact,), (stripped,) = commits_of([mail_of(edit)]), commits_of([strip_whitespace(mail_of(edit))])
    for whole, bare in zip(intact.files, stripped.files, strict=True):
        assert (bare.plus, bare.minus, bare.complete) == (whole.plus, whole.minus, True)
        if not bare.ambiguous_lines:
            markers = [Counter(line[0] for line in file.hunks.split("\n")) for file in (whole, bare)]
            assert markers[0] == markers[1]


@given(edits)
def test_a_packed_commit_comes_back_whole(edit):
    (commit,) = commits_of([mail_of(edit)])
    assert unpack_commit(pack_commit(commit)) == commit


_paths = st.sampled_from(["", "a.py", "b.py", "c\n\u00e9.py", "d.py"])
_files = st.builds(FileChange, _paths, old_path=_paths, hunks=st.sampled_from(["", "+x", "+y\n" * 20_000]))


@given(st.lists(_files, max_size=12), st.integers(1, 20), st.sets(_paths))
def test_any_block_of_a_packed_commit_gives_the_files_that_the_whole_does(files, times, wanted):
    commit = Commit("r", "abcdef1", 1, files=tuple(files[:1] + [FileChange("x")] * 10 * times + files[1:]))
    packed = pack_commit(commit)
    assert files_at(unpack_commit(packed), wanted) == files_at(commit, wanted)
    assert paths_in(unpack_commit(packed)) - {""} == paths_in(commit)
    assert unpack_commit(packed) == commit
    assert passes(packed, lambda text: b"+y" in text) == any("+y" in file.hunks for file in files)


@given(
    st.lists(st.lists(st.sampled_from(["From x", ">From y", "From: z", "", "text"]), max_size=5), min_size=1),
    st.integers(1, 99),
)
def test_an_mbox_splits_alike_wherever_its_chunks_end(bodies, size):
    mails = ["\n".join(["Subject: s", "", *body, "end", ""]).encode() for body in bodies]
    data = mbox(*(mail.replace(b"\n>From ", b"\n>>From ").replace(b"\nFrom ", b"\n>From ") for mail in mails))
    found = split_mbox(data[at : at + size] for at in range(0, len(data), size))
    assert [mail.rstrip() for mail in found] == [mail.rstrip() for mail in mails]
