"""Release notes as Markdown. Mail text stays text: it makes no link, tag or mention."""

import re
from collections.abc import Iterator, Sequence

from indexer.model import Commit
from search.changes.net import RESTORED, TEMPORARY, NetChange, in_sections, with_members
from search.notes.entry import Entry
from search.notes.period import Notes
from search.present.notes import describe_missing, describe_unlisted, view_entry
from search.present.safe_text import printable
from search.present.wording import commit_marks, counted, short_hash

# A pull request's number is left as it is, for the forge to link.
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$!]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|#(?!\d)")
_BECOMES_A_LINK = re.compile(r"(?<!\S)(?=\S*?(?:@|://|www\.)\S)(\S++)")


def markdown_lines(notes: Notes, title: str, *, whole: bool) -> Iterator[str]:
    yield f"# {escaped(title)}"
    needs_repo = notes.needs_repo
    for section, groups in notes.sections():
        yield from ("", f"## {section}")
        for commit, entries in groups:
            yield from ("", f"### {_heading(commit, needs_repo)}", "")
            for entry in entries:
                yield from _entry_lines(entry, whole)
    lasting = [change for change in notes.documentation if change.verdict not in (TEMPORARY, RESTORED)]
    for heading, changes in in_sections(lasting):
        yield from ("", f"## Documentation: {heading.lower()}", "")
        yield from _documentation_lines(changes, whole)
    for sentence in filter(None, (describe_unlisted(notes), describe_missing(notes))):
        yield from ("", sentence.removesuffix(".") + ".")


def _heading(commit: Commit, needs_repo: bool) -> str:
    repo = f"{escaped(commit.repo)} " * needs_repo
    return f"{escaped(commit.subject)} ({repo}{short_hash(commit.hash)}){commit_marks(commit)}"


def _entry_lines(entry: Entry, whole: bool) -> Iterator[str]:
    view = view_entry(entry, whole=whole)
    yield "- " + "".join(code(text) if is_code else escaped(text) for text, is_code in view.phrases)
    for marker, signature in view.signatures:
        yield f"  - {'was' if marker == '-' else 'now'} {code(signature)}"


def _documentation_lines(changes: Sequence[NetChange], whole: bool) -> Iterator[str]:
    for change, members in [(change, []) for change in changes] if whole else with_members(changes):
        new_name = f" to {code(change.new_name)}" if change.new_name else ""
        remark = f", with {counted(len(members), 'member')}" if members else ""
        yield f"- {code(change.name)}{new_name}{remark}"


def escaped(text: str) -> str:
    parts = _BECOMES_A_LINK.split(printable(text))
    return "".join(code(part) if at % 2 else _SPECIAL.sub(r"\\\g<0>", part) for at, part in enumerate(parts))


def code(text: str) -> str:
    """Between more backticks than it has in a row."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, blank = "`" * (longest + 1), " " * bool(longest)
    return f"{fence}{blank}{printable(text)}{blank}{fence}"
