"""Reads each page of a commit once, at indexing, so that a search need not strip markup."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from indexer.cancel import cancel
from indexer.model import CLIP, Commit, FileChange, Mark, Reading, Role
from indexer.pages.declared import find_declared
from indexer.pages.markup import link_targets, readable
from indexer.pages.recognise import MARKUP, Origin, find_origins
from indexer.pages.rules import Does, Generator

_HASH = re.compile(r"\b(?=\d*+[a-f])[0-9a-f]{7,40}\b")
_LONGEST_ALIGNED = 2000  # lines; aligning is quadratic at worst
_NOT_COMPARED = (Mark.CONTEXT, Mark.CANCELLED)


class _Page:
    """The lines of one generated file, as written and as read, and what each is compared by."""

    def __init__(self, file: FileChange, origin: Origin, revision: str) -> None:
        self.file, self.origin = file, origin
        self.lines = file.hunks.split("\n")
        self.changed = [at for at, line in enumerate(self.lines) if line.startswith(("+", "-"))]
        markup = _apply(origin.generator, Does.REWRITE, _without_markers(self.lines))
        is_markup = file.path.endswith((*MARKUP, ".js"))
        self.texts = _tidy_lines(readable(markup) if is_markup else markup)
        self.keys = self._find_keys(markup.split("\n")[1:], revision)

    def _find_keys(self, markup: list[str], revision: str) -> dict[int, str]:
        """Lines with nothing to read get no key, unless their text may lie past a cut."""
        generator = self.origin.generator
        keys = _apply(generator, Does.MASK, "\n".join(self.texts)).split("\n")
        for at in [at for at, line in enumerate(markup) if "://" in line or "src=" in line]:
            if self.lines[at][-1] != CLIP:
                keys[at] = f"{keys[at]} {link_targets(markup[at])}".strip()
        if revision and revision[:7] in self.file.hunks:
            keys = _HASH.sub("", "\n".join(keys)).split("\n")
        if _patterns(generator, Does.SORT):
            keys = _sorted_entries(keys, self.lines)
        wanted = {at: key for at, key in enumerate(keys) if key or self.lines[at].endswith(CLIP)}
        for pattern in _patterns(generator, Does.IGNORE):
            wanted = {at: key for at, key in wanted.items() if not pattern.match(self.texts[at])}
        return wanted

    def declares(self, number: int) -> str | None:
        if self.origin.role != Role.PAGE:
            return None
        return find_declared(
            self.origin.generator.name, self.file.path, self.lines, number, self.texts[number]
        )

    def is_echo(self, number: int) -> bool:
        return any(echo.search(self.lines[number]) for echo in _patterns(self.origin.generator, Does.ECHO))

    def finish(self, found: dict[int, str]) -> Reading:
        marks: list[str] = [Mark.CONTEXT] * len(self.lines)
        declared = {}
        for at in self.changed:
            marks[at] = found.get(at, Mark.CANCELLED)
        for at in self.changed:
            # A module's anchor has no text, and so no key.
            if marks[at] != Mark.CANCELLED or (at not in self.keys and '"module-' in self.lines[at]):
                if name := self.declares(at):
                    declared[at] = name
                elif marks[at] == Mark.REAL and self.is_echo(at):
                    marks[at] = Mark.ECHO
        self._settle_anchors(marks, declared)
        for at in self.file.open_lines:
            marks[at] = marks[at] if marks[at] == Mark.CANCELLED else Mark.OPEN
        if self.origin.role <= Role.LISTING and Mark.REAL not in marks and self.file.complete:
            for at in self._find_reordered(marks):
                marks[at] = Mark.REORDERED
        return Reading(
            self.origin.generator.name, self.origin.role, "\n".join(self.texts), "".join(marks), declared
        )

    def _settle_anchors(self, marks: list[str], declared: dict[int, str]) -> None:
        """A declaration without text is real when the other side does not declare the same name."""
        sides = {(self.lines[at][0], name) for at, name in declared.items()}
        for at in [at for at in declared if marks[at] == Mark.CANCELLED]:
            if {("+", declared[at]), ("-", declared[at])} <= sides:
                del declared[at]
            else:
                marks[at], self.texts[at] = Mark.REAL, f"module {declared[at]}"

    def _find_reordered(self, marks: list[str]) -> Iterator[int]:
        """Cancelling ignores order, but swapped paragraphs or statements are a change."""
        steady = [at for at in self.keys if marks[at] in _NOT_COMPARED and self.lines[at][-1] != CLIP]
        old, new = ([at for at in steady if self.lines[at][0] != other] for other in "+-")
        if [self.keys[at] for at in old] == [self.keys[at] for at in new]:
            return
        old, new = ([at for at in side if not self.is_echo(at)] for side in (old, new))
        shared = {self.keys[at] for at in old} & {self.keys[at] for at in new}
        old, new = ([at for at in side if self.keys[at] in shared] for side in (old, new))
        moved = _out_of_step([self.keys[at] for at in old], [self.keys[at] for at in new])
        lines = [(old, new)[side][at] for side, at in moved]
        changed = [at for at in lines if marks[at] == Mark.CANCELLED]
        # The alignment may blame the context that a line moved past.
        yield from changed or ([at for at in steady if marks[at] == Mark.CANCELLED] if lines else [])


def read_pages(commit: Commit) -> Commit:
    """Attach a Reading to every generated file and every other file of markup."""
    origins = find_origins(commit)
    readings: dict[int, Reading] = {}
    groups: dict[object, dict[int, _Page]] = defaultdict(dict)
    for at, file in enumerate(commit.files):
        origin = origins.get(at)
        if origin and (origin.role == Role.BY_PRODUCT or not file.hunks):
            readings[at] = _read_by_product(file, origin)
        elif origin:
            # A new initial letter shifts entries from each search table to the next.
            group = file.path.rpartition("_")[0] if origin.role == Role.SEARCH_TABLE else at
            groups[group][at] = _Page(file, origin, commit.built_from.partition("@")[2])
        elif file.hunks and file.path.endswith(MARKUP):
            text = "\n".join(_tidy_lines(readable(_without_markers(file.hunks.split("\n")))))
            readings[at] = Reading("", Role.PAGE, text, "", {})
    for pages in groups.values():
        readings.update(zip(pages, _compare(list(pages.values())), strict=True))
    if not readings:
        return commit
    return commit._replace(
        files=tuple(f._replace(reading=readings.get(at)) for at, f in enumerate(commit.files))
    )


def _compare(pages: Sequence[_Page]) -> list[Reading]:
    places = [(page, at) for page in pages for at in page.changed if at in page.keys]
    lines = [page.lines[at] for page, at in places]
    keys = {number: page.keys[at] for number, (page, at) in enumerate(places)}
    # Doxygen derives a member's anchor from its signature, so there even a new anchor explains nothing.
    marks = cancel(lines, keys, lambda number: not places[number][0].declares(places[number][1]))
    found: dict[_Page, dict[int, str]] = defaultdict(dict)
    for number, mark in marks.items():
        if mark != Mark.CANCELLED:
            page, at = places[number]
            found[page][at] = mark
    return [page.finish(found[page]) for page in pages]


def _read_by_product(file: FileChange, origin: Origin) -> Reading:
    lines = file.hunks.split("\n")
    marks = "".join(Mark.CANCELLED if line.startswith(("+", "-")) else Mark.CONTEXT for line in lines)
    return Reading(origin.generator.name, origin.role, "", marks, {})


def _out_of_step(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """(side, place) of the keys that an alignment leaves out on both sides."""
    if max(len(old), len(new)) > _LONGEST_ALIGNED:
        return [(0, at) for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]]
    gone: list[int] = []
    come: list[int] = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            gone += range(old_start, old_end)
            come += range(new_start, new_end)
    both = {old[at] for at in gone} & {new[at] for at in come}
    return [(0, at) for at in gone if old[at] in both] + [(1, at) for at in come if new[at] in both]


def _sorted_entries(keys: list[str], lines: list[str]) -> list[str]:
    """Of a long entry another part is visible in each build, so only its name can be compared."""
    entries = [key.split(" ") for key in keys]
    long = {entry[0] for entry, line in zip(entries, lines, strict=True) if line.endswith(CLIP)}
    return [name if name in long else " ".join((name, *sorted(scopes))) for name, *scopes in entries]


def _without_markers(lines: list[str]) -> str:
    """Starts with a line break, so that rules can find the start of every line by one."""
    bare = ["" if line.startswith(("@", "\\")) else line[1:] for line in lines]
    return "\n" + "\n".join(bare).replace(CLIP, "")


def _tidy_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n")[1:]]


def _patterns(generator: Generator, does: Does) -> list[re.Pattern[str]]:
    return [rule.pattern for rule in generator.rules if rule.does is does]


def _apply(generator: Generator, does: Does, text: str) -> str:
    for rule in generator.rules:
        if rule.does is does:
            text = rule.pattern.sub(rule.replacement, text)
    return text
