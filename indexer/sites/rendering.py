"""At indexing, strips each page's markup, and marks the lines that are equal on both sides as noise."""

from collections import defaultdict
from collections.abc import Sequence

from indexer.diff.net_lines import cancel, changed_lines
from indexer.model import CLIP, Commit, FileChange, Mark, Rendering, Role, Status
from indexer.sites.built_page import ReadLine, as_written, compare_built_page, find_synopsis
from indexer.sites.deploys import is_deploy, is_in_source_folder, may_be_built_page
from indexer.sites.markup import readable
from indexer.sites.page import GeneratedPage, without_markers
from indexer.sites.products import is_build_product
from indexer.sites.rearranged import find_rearranged
from indexer.sites.recognise import HTML, MARKUP, Origin, find_origins
from indexer.sites.sitewide import ComparedPage, find_sitewide

_CONTEXT, _CANCELLED = Mark.CONTEXT.value, Mark.CANCELLED.value
_ANY_GENERATOR = "any"


def render_pages(commit: Commit) -> Commit:
    """Attach a Rendering to every generated file and every other file of markup."""
    origins = find_origins(commit)
    is_built = is_deploy(commit, origins)
    renderings: dict[int, Rendering] = {}
    compared: dict[int, ComparedPage] = {}
    groups: dict[object, dict[int, Origin]] = defaultdict(dict)
    for at, file in enumerate(commit.files):
        origin = origins.get(at)
        if origin and (origin.role == Role.BUILD_PRODUCT or not file.hunks):
            renderings[at] = _render_build_product(file, origin.generator.name, origin.role)
        elif origin:
            # A new initial letter shifts entries from each search table to the next.
            groups[file.path.rpartition("_")[0] if origin.role == Role.SEARCH_TABLE else at][at] = origin
        elif is_built and is_build_product(file) and not is_in_source_folder(file):
            renderings[at] = _render_build_product(file, _ANY_GENERATOR, Role.BUILD_PRODUCT)
        elif is_built and may_be_built_page(file):
            compared[at] = _compare_built(file, commit.revision)
        elif file.hunks and file.path.endswith(MARKUP):
            renderings[at] = _render_written(file)
    for group in groups.values():
        pages = [GeneratedPage(commit.files[at], origin, commit.revision) for at, origin in group.items()]
        for at, page, rendering in zip(group, pages, _compare(pages), strict=True):
            compared[at] = ComparedPage(page.file.path, page.lines, page.keys, rendering)
    if not renderings and not compared:
        return commit
    modified = {at: page for at, page in compared.items() if _is_modified_page(commit.files[at])}
    with_sitewide, shared_edits = find_sitewide(modified)
    renderings |= {at: page.rendering for at, page in compared.items()} | with_sitewide
    files = (_with_rendering(file, renderings.get(at)) for at, file in enumerate(commit.files))
    return commit._replace(files=tuple(files), sitewide=shared_edits)


def _is_modified_page(file: FileChange) -> bool:
    return file.status == Status.MODIFIED and bool(file.hunks) and file.path.endswith(HTML)


def _with_rendering(file: FileChange, rendering: Rendering | None) -> FileChange:
    if rendering and file.status in (Status.ADDED, Status.REMOVED) and file.path.endswith(HTML):
        rendering = rendering._replace(synopsis=find_synopsis(file))
    return file if rendering is file.rendering else file._replace(rendering=rendering)


def _compare_built(file: FileChange, revision: str) -> ComparedPage:
    """Its diff of paragraphs is never empty, so that it always stands in for the file's lines."""
    read = compare_built_page(file, revision) or [ReadLine("@", "", "", _CONTEXT)]
    lines = list(map(as_written, read))
    text = "\n".join(line.text.removesuffix(CLIP) for line in read)
    role = Role.INDEX if file.path.endswith("print.html") else Role.PAGE  # it repeats all other pages
    rendering = Rendering(
        _ANY_GENERATOR, role, text, "".join(line.mark for line in read), {}, "\n".join(lines)
    )
    return ComparedPage(file.path, lines, {at: line.key for at, line in enumerate(read)}, rendering)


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


def _render_build_product(file: FileChange, generator: str, role: Role) -> Rendering:
    lines = file.hunks.split("\n")
    marks = "".join(_all_cancelled(lines, changed_lines(lines))) if file.hunks else _CONTEXT
    return Rendering(generator, role, "", marks, {})


def _render_written(file: FileChange) -> Rendering:
    spaced = readable(without_markers(file.hunks.split("\n"))).split("\n")[1:]
    return Rendering("", Role.PAGE, "\n".join([" ".join(line.split()) for line in spaced]), "", {})
