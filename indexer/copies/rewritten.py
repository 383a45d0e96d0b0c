"""Tells whether an archive could have made one text of another, and finds a rewritten copy's true paths."""

import re

from indexer.model import Commit

_AT = re.compile(r"@|\(a\)")
_LONGEST_WORD = len("abildua")  # Basque
_WORD_FOR_AT = rf"(?:@|\(a\)|[a-z]{{0,{_LONGEST_WORD}}}?)"
# Pipermail writes `?` for each character that the list's charset lacks.
_UNRELIABLE = re.compile(r"[^!-~]|\?")


def could_become(true: str, rewritten: str, *, is_clipped: bool = False) -> bool:
    """With `is_clipped`, either text may lack its end."""
    true, rewritten = (_UNRELIABLE.sub("", text) for text in (true, rewritten))
    if is_clipped:
        most_growth = _LONGEST_WORD * true.count("@", 0, len(rewritten))
        true = true[: max(0, len(rewritten) - most_growth)]
    start, *parts = _AT.split(true)
    if not rewritten.startswith(start):
        return False
    # Atomic groups, or a line full of `@` would take exponential time.
    groups = [f"(?>{_WORD_FOR_AT}{re.escape(part)})" for part in parts[:-1]]
    last = _WORD_FOR_AT + re.escape(parts[-1]) if parts else ""
    match = re.match if is_clipped else re.fullmatch
    return match("".join(groups) + last, rewritten[len(start) :]) is not None


def with_true_paths(first: Commit, second: Commit) -> tuple[Commit, Commit]:
    """Where one copy has `icon at 2x.png` for the other's `icon@2x.png`, both get the latter."""
    return _with_paths_of(first, second), _with_paths_of(second, first)


def _with_paths_of(copy: Commit, other: Commit) -> Commit:
    if not any(file.rewritten for file in copy.files):
        return copy
    ours, theirs = _paths(copy), _paths(other)
    # Copies list their files in the same order.
    pairs = zip(
        [path for path in ours if path not in theirs],
        [path for path in theirs if path not in ours],
        strict=False,
    )
    true = {shown: path for shown, path in pairs if "@" in path and could_become(path, shown)}
    files = (
        file._replace(
            path=true.get(file.path, file.path),
            old_path=true.get(file.old_path, file.old_path),
            copied_from=true.get(file.copied_from, file.copied_from),
        )
        for file in copy.files
    )
    return copy._replace(files=tuple(files))


def _paths(copy: Commit) -> dict[str, None]:
    return dict.fromkeys(path for file in copy.files for path in (file.path, file.old_path, file.copied_from))
