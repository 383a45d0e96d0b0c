"""The summaries of what a path can mean: a page, a file or a folder."""

from collections import defaultdict

from indexer.code.languages import module_of
from indexer.model import SHORTENED
from search.query.paths import folder_of, is_page
from search.summary.files import summarise_files
from search.summary.main_line import MainLine
from search.summary.mentions import Mention
from search.summary.names import spelled
from search.summary.ranking import lasted_until
from search.summary.subject import Subject


def summarise_paths(main_line: MainLine, text: str, paths: list[str], rows: int) -> list[Subject]:
    """`paths` are those that the text matches."""
    whole = [path for path in paths if not path.startswith(SHORTENED)] or paths
    by_name = defaultdict(list)
    for path in whole:
        by_name[folder_of(path, text) or path].append(path)
    subjects: list[Subject] = []
    for name in sorted(by_name, key=lambda name: (name.count("/"), name))[:rows]:
        if name in by_name[name]:
            kind = "page" if is_page(name) else "file"
            subjects += summarise_files(main_line, name, kind, [name], lambda moved: moved.new_path)
        else:
            subjects += summarise_folder(main_line, name, "folder", name, by_name[name])
    as_asked = text.strip("/") if "/" in text else None
    return sorted(subjects, key=lambda subject: (subject.name != as_asked, -lasted_until(subject)))


def summarise_folder(
    main_line: MainLine, name: str, kind: str, folder: str, paths: list[str]
) -> list[Subject]:
    """A folder goes by its path, and a package by its dotted name."""

    def new_name(moved: Mention) -> str:
        within = moved.path.removeprefix(folder)
        if not moved.new_path.endswith(within):
            return ""
        if kind == "folder":
            return moved.new_path.removesuffix(within)
        depth = within.count("/") - 1
        module = module_of(moved.new_path)
        return spelled(moved.new_path, module[: len(module) - depth])

    found = summarise_files(main_line, name, kind, paths, new_name, is_folder=True)
    return [subject._replace(path=folder) for subject in found]
