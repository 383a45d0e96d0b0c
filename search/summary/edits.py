"""What one file's diff says about one name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import PurePosixPath

from indexer.code.declarations import HIDDEN, Declaration, Kind, declarations_in_file
from indexer.code.languages import find_declared, language_of, module_of
from indexer.index.words import fold, split_name
from indexer.model import FileChange, Status
from search.summary.file_text import Patched
from search.summary.names import Parts, fits
from search.verdicts.lines import Lines

_ENCLOSING = (Kind.CLASS, Kind.ENUM, Kind.NAMESPACE)


class Edit:
    def __init__(self, file: FileChange, name: str, whole_text: Callable[[], Patched]) -> None:
        """`name` matches in any letter case. `whole_text` reads all the file's diffs: a last resort."""
        self._whole_text = whole_text
        self.file = file
        self._name = fold(name)
        self._may_rename_by_name: dict[str, bool] = {}

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.file)

    @cached_property
    def _mentions_name(self) -> bool:
        return self.file.is_generated or self._name in fold(self.file.hunks)

    @cached_property
    def old(self) -> list[Declaration]:
        """The name's declarations that the diff shows in the old file, changed or not."""
        return self._named("-")

    @cached_property
    def new(self) -> list[Declaration]:
        return self._named("+")

    @cached_property
    def _holding(self) -> list[int]:
        """The lines of source that hold the name."""
        if not self._mentions_name or self.file.is_generated:
            return []
        return [at for at, line in enumerate(fold(self.file.hunks).split("\n")) if self._name in line]

    @cached_property
    def _may_declare_name(self) -> bool:
        names = (name for at in self._holding for name in self.lines.may_declare(at))
        return self.file.is_generated or self._name in map(fold, names)

    def may_remove(self, known: Declaration) -> bool:
        """Whether a removed line reads as such a declaration by itself."""
        rules = language_of(self.file.path).rules
        matches = (rules.match(self.lines.written(at)) for at in self.lines.on_side("-", self._holding))
        return any(found and (found.name, found.rule.kind) == (known.name, known.kind) for found in matches)

    def _named(self, side: str) -> list[Declaration]:
        if not self._may_declare_name:
            return []
        declarations = (found for found in self.declarations(side) if fold(found.name) == self._name)
        return [found for found in declarations if found.kind not in (Kind.CONSTRUCTOR, Kind.NAMESPACE)]

    def declarations(self, side: str) -> list[Declaration]:
        rendering = self.file.rendering
        if not (rendering and self.file.is_generated):
            return self.lines.declarations(side)
        documented = {at: split_name(name) for at, name in rendering.declared.items()}
        on_side = self.lines.on_side(side, documented)
        return [
            Declaration(
                at, documented[at][-1], Kind.OBJECT, documented[at][:-1], target=rendering.declared[at]
            )
            for at in on_side
        ]

    def is_changed(self, declaration: Declaration) -> bool:
        return self.lines.side(declaration.line) in ("+", "-")

    def signature(self, declaration: Declaration) -> str:
        """What tells it from others of its name. An import's line also changes for its neighbours."""
        return "" if declaration.kind == Kind.IMPORT else self.lines.text(declaration.line)

    def overlooked(self, known: Declaration, side: str) -> list[Declaration]:
        """Changed lines that read as this declaration, though the scanner took them for something else.

        A hunk that starts inside a docstring can make it mistake code for prose, on one side or both.
        """
        seen = {found.line for found in (self.old if side == "-" else self.new)}
        declaring = (at for at, name in self._declared_alone.items() if name == known.name and at not in seen)
        return [known._replace(line=at) for at in self.lines.on_side(side, declaring)]

    @cached_property
    def _declared_alone(self) -> dict[int, str]:
        names = {at: find_declared(self.file.path, self.lines.written(at)) for at in self._holding}
        return {at: name for at, name in names.items() if name}

    @cached_property
    def _headings(self) -> list[str]:
        """Git repeats the enclosing declaration in a hunk's header."""
        hunks = self.file.hunks if self._mentions_name else ""
        return re.findall(r"^@@ [^@\n]*+@@ (.*)", hunks, re.MULTILINE)

    def heads_a_hunk(self, name: str) -> bool:
        return any(find_declared(self.file.path, heading) == name for heading in self._headings)

    @cached_property
    def in_headings(self) -> list[Declaration]:
        """Top-level ones, in a language whose paths give the rest of a name. They have no line."""
        path = self.file.path
        holding = (heading for heading in self._headings if module_of(path) and self._name in fold(heading))
        headings = [heading for heading in holding if not re.search(r"\((?:self|cls)\b", heading)]
        found = (one for heading in headings for one in declarations_in_file(path, [heading]))
        named = [one._replace(line=-1) for one in found if fold(one.name) == self._name]
        return named[:1]

    def still_reads(self, name: str) -> bool:
        """Whether a generated page's added lines hold the name. They may be its unchanged declaration."""
        added = self.lines.on_side("+", self.lines.changed)
        word = re.compile(rf"\b{re.escape(name)}\b")
        return any(word.search(self.lines.text(at)) for at in added)

    def regrouped(self, known: Declaration) -> Parts | None:
        """A member's new scope, if a class's header came or went above it. No hunk need show the member."""
        if not known.scope or known.scope[0] not in self._classes_cut_short:
            return None
        return next((new for old, new in self._scopes_of_unchanged if fits(known.scope, old)), None)

    @cached_property
    def _classes_cut_short(self) -> set[str | None]:
        """Those that are open at the end of a hunk in the old file, where in the new file another is."""
        names = set()
        for hunk in (
            self.file.hunks.split("\n@@") if self.file.status in (Status.MODIFIED, Status.RENAMED) else ()
        ):
            heading = hunk.partition("\n")[0].partition(" @@ ")[2]
            tops = (re.findall(rf"\n[ {side}]([A-Za-z].*)", hunk) or [heading] for side in "-+")
            old, new = (find_declared(self.file.path, lines[-1]) for lines in tops)
            if old != new:
                names.add(old)
        return names

    @cached_property
    def _scopes_of_unchanged(self) -> list[tuple[Parts, Parts]]:
        """Before and after, for each of the name's declarations that the diff leaves alone."""
        patched = self._whole_text()
        old, new, places = patched.old, patched.new, patched.places
        scopes = []
        for side, text, column in (("-", old, 0), ("+", new, 1)):
            changed = {place[column] for at, place in places.items() if self.lines.side(at) == side}
            found = declarations_in_file(self.file.path, [line or "" for line in text])
            scopes.append(
                [one.scope for one in found if fold(one.name) == self._name and one.line not in changed]
            )
        return list(zip(*scopes, strict=True)) if len(scopes[0]) == len(scopes[1]) else []

    def new_names_of(self, enclosing: Iterable[str]) -> dict[str, str]:
        """Those of these classes and namespaces that the diff renames. It need not show their members."""
        names = {name for name in enclosing if name != HIDDEN}
        renames = {}
        old_stem = self.file.old_path and PurePosixPath(self.file.old_path).stem
        if old_stem in names and language_of(self.file.path).file_declares_stem:
            renames[old_stem] = PurePosixPath(self.file.path).stem
        if self.file.plus and any(map(self._may_rename, names)):
            renames |= {old: new for old, new in self._renamed_enclosing.items() if old in names}
        return renames

    def _may_rename(self, name: str) -> bool:
        """Whether a removed line may declare it. This spares most scans of the diff."""
        if name not in self._may_rename_by_name:
            removed = self._removed_lines if name in self.file.hunks else []
            holding = (at for at in removed if name in self.lines.raw[at])
            self._may_rename_by_name[name] = any(name in self.lines.may_declare(at) for at in holding)
        return self._may_rename_by_name[name]

    @cached_property
    def _removed_lines(self) -> list[int]:
        return self.lines.on_side("-", self.lines.changed)

    @cached_property
    def _renamed_enclosing(self) -> dict[str, str]:
        old, new = (self._enclosing(side) for side in "-+")
        old_names, new_names = ({found.name for found in side} for side in (old, new))
        added = defaultdict(list)
        for found in new:
            if self.is_changed(found) and found.name not in old_names:
                added[found.kind == Kind.NAMESPACE, len(found.scope)].append(found)
        renames = {}
        for found in old:
            if self.is_changed(found) and found.name not in new_names and not self._still_closes(found):
                alike = added[found.kind == Kind.NAMESPACE, len(found.scope)]
                in_its_place = [other for other in alike if self.lines.in_one_edit(found.line, other.line)]
                if in_its_place:
                    renames[found.name] = in_its_place[-1].name  # the last one encloses the lines that follow
        return renames

    def _still_closes(self, found: Declaration) -> bool:
        """A file can open one namespace twice. The comment on its last brace then shows that it stays."""
        return re.search(rf"\n[ +]\}} *// *namespace {re.escape(found.name)}\b", self.file.hunks) is not None

    def _enclosing(self, side: str) -> list[Declaration]:
        return [found for found in self.declarations(side) if found.kind in _ENCLOSING]
