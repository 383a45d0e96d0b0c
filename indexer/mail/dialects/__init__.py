"""Turns a mail into commits. A dialect is the layout that one mailer writes.

Each is a module with `parse(mail)`, which returns commits and pushes, or None for mail that is not its own.
To add one, write that module and name it in `_DIALECTS`.
"""

import re
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import NamedTuple

from indexer.errors import MailNotUnderstood
from indexer.mail.banners import possible_banners, without_banner
from indexer.mail.dates import is_usable
from indexer.mail.dialects import (
    adacore,
    chatter,
    from_clone,
    git_wip,
    gitbox,
    github,
    gitlab,
    labelled,
    post_receive,
    subversion,
    tip_bot,
)
from indexer.mail.rewriting import is_rewritten
from indexer.model import BRANCHES, Commit, Extent, Mail, Parents, Provenance, Push, Report, is_revision
from indexer.sites.deploys import find_built_from

# Each of these knows its mailer's first line, which no person would write.
_KNOWN_BY_FIRST_LINE = (gitbox, subversion, post_receive, github, gitlab, tip_bot)
_DIALECTS = (*_KNOWN_BY_FIRST_LINE, adacore, from_clone, git_wip, labelled, chatter)
_LIST_TAG = re.compile(r"\[([^\]]++)\] (?=\[)")


class MailContents(NamedTuple):
    commits: list[Commit]
    lineage: list[Push | Parents]


def parse_commits(mail: Mail) -> list[Commit]:
    return parse_contents(mail).commits


def parse_contents(mail: Mail) -> MailContents:
    """Empty for mail that is understood and holds no commit. Raises MailNotUnderstood for all else."""
    tag = _LIST_TAG.match(mail.subject)
    if tag and tag[1].lower() == mail.list_name.partition("@")[0].lower():
        mail = mail._replace(subject=mail.subject[tag.end() :])  # Mailman put it before the sender's own
    reports = _parse(mail._replace(body=without_banner(mail.body, mail.subject)))
    if chatter.only_repeats(mail, reports):
        return MailContents([], [])  # a forward can repeat a commit mail word for word, under a later date
    commits = [_as_posted(report, mail) for report in reports if isinstance(report, Commit)]
    return MailContents(commits, list(_lineage(reports, commits, mail)))


def _parse(mail: Mail) -> Sequence[Report]:
    if (reports := _first_to_read(mail, _DIALECTS)) is not None:
        return reports
    for banner, rest in possible_banners(mail.body):
        if chatter.leads_into_other_mail(mail, banner):
            break
        if (reports := _first_to_read(mail._replace(body=rest), _KNOWN_BY_FIRST_LINE)) is not None:
            return reports
    raise MailNotUnderstood("the format is not one that dsearch reads")


def _first_to_read(mail: Mail, dialects: Sequence[ModuleType]) -> Sequence[Report] | None:
    readings = (dialect.parse(mail) for dialect in dialects)
    return next((reports for reports in readings if reports is not None), None)


def _lineage(reports: Sequence[Report], commits: list[Commit], mail: Mail) -> Iterator[Push | Parents]:
    """A dialect that tells no push still says, with each commit, that its branch gained it."""
    pushes = [report for report in reports if isinstance(report, Push)]
    for push in pushes:
        date = push.date or mail.date
        if push.ref and date:
            yield push._replace(date=date)
    yield from (report for report in reports if isinstance(report, Parents))
    for commit in commits:
        if is_revision(commit.hash) or commit.provenance != Provenance.MAIL:
            continue
        is_only_named = commit.extent == Extent.ANNOUNCED and not commit.author
        if commit.parents or commit.is_merge or (is_only_named and commit.subject.startswith("Merge ")):
            yield Parents(commit.repo, commit.hash, commit.parents)
        for branch in () if pushes else commit.branches:
            yield Push(
                commit.repo,
                BRANCHES + branch,
                commit.date,
                commit.position,
                commit.authored,
                commit.full_repo,
                new=commit.hash,
                added=(commit.hash,),
                is_implied=True,
            )


def _as_posted(commit: Commit, mail: Mail) -> Commit:
    """A date in the body may be local time, so it only stands in for a missing or unusable header."""
    if mail.date is None and not (commit.date and is_usable(commit.date)):
        raise MailNotUnderstood("it has no date")
    rewritten = is_rewritten(mail)
    return commit._replace(
        date=commit.date if mail.date is None else mail.date,
        lists=(mail.list_name,) if mail.list_name else (),
        built_from=find_built_from(commit, rewritten=rewritten),
        files=tuple(file._replace(rewritten=True) for file in commit.files) if rewritten else commit.files,
    )
