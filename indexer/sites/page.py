"""One generated file's lines: as written, as read, and what each is compared by."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, islice, takewhile

from indexer.diff.net_lines import changed_lines
from indexer.model import CLIP, FileChange, Role
from indexer.sites.markup import BUILD_HASH, link_targets, readable
from indexer.sites.recognise import HTML, MARKUP, Origin
from indexer.sites.rules import Action

_LONGEST_SCRIPT = 60


class GeneratedPage:
    def __init__(self, file: FileChange, origin: Origin, revision: str) -> None:
        self.file, self.role, self.generator = file, origin.role, origin.generator
        self.lines = file.hunks.split("\n")
        self.changed = changed_lines(self.lines)
        markup = self._apply(Action.REWRITE, without_markers(self.lines))
        self.spaced = (readable(markup) if file.path.endswith((*MARKUP, ".js")) else markup).split("\n")[1:]
        self.texts = [" ".join(line.split()) for line in self.spaced]
        self.signatures = self._lines_with(self.generator.signatures) if self.role == Role.PAGE else []
        self.keys = self._find_keys(markup.split("\n")[1:], revision)
        """Lines with nothing to read have none, unless their text may lie past a clip."""

    def declares(self, number: int) -> str | None:
        finder = self.generator.declares if self.role == Role.PAGE else None
        return finder(self.file.path, self.lines, number, self.texts[number]) if finder else None

    def is_repeated(self, number: int) -> bool:
        return any(map(self.lines[number].__contains__, self.generator.repeats))

    def _find_keys(self, markup: list[str], revision: str) -> dict[int, str]:
        keys = self.texts.copy()
        # Context is the same on both sides, so only changed lines need masks.
        changed_texts = [keys[at] for at in self.changed]
        changed = "\n".join(changed_texts)
        if (masked := self._apply(Action.MASK, changed)) != changed:
            for at, key in zip(self.changed, masked.split("\n"), strict=True):
                keys[at] = key
        for at in self._output_lines() if self._patterns(Action.MASK_OUTPUT) else ():
            if keys[at] and self.lines[at][0] != " ":
                keys[at] = self._apply(Action.MASK_OUTPUT, keys[at])
        for at in [at for at, line in enumerate(markup) if "://" in line or "src=" in line or "url=" in line]:
            if self.lines[at][-1] != CLIP:
                keys[at] = f"{keys[at]} {link_targets(markup[at])}".strip()
        for pattern in self._patterns(Action.LINK):
            for at in [at for at, line in enumerate(markup) if "href=" in line]:
                if self.lines[at][-1] != CLIP:
                    keys[at] = " ".join([keys[at], *pattern.findall(markup[at])]).strip()
        if revision and revision[:7] in self.file.hunks:
            keys = _without_build_hashes(keys, revision[:7])
        if self._patterns(Action.SORT):
            keys = _sorted_entries(keys, self.lines)
        self._pin_signatures(keys)
        for at in self._script_lines() if self.file.path.endswith(HTML) else ():
            keys[at] = ""
        wanted = {at: key for at, key in enumerate(keys) if key or self.lines[at][-1:] == CLIP}
        for pattern in self._patterns(Action.IGNORE):
            for at in compress(self.changed, map(pattern.match, changed_texts)):
                wanted.pop(at, None)
        return wanted

    def _pin_signatures(self, keys: list[str]) -> None:
        """A parameter cancels only within its own member, and a type is the one that it links to."""
        owners: dict[str, str] = {}
        previous = 0
        for at in self.signatures:
            line = self.lines[at]
            if any(between.startswith("@") for between in self.lines[previous:at]):
                owners = dict.fromkeys("+-", str(at))  # the member's name lies before this hunk
            previous = at
            if name := self.declares(at):
                owners.update(dict.fromkeys("+-" if line[0] == " " else line[0], name))
            if keys[at] and line[0] != " ":
                links = (
                    []
                    if line[-1] == CLIP
                    else [t for p in self._patterns(Action.TYPE_LINK) for t in p.findall(line)]
                )
                keys[at] = " ".join([owners.get(line[0], ""), keys[at], *links])

    def _output_lines(self) -> Iterator[int]:
        starts, ends = (set(self._lines_with(marks)) for marks in self.generator.output)
        inside = False
        for at, line in enumerate(self.lines):
            inside = at in starts or (inside and not line.startswith("@"))
            if inside:
                yield at
            inside = inside and at not in ends

    def _script_lines(self) -> Iterator[int]:
        """Those that hold nothing but code of a script whose start and end are both in the hunk."""
        for start in self._lines_with(("<script",)):
            side, line = self.lines[start][0], self.lines[start][1:].strip()
            if not line.startswith("<script") or "</script>" in line:
                continue
            sides = "+- " if side == " " else f"{side} "
            hunk = takewhile(lambda at: self.lines[at][:1] != "@", range(start, len(self.lines)))
            own = [at for at in islice(hunk, _LONGEST_SCRIPT) if self.lines[at][:1] in sides]
            end = next((place for place, at in enumerate(own) if "</script>" in self.lines[at]), None)
            if end is not None:
                yield from own[: end + self.lines[own[end]].rstrip().endswith("</script>")]

    def _lines_with(self, marks: Sequence[str]) -> list[int]:
        present = [mark for mark in marks if mark in self.file.hunks]
        return sorted({at for mark in present for at, line in enumerate(self.lines) if mark in line})

    def _patterns(self, action: Action) -> list[re.Pattern[str]]:
        return [rule.pattern for rule in self.generator.rules if rule.action is action]

    def _apply(self, action: Action, text: str) -> str:
        for rule in self.generator.rules:
            if rule.action is action and rule.hint in text:
                text = rule.pattern.sub(rule.replacement, text)
        return text


def without_markers(lines: list[str]) -> str:
    """Starts with a line break, so that rules can find the start of every line by one."""
    bare = [line[1:] if line and line[0] not in "@\\" else "" for line in lines]
    return "\n" + "\n".join(bare).replace(CLIP, "")


def _without_build_hashes(keys: list[str], revision: str) -> list[str]:
    """Only on the lines that name this build, and on those that named the last one in the same words."""
    stamps = {BUILD_HASH.sub("", key) for key in keys if revision in key}
    bare = BUILD_HASH.sub("", "\n".join(keys)).split("\n")
    return [stamp if stamp in stamps else key for key, stamp in zip(keys, bare, strict=True)]


def _sorted_entries(keys: list[str], lines: list[str]) -> list[str]:
    """Of a long entry another part is visible in each build, so only its name can be compared."""
    entries = [key.split(" ") for key in keys]
    long = {entry[0] for entry, line in zip(entries, lines, strict=True) if line.endswith(CLIP)}
    return [name if name in long else " ".join((name, *sorted(scopes))) for name, *scopes in entries]
