"""Replays the diffs of a few files, oldest first, to learn where and when each defined one name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from indexer.code.declarations import HIDDEN, Declaration, Kind
from indexer.code.languages import module_of
from indexer.model import Commit, FileChange, Status
from search.summary.edits import Edit
from search.summary.names import Parts, fits
from search.summary.subject import DiffLines, Doubt


@dataclass(eq=False)
class Definition:
    """A name's stay in one scope of one file. A rename of the file, or of its class, starts another."""

    repo: str
    path: str
    declaration: Declaration
    """The latest that was seen."""
    start: Commit | None
    """None when that was before the mail that is held."""
    signatures: Counter[str] = field(default_factory=Counter)
    """Of its overloads, as far as they were seen. It ends with the last."""
    end: Commit | None = None
    last_edit: Edit | None = None
    successor: Definition | None = None
    predecessor: Definition | None = None
    doubts: list[Doubt] = field(default_factory=list)
    """Since it was last seen. Once it has ended, they are about that end."""
    lines: list[DiffLines] = field(default_factory=list)

    @property
    def parts(self) -> Parts:
        found = self.declaration
        return (*module_of(self.path), *found.namespace, *found.scope, found.name)

    def is_declared_by(self, found: Declaration) -> bool:
        return _is_same(self.declaration, found)

    def learn(self, found: Declaration) -> None:
        """A hunk may show less of what encloses it than an earlier one did."""
        known = self.declaration
        if HIDDEN in found.scope:
            found = found._replace(scope=known.scope)
        shows_less = known.has_whole_namespace or len(known.namespace) > len(found.namespace)
        if shows_less and not found.has_whole_namespace:
            found = found._replace(namespace=known.namespace, has_whole_namespace=known.has_whole_namespace)
        self.declaration = found

    def confirm(self) -> None:
        """A diff shows it, so no missing diff removed it, here or before its file was renamed."""
        earlier: Definition | None = self
        while earlier:
            earlier.doubts.clear()
            earlier = earlier.predecessor

    def note_lines(self, commit: Commit, edit: Edit, declarations: Sequence[Declaration]) -> None:
        changed = [found.line for found in declarations if edit.is_changed(found)]
        self.lines.append(DiffLines(commit, edit.file.path, changed))


class Replay:
    def __init__(self) -> None:
        self.definitions: list[Definition] = []
        self._open: dict[tuple[str, str], list[Definition]] = defaultdict(list)
        self._ever_defining: set[tuple[str, str]] = set()

    def is_ready_for(self, repo: str, path: str, edit: Edit) -> bool:
        """Whether the file has the declarations that the diff expects, and lacks those that it adds."""
        definitions = self._open[repo, path]
        if edit.old:
            return all(_declared_by(definitions, found) for found in edit.old)
        return not any(_declared_by(definitions, found) for found in edit.new)

    def look_at(self, repo: str, path: str, edit: Edit) -> list[Definition]:
        """What the file defined before this diff, which may show more than was known."""
        definitions = self._open[repo, path]
        is_first_sight = (repo, path) not in self._ever_defining
        for found in edit.old or (edit.in_headings if is_first_sight else []):
            definition = _declared_by(definitions, found) or self._start(repo, path, found, None)
            definition.learn(found)
            definition.confirm()
        for definition in definitions:
            if (
                definition.doubts
                and not definition.declaration.scope
                and edit.heads_a_hunk(definition.declaration.name)
            ):
                definition.confirm()
        return list(definitions)

    def apply(self, repo: str, commit: Commit, edit: Edit, before: list[Definition], path: str) -> None:
        """`before` is what the file defined, under its old path. `path` is where it is now."""
        file, unclaimed = edit.file, list(edit.new)
        for definition in before:
            following = self._follow(definition, commit, edit, path, unclaimed)
            if following is not definition and not file.copied_from:
                self._end(definition, commit, edit, following)
            if following and _may_lose_lines(file):
                following.doubts.append(Doubt(commit, file))
        for found in unclaimed:
            definition = _declared_by(self._open[repo, path], found) or self._start(repo, path, found, commit)
            definition.signatures[edit.signature(found)] += 1
            if edit.is_changed(found) or definition.start is commit:
                definition.note_lines(commit, edit, [found])
        if file.status == Status.LISTED:
            self._doubt_the_ended(repo, commit, file, path)

    def _follow(
        self, definition: Definition, commit: Commit, edit: Edit, path: str, unclaimed: list[Declaration]
    ) -> Definition | None:
        """The same definition, or the one that continues it under another path or scope, or None."""
        old = [found for found in edit.old if definition.is_declared_by(found)]
        overlooked = edit.overlooked(definition.declaration, "-") if not old else []
        old += [found for found in overlooked if edit.signature(found) in definition.signatures]
        renamed = _with_renames(definition.declaration, edit, old)
        new = [found for found in unclaimed if _is_same(renamed, found)]
        unclaimed[:] = [found for found in unclaimed if found not in new]
        if old and not new:
            lines = {edit.lines.written(found.line).partition("(")[0] for found in old}  # with their indent
            overlooked = edit.overlooked(renamed, "+")
            new = [found for found in overlooked if edit.lines.written(found.line).partition("(")[0] in lines]
        signatures = _after(definition.signatures, old, new, edit)
        # An import's line also changes for the names beside it.
        stays_imported = bool(new) and all(found.kind == Kind.IMPORT for found in old + new)
        if not edit.file.copied_from and not stays_imported and any(map(edit.is_changed, old + new)):
            definition.note_lines(commit, edit, old + new)
        if edit.file.status == Status.REMOVED or (old and not signatures):
            return None
        following = definition
        if path != definition.path or renamed != definition.declaration:
            following = self._start(definition.repo, path, renamed, commit)
            following.doubts = list(definition.doubts)
            following.predecessor = None if edit.file.copied_from else definition
            following.note_lines(commit, edit, new)
        following.signatures = signatures
        for found in new:
            following.learn(found)
        return following

    def _start(self, repo: str, path: str, found: Declaration, commit: Commit | None) -> Definition:
        definition = Definition(repo, path, found, commit)
        self.definitions.append(definition)
        self._open[repo, path].append(definition)
        self._ever_defining.add((repo, path))
        return definition

    def _end(self, definition: Definition, commit: Commit, edit: Edit, successor: Definition | None) -> None:
        self._open[definition.repo, definition.path].remove(definition)
        definition.end, definition.last_edit, definition.successor = commit, edit, successor
        definition.note_lines(commit, edit, [])
        file = edit.file
        may_follow_the_cut = not file.complete and file.status != Status.REMOVED and not file.old_path
        may_be_unchanged = file.is_generated and edit.still_reads(definition.declaration.name)
        is_context = any(found.line in file.ambiguous_lines for found in edit.old)
        if successor or (file.status == Status.REMOVED and not file.complete):
            # It is gone by now. Only a missing diff that just removes lines says that it went any earlier.
            earlier = (doubt for doubt in definition.doubts if doubt.file.stated_signs == "-")
            definition.doubts = list(earlier) if successor else []
        elif may_follow_the_cut or may_be_unchanged or is_context:
            definition.doubts = [Doubt(commit, file, points_to_removal=True)]

    def _doubt_the_ended(self, repo: str, commit: Commit, file: FileChange, path: str) -> None:
        """A file that comes back without a diff may bring the name back."""
        is_revert = commit.subject.lower().startswith("revert") and "+" in file.stated_signs
        for definition in self.definitions:
            if (definition.repo, definition.path) == (repo, path) and definition.last_edit:
                last = definition.last_edit.file
                was_gone = last.status == Status.REMOVED or bool(last.old_path)
                if definition.end is not commit and (is_revert or (was_gone and file.path == path)):
                    definition.doubts.append(Doubt(commit, file))


def _is_same(known: Declaration, found: Declaration) -> bool:
    return found.name == known.name and fits(known.scope, found.scope)


def _declared_by(definitions: list[Definition], found: Declaration) -> Definition | None:
    fitting = [definition for definition in definitions if definition.is_declared_by(found)]
    return max(fitting, key=lambda definition: definition.declaration.scope == found.scope, default=None)


def _with_renames(known: Declaration, edit: Edit, old: list[Declaration]) -> Declaration:
    """With the classes and namespaces that enclose it after the diff."""
    for found in edit.new:
        is_same_line = any(found.line == earlier.line for earlier in old)
        if is_same_line and HIDDEN not in found.scope and found.scope and not fits(known.scope, found.scope):
            return known._replace(scope=found.scope)
    if not old and (scope := edit.regrouped(known)):
        return known._replace(scope=scope)
    renames = edit.new_names_of((*known.namespace, *known.scope))
    if not renames:
        return known
    if any(fits(known.scope, found.scope) for found in edit.new):
        renames = {old_name: name for old_name, name in renames.items() if old_name not in known.scope}
    scope, namespace = (
        tuple(renames.get(name, name) for name in names) for names in (known.scope, known.namespace)
    )
    return known._replace(scope=scope, namespace=namespace)


def _after(
    signatures: Counter[str], old: list[Declaration], new: list[Declaration], edit: Edit
) -> Counter[str]:
    """The overloads that are left after the diff."""
    if not old and not new:
        return signatures.copy()
    left = signatures.copy() or Counter(map(edit.signature, old))
    for signature in map(edit.signature, old):
        if not left[signature]:  # a diff that is missing may have changed it
            signature = next(iter(+left), signature)
        left[signature] -= 1
    unchanged = [found for found in old if not edit.is_changed(found)]
    shown = Counter(map(edit.signature, new)) | Counter(map(edit.signature, unchanged))
    return +left + shown


def _may_lose_lines(file: FileChange) -> bool:
    return (
        not file.complete
        and file.stated_lines != 0
        and file.stated_signs != "+"
        and file.status != Status.ADDED
    )
