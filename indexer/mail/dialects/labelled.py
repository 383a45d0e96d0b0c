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
    in_push_order,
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
_LLVM_DIFF = re.compile(r"\n#{80}[ \r]*+\ndiff  --git")
_TAG = re.compile(r"\[([^\]]{1,80}+)\] *+")
_MAILERS_TAGS = re.compile(r"(?:\[[^\]]{1,80}+\] *+){0,3}?\[[^\]]{0,40}\bgit commit\b[^\]]*+\] *+")
_MAILERS_TAG = re.compile(r"commit|checkin|changes|cvs|svn|scm|\bgit\b|external|patch", re.IGNORECASE)
_REF_NOTICE = re.compile(r"(?:annotated )?(?:tag|branch):? \S++ has been (?:created|deleted)")
_LATER_HEAD = re.compile(r"\n(?:commit|new revision):? ++[0-9a-f]{40}", re.IGNORECASE)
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
    head = read_head(text, mail.subject)
    if "hash" not in head.fields:
        return _parse_bare_log(mail, text, damage)
    if _REF_NOTICE.match(head.rest) and "\ndiff --" not in head.rest:
        return []
    link_below = (
        link for link in _LINK.findall(head.rest.partition("\ndiff --")[0]) if head.fields["hash"] in link
    )
    pushed = _as_pushed(mail, {"link": next(link_below, "")} | head.fields)
    if len(LOG_ENTRY.findall(f"\n{text}")) > 1 and head.rest.startswith("    "):
        commits = in_push_order(parse_log(pushed, f"\n{text}", damage))
    else:
        if _LATER_HEAD.search(text.partition("\ndiff --")[2]):
            return None  # its diff would pass for the first commit's
        commits = [_parse_commit(mail, pushed, head, damage)]
    return commits if _was_pushed(mail, head, commits) else None


def _without_llvm_breaks(text: str) -> str:
    """LLVM's mailer breaks the line before each "diff", also that in `ptrdiff_t`."""
    above, *diff = _LLVM_DIFF.split(text, 1)
    return f"{above}\n\ndiff --git" + diff[0].replace("\ndiff ", "diff") if diff else text


def _parse_bare_log(mail: Mail, text: str, damage: Damage) -> list[Commit] | None:
    """As freedesktop.org sends it: the push's diffstat, a heading, and `git log -p`."""
    first = LOG_ENTRY.search(text)
    above = list(map(str.rstrip, text[: first.start()].split("\n"))) if first else []
    has_heading = any(line.endswith(":") for line in above)
    if not has_heading or not all(_LOG_HEADING.fullmatch(line) or diffstat.parse_row(line) for line in above):
        return None
    return in_push_order(parse_log(_as_pushed(mail, {}), text, damage))


def _as_pushed(mail: Mail, fields: dict[str, str]) -> Commit:
    named = fields.get("repo") or mail.header("x-git-repo") or mail.header("x-git-module")
    repo, full_repo = names_in_link(fields.get("link", ""))
    if named and not repo:
        repo, full_repo = names_in_link(named if "://" in named else f"/{named}")
    repo = repo or named or _name_in_subject(mail) or mail.list_name or "git"
    ref = fields.get("branch") or mail.header("x-git-refname") or _branch_in_subject(mail, repo)
    branch = ref.removeprefix(f"refs/{BRANCHES}")
    branches = (branch,) if branch and not branch.startswith("refs/") else ()
    return Commit(repo, fields.get("hash", ""), 0, branches=branches, full_repo=full_repo)


def _branch_in_subject(mail: Mail, repo: str) -> str:
    """As in `main - Title`, `[repo main]`, `[repo/main]` or `repo:main commit`."""
    name = re.escape(repo)
    ways = (
        r"^(?![0-9a-f]{7,} )([\w./-]++) - ",
        rf"\[{name}[ /]([\w./-]++)\]",
        rf"\b{name}:([\w./-]++) commit",
    )
    return next((found[1] for way in ways if (found := re.search(way, mail.subject))), "")


def _name_in_subject(mail: Mail) -> str:
    """LLVM's tag, which a hash follows, is only a folder."""
    if with_ending := re.search(r"(?<![\w.-])([\w-]++)\.git\b", mail.subject):
        return with_ending[1]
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
    first_line = message.strip().partition("\n")[0]
    is_titled = bool(first_line) and _title_in_subject(mail).startswith(first_line)
    if not ("author" in fields or head.is_below_message or is_titled):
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
        author=author_name(fields.get("author", "")) or (_sender(mail) if head.is_below_message else ""),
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


def _sender(mail: Mail) -> str:
    """Pipermail puts the name last, in brackets."""
    name, _, last = mail.header("from").partition(" (")
    return author_name(name).strip('"') if "<" in mail.header("from") else last.removesuffix(")")


def _title_in_subject(mail: Mail) -> str:
    """Without the tags of the list and the mailer. Those that follow them are the title's own."""
    tags = _MAILERS_TAGS.match(mail.subject) or _TAG.match(mail.subject)
    return mail.subject[tags.end() :] if tags else mail.subject


def _was_pushed(mail: Mail, head: Head, commits: Sequence[Commit]) -> bool:
    """People paste `git show` too, to propose a patch or to point at one."""
    fields, last = head.fields, commits[-1]
    is_titled = bool(last.subject) and last.subject[:_TITLE_CHARACTERS] in mail.subject
    if head.is_below_message:
        return is_titled and not leads_into_other_mail(mail, head.rest)
    if not (is_titled or last.files):
        return False  # a build's report names a commit too
    if "branch" in fields or mail.header("x-git-refname"):
        return True
    is_proposed = PROPOSAL.search(mail.subject) and not PROPOSAL.search(last.subject)
    is_named = is_titled or last.hash[:7] in mail.subject or "link" in fields or len(commits) > 1
    return not is_proposed and ("repo" in fields or ("author" in fields and is_named))
