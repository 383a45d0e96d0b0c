"""The ASF's mailer before gitbox. It splits a large commit between files, over several mails."""

import re
from collections.abc import Sequence

from indexer.diff.diffstat import StatRow, parse_rows
from indexer.diff.gitlog import announced_if_bare, author_name, find_hashes, split_message
from indexer.diff.parse import Damage, parse_diff
from indexer.mail.dates import parse_date
from indexer.mail.dialects.chatter import leads_into_other_mail
from indexer.mail.dialects.footers import without_footer
from indexer.mail.dialects.repository_names import full_git_name
from indexer.model import Commit, Extent, Mail, Push, Report

_PUSH_INTRO = re.compile(r"\s*+(?:Repository: .*+\s++)?Updated (?:Branches|Tags):(?:\s++refs/.*+)++")
_FIELDS = re.compile(
    r"^Project: (\S*?([^/\s]++))/repo\s++(?:(?:Commit|Tree|Diff): http\S++\s++)++Branch: (\S++)\s++"
    r"Commit: ([0-9a-f]{40})\b((?:[ \r]*+\n(?:Parents|Author|Authored|Committer|Committed):.*+)*+)",
    re.MULTILINE,
)
# Stands before each file's diff. In a later part it is the only link to the commit.
_FILE_LINK = re.compile(r"\n\n?(https?://\S*?([^/\s]++))/blob/([0-9a-f]{7,40})/.*+\n-{70}[ \r]*+(?=\n)")
_TAG_ROW = re.compile(r"refs/(tags/\S++) ++\[(created|deleted)\] ([0-9a-f]{7,40})")
_COUNTER = re.compile(r"\[(\d{1,4})/\d{1,4}\]")
_TRUNCATED = "\n<TRUNCATED>"


def parse(mail: Mail) -> Sequence[Report] | None:
    text, damage = without_footer("\n" + mail.body.lstrip())
    link = _FILE_LINK.search(text)
    intro = _PUSH_INTRO.match(text)
    fields = _FIELDS.search(text, 0, link.start() if link else len(text))
    if fields and leads_into_other_mail(mail, text[: fields.start()]):
        return []
    counter = _COUNTER.search(mail.subject)
    position = int(counter[1]) if counter else 1
    diffs = text[link.start() :] if link else ""
    if fields:
        commit = _described(fields, text[intro.end() if intro else 0 : fields.start()], damage)
        rows = parse_rows(text[fields.end() : link.start() if link else None])
        return _with_files(commit._replace(position=position), diffs, rows, damage)
    if link and not link.start():
        address, repo, digits = link.groups()
        part = Commit(repo, digits, 0, position, extent=Extent.PARTIAL, full_repo=full_git_name(address))
        return _with_files(part, diffs, [], damage)
    return _pushed_tags(intro[0]) if intro else None


def _pushed_tags(intro: str) -> list[Push]:
    repo = re.search(r"Repository: (\S+)", intro)
    return [
        Push(repo[1], ref, new=digits if verb == "created" else "", deletes=verb == "deleted")
        for ref, verb, digits in _TAG_ROW.findall(intro)
        if repo
    ]


def _described(found: re.Match[str], message: str, damage: Damage) -> Commit:
    address, repo, ref, digits, lines = found.groups()
    fields = {name: value.strip() for name, _, value in (line.partition(":") for line in lines.split("\n"))}
    title, description = split_message(message, stripped=damage.stripped)
    return Commit(
        repo,
        digits,
        parse_date(fields.get("Committed", "")) or 0,
        branches=(ref.removeprefix("refs/heads/"),) if ref.startswith("refs/heads/") else (),
        author=author_name(fields.get("Author", "")),
        subject=title,
        description=description,
        parents=find_hashes(fields.get("Parents", "")),
        is_merge=" " in fields.get("Parents", ""),
        full_repo=full_git_name(address),
    )


def _with_files(commit: Commit, diffs: str, rows: list[StatRow], damage: Damage) -> list[Commit]:
    """An oversized file is cut and others follow it, so each stretch is a copy of its own."""
    *cut, last = _FILE_LINK.sub("", diffs).split(_TRUNCATED)
    copies = [commit._replace(files=parse_diff(last, rows, damage))]
    for text in cut:
        files = parse_diff(text, [], damage._replace(cut=True))
        copies.append(commit._replace(files=files, extent=Extent.PARTIAL))  # it has no diffstat
    return [announced_if_bare(copy) for copy in copies]
