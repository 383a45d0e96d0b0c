"""The lists of added, removed and modified paths that end a Subversion log."""

import re

from indexer.model import FileChange, Status

# In the order in which they are written.
_HEADINGS = {
    "Added:": Status.ADDED,
    "Replaced:": Status.LISTED,
    "Removed:": Status.REMOVED,
    "Deleted:": Status.REMOVED,
    "Modified:": Status.LISTED,
}
_OTHER_AREAS = "Changes in other areas also in this revision:"
_REMARK = re.compile(r" \((props changed|contents, props changed|with props)\)$")
_COPIED = re.compile(r"- copied(, changed| unchanged)? from r\d+, /?(.+)")


def split_lists(text: str, *, stripped: bool) -> tuple[str, list[FileChange]]:
    """The log and the listed paths. A log can imitate a list, so the lists are found from the end."""
    own, _, other = text.partition(f"\n{_OTHER_AREAS}")
    lines = [line.rstrip() for line in own.split("\n")]
    start = _find_start(lines, stripped=stripped)
    return "\n".join(lines[:start]), _parse_entries([*lines[start:], *other.split("\n")], stripped=stripped)


def _find_start(lines: list[str], *, stripped: bool) -> int:
    start, rank = len(lines), len(_HEADINGS)
    for at in reversed(range(len(lines))):
        if lines[at] in _HEADINGS:
            if (earlier := list(_HEADINGS).index(lines[at])) >= rank:
                break
            start, rank = at, earlier
        elif start < len(lines) and not stripped and not lines[at].startswith(" "):
            break
    return start


def _parse_entries(lines: list[str], *, stripped: bool) -> list[FileChange]:
    files: list[FileChange] = []
    status = Status.LISTED
    for line in lines:
        entry = line.strip()
        if entry in _HEADINGS:
            status = _HEADINGS[entry]
        elif (copied := _COPIED.fullmatch(entry)) and files:
            unchanged = files[-1].complete or copied[1] == " unchanged"
            files[-1] = files[-1]._replace(status=Status.ADDED, copied_from=copied[2], complete=unchanged)
        elif entry and (stripped or line.startswith(" ")):
            files.append(_as_file(entry, status))
        elif entry:
            break  # a notice or a footer, whose later lines may be indented too
    return files


def _as_file(entry: str, status: Status) -> FileChange:
    """Complete when no block is to be expected. The lines of a deleted file or folder are missing."""
    remark = _REMARK.search(entry)
    path = entry[: remark.start() if remark else None].rstrip()
    has_no_lines = status != Status.REMOVED and (
        path.endswith("/") or bool(remark and remark[1] == "props changed")
    )
    known = Status.MODIFIED if has_no_lines and status == Status.LISTED else status
    return FileChange(path.lstrip("/") or "/", known, complete=has_no_lines)
