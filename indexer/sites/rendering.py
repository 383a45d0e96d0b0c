"""At indexing, strips each page's markup, and marks the lines that are equal on both sides as noise."""

from collections import defaultdict
from collections.abc import Sequence

from indexer.diff.net_lines import cancel, changed_lines
from indexer.model import Commit, FileChange, Mark, Rendering, Role
from indexer.sites.markup import readable
from indexer.sites.page import GeneratedPage, without_markers
from indexer.sites.rearranged import find_rearranged
from indexer.sites.recognise import MARKUP, Origin, find_origins

_CONTEXT, _CANCELLED = Mark.CONTEXT.value, Mark.CANCELLED.value


def render_pages(commit: Commit) -> Commit:
    """Attach a Rendering to every generated file and every other file of markup."""
    origins = find_origins(commit)
    renderings: dict[int, Rendering] = {}
    groups: dict[object, dict[int, Origin]] = defaultdict(dict)
    for at, file in enumerate(commit.files):
        origin = origins.get(at)
        if origin and (origin.role == Role.BUILD_PRODUCT or not file.hunks):
            renderings[at] = _render_build_product(file, origin)
        elif origin:
            # A new initial letter shifts entries from each search table to the next.
            groups[file.path.rpartition("_")[0] if origin.role == Role.SEARCH_TABLE else at][at] = origin
        elif file.hunks and file.path.endswith(MARKUP):
            renderings[at] = _render_written(file)
    for group in groups.values():
        pages = [GeneratedPage(commit.files[at], origin, commit.revision) for at, origin in group.items()]
        renderings.update(zip(group, _compare(pages), strict=True))
    if not renderings:
        return commit
    files = (file._replace(rendering=renderings.get(at)) for at, file in enumerate(commit.files))
    return commit._replace(files=tuple(files))


def _compare(pages: Sequence[GeneratedPage]) -> list[Rendering]:
    places = [(page, at) for page in pages for at in page.changed if at in page.keys]
    lines = [page.lines[at] for page, at in places]
    keys = dict(enumerate([page.keys[at] for page, at in places]))
    # Doxygen derives a member's anchor from its signature, so there even a new anchor explains nothing.
    marks = cancel(lines, keys, lambda number: not places[number][0].declares(places[number][1]))
    left: dict[GeneratedPage, dict[int, str]] = defaultdict(dict)
    for number in [number for number, mark in marks.items() if mark is not Mark.CANCELLED]:
        page, at = places[number]
        left[page][at] = marks[number]
    return [_finish(page, left[page]) for page in pages]


def _finish(page: GeneratedPage, left: dict[int, str]) -> Rendering:
    marks = _all_cancelled(page.lines, page.changed)
    declared = {}
    signatures, ambiguous_lines = set(page.signatures), set(page.file.ambiguous_lines)
    for at, mark in left.items():
        marks[at] = Mark.AMBIGUOUS if at in ambiguous_lines else mark
        if at in signatures and (name := page.declares(at)):
            declared[at] = name
        elif marks[at] is Mark.REAL and page.is_repeated(at):
            marks[at] = Mark.REPEATED
    for at in find_rearranged(page, marks):
        marks[at] = Mark.REARRANGED
    return Rendering(page.generator.name, page.role, "\n".join(page.texts), "".join(marks), declared)


def _all_cancelled(lines: list[str], changed: list[int]) -> list[str]:
    marks = [_CONTEXT] * len(lines)
    for at in changed:
        marks[at] = _CANCELLED
    return marks


def _render_build_product(file: FileChange, origin: Origin) -> Rendering:
    lines = file.hunks.split("\n")
    marks = "".join(_all_cancelled(lines, changed_lines(lines))) if file.hunks else _CONTEXT
    return Rendering(origin.generator.name, origin.role, "", marks, {})


def _render_written(file: FileChange) -> Rendering:
    spaced = readable(without_markers(file.hunks.split("\n"))).split("\n")[1:]
    return Rendering("", Role.PAGE, "\n".join([" ".join(line.split()) for line in spaced]), "", {})
