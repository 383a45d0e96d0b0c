"""Most other mailers: labelled lines (`labels`), a message, the paths (`path_lists`), and git's diff."""

import re
from collections.abc import Sequence
from textwrap import dedent

from indexer.diff import diffstat
from indexer.diff.gitlog import (
    LOG_ENTRY,
    announced_if_bare,
    author_name,
    find_hashes,
    parse_log,
    split_entry,
    split_message,
)
from indexer.diff.parse import Damage, parse_diff
from indexer.mail.dates import parse_date
from indexer.mail.dialects.chatter import PROPOSAL, leads_into_other_mail
from indexer.mail.dialects.footers import without_footer
from indexer.mail.dialects.labels import Head, read_head
from indexer.mail.dialects.path_lists import split_paths
from indexer.mail.dialects.repository_names import names_in_link
from indexer.mail.dialects.whole_push import as_merge
from indexer.model import BRANCHES, Commit, Mail, Status

_CUT_MARK = re.compile(
    r"\n(?![-+ @]).{0,60}\b(?:truncated|skipped|omitted|too (?:large|long))\b", re.IGNORECASE
)
_ENDING_CHARACTERS = 500
_LLVM_DIFF = "#" * 80 + "\ndiff  --git"
_TAG = re.compile(r"\[([^\]]{1,80}+)\] *+")
_MAILERS_TAG = re.compile(r"commit|checkin|changes|cvs|svn|scm|\bgit\b|external|patch", re.IGNORECASE)
_BRANCH_IN_SUBJECT = re.compile(r"(?![0-9a-f]{7,} )([\w./-]++) - ")
_REF_NOTICE = re.compile(r"(?:annotated )?(?:tag|branch):? \S++ has been (?:created|deleted)")
_LINK = re.compile(r"https?://\S++")
_LOG_HEADING = re.compile(
    r" \d++ files? changed.*|(?:New commits|Rebased ref, commits from common ancestor):|"
)
_TITLE_CHARACTERS = 20


def parse(mail: Mail) -> list[Commit] | None:
    text, damage = without_footer(mail.body)
    cut = _CUT_MARK.search(text, max(len(text) - _ENDING_CHARACTERS, text.find("\n@@") % (len(text) + 1)))
    damage = Damage(damage.cut or bool(cut), damage.stripped and "\n\n" not in text)
    text = _without_llvm_breaks(text[: cut.start() if cut else None])
    head = read_head(text)
    if "hash" not in head.fields:
        return _parse_bare_log(mail, text, damage)
    if _REF_NOTICE.match(head.rest):
        return []
    link_below = (
        link for link in _LINK.findall(head.rest.partition("\ndiff --")[0]) if head.fields["hash"] in link
    )
    pushed = _as_pushed(mail, {"link": next(link_below, "")} | head.fields)
    if len(LOG_ENTRY.findall(f"\n{text}")) > 1 and head.rest.startswith("    "):
        commits = _in_order(parse_log(pushed, f"\n{text}", damage))
    else:
        commits = [_parse_commit(mail, pushed, head, damage)]
    return commits if _was_pushed(mail, head, commits) else None


def _without_llvm_breaks(text: str) -> str:
    """LLVM's mailer breaks the line before each "diff", also that in `ptrdiff_t`."""
    above, found, diff = text.partition(_LLVM_DIFF)
    return f"{above}\ndiff --git" + diff.replace("\ndiff ", "diff") if found else text


def _parse_bare_log(mail: Mail, text: str, damage: Damage) -> list[Commit] | None:
    """As freedesktop.org sends it: the push's diffstat, a heading, and `git log -p`."""
    first = LOG_ENTRY.search(text)
    above = text[: first.start()].split("\n") if first else []
    has_heading = any(line.endswith(":") for line in above)
    if not has_heading or not all(_LOG_HEADING.fullmatch(line) or diffstat.parse_row(line) for line in above):
        return None
    return _in_order(parse_log(_as_pushed(mail, {}), text, damage))


def _in_order(newest_first: Sequence[Commit]) -> list[Commit]:
    return [commit._replace(position=at) for at, commit in enumerate(reversed(newest_first), 1)]


def _as_pushed(mail: Mail, fields: dict[str, str]) -> Commit:
    in_subject = _BRANCH_IN_SUBJECT.match(mail.subject)
    branch = fields.get("branch") or mail.header("x-git-refname") or (in_subject[1] if in_subject else "")
    branch = branch.removeprefix(f"refs/{BRANCHES}")
    named = fields.get("repo") or mail.header("x-git-repo") or mail.header("x-git-module")
    repo, full_repo = names_in_link(fields.get("link", ""))
    if named and not repo:
        repo, full_repo = names_in_link(named if "://" in named else f"/{named}")
    return Commit(
        repo or named or _name_in_subject(mail) or mail.list_name or "git",
        fields.get("hash", ""),
        0,
        branches=(branch,) if branch and not branch.startswith("refs/") else (),
        full_repo=full_repo,
    )


def _name_in_subject(mail: Mail) -> str:
    """LLVM's tag, which a hash follows, is only a folder."""
    tag = next((tag for tag in _TAG.finditer(mail.subject) if not _MAILERS_TAG.search(tag[1])), None)
    if not tag or not mail.subject.startswith("[") or re.match(r"[0-9a-f]{7,} - ", mail.subject[tag.end() :]):
        return ""
    return re.split(r"[/ :]", tag[1])[0]


def _parse_commit(mail: Mail, pushed: Commit, head: Head, damage: Damage) -> Commit:
    fields = head.fields
    is_indented = head.rest.lstrip("\n").startswith("    ")
    message, rows, diff, _ = split_entry(f"\n{head.rest}", indented=False)
    if not rows:
        message, rows = split_paths(message)
    lines = [line for line in message.split("\n") if pushed.hash not in line or "://" not in line]
    message = re.sub(r"(?m)^ {4}", "", "\n".join(lines)) if is_indented else dedent("\n".join(lines))
    if (
        "author" not in fields
        and not head.is_below_message
        and _title_in_subject(mail)[:_TITLE_CHARACTERS] not in message
    ):
        message = f"{_title_in_subject(mail)}\n\n{message}"  # as `git format-patch` has it
    title, description = split_message(message, stripped=damage.stripped)
    # Only git's own `Date` is the author's.
    authored = parse_date(fields.get("authored") or fields.get("date", "") * is_indented) or 0
    parents = find_hashes(fields.get("parents", ""))
    files = parse_diff(diff, rows, damage)
    # A list of paths may have a renamed file's old path as a row of its own.
    moved = {file.old_path for file in files}
    commit = pushed._replace(
        date=authored or parse_date(fields.get("date", "")) or 0,
        authored=max(authored, 0),
        author=author_name(fields.get("author") or mail.header("from") * head.is_below_message).strip('"'),
        subject=title,
        description=description,
        parents=parents,
        is_merge=len(parents) > 1,
        files=tuple(
            file
            for file in files
            if not (file.path in moved and file.status == Status.REMOVED and file.has_no_diff)
        ),
    )
    return announced_if_bare(commit if "\n@@@" in diff else as_merge(commit))


def _title_in_subject(mail: Mail) -> str:
    """Without the tags of the list and the mailer. Those that follow them are the title's own."""
    title = rest = mail.subject
    while tag := _TAG.match(rest):
        rest = rest[tag.end() :]
        if "commit" in tag[1].lower() or title == mail.subject:
            title = rest
    return title


def _was_pushed(mail: Mail, head: Head, commits: Sequence[Commit]) -> bool:
    """People paste `git show` too, to propose a patch or to point at one."""
    if head.is_below_message:
        return not leads_into_other_mail(mail, head.rest)
    fields, last = head.fields, commits[-1]
    if "branch" in fields or mail.header("x-git-refname"):
        return True
    is_proposed = PROPOSAL.search(mail.subject) and not PROPOSAL.search(last.subject)
    names = (last.subject[:_TITLE_CHARACTERS], last.hash[:7])
    is_named = any(name and name in mail.subject for name in names)
    is_described = "author" in fields or "repo" in fields
    return is_described and not is_proposed and (is_named or "link" in fields or "repo" in fields)
