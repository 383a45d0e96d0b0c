"""What a search answers with: a record for each commit and file."""

from typing import NamedTuple

from indexer.model import Commit
from search.query.dates import iso_time
from search.verdicts.finding import Finding
from search.verdicts.rule import Verdict


class Record(NamedTuple):
    """One row of CSV or JSONL. docs/records.md explains the columns; None means unknown."""

    date: str
    list: str | None
    repo: str
    branch: str | None
    commit: str
    author: str | None
    subject: str | None
    built_from: str | None
    path: str | None
    old_blob: str | None
    new_blob: str | None
    verdict: Verdict
    declared: bool
    plus: int | None
    minus: int | None
    before: str | None
    after: str | None
    replaced_by: str | None
    complete: bool
    url: str | None
    disputed: bool
    discarded: bool
    from_clone: bool
    old_path: str | None
    release: str | None


def make_record(commit: Commit, finding: Finding) -> Record:
    file = finding.file
    return Record(
        iso_time(commit.date),
        " ".join(commit.lists) or None,
        commit.repo,
        " ".join(commit.branches) or None,
        commit.hash,
        commit.author or None,
        commit.subject or None,
        commit.built_from or None,
        file.path or None,
        file.old_blob or None,
        file.new_blob or None,
        finding.verdict,
        finding.declared,
        finding.plus,
        finding.minus,
        finding.before,
        finding.after,
        finding.replaced_by,
        file.complete,
        commit.url or None,
        commit.disputed,
        commit.discarded,
        commit.is_unposted,
        file.old_path or None,
        commit.release or None,
    )
