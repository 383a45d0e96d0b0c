"""Names that tell a repository from others of the same short name, and that survive a move to a new host."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from urllib.parse import unquote

from indexer.model import Mail

# `https://host`, `git@host:`, or a first folder with a dot in it.
_HOST = re.compile(r"\A(?:[\w+]++://[^/]*+|[^/:]++:|[\w-]++\.[^/]++(?=/))")
_HOSTING_FOLDER = re.compile(
    r"repos?|repositories|asf|c?git|gitroot|gitweb|scm|pub|srv|var|lib|home|opt|data|projects|code|[pr]"
    r"|svn|svnroot|view(?:vc|cvs)|w(?:eb)?svn|trac|browser|changeset|\d+|cgi-bin|.*\.(?:f?cgi|php|py)"
)
_GITWEB_PROJECT = re.compile(r"[?;&]p=([^;&]++)")
_VIEW = re.compile(r"commits?|commitdiff|compare|tree|ci|rev|[-+c]|(?:g:|[A-Z]+)?[0-9a-f]{7,64}(?:\.\w+)?")
_VIEWER_ROOT = re.compile(r"[?;&](?:root|repname)=([^;&]++)")
_REVISION_URL = re.compile(r"^New Revision: \d++\s++URL: (\S++)", re.MULTILINE)
_FILE_URL = re.compile(r"^[A-Z][a-z ]++: /?(.+?)(?: \(from r\d++, .*+)?\nURL: (\S++)", re.MULTILINE)
_SUBJECT_TAG = re.compile(r"\[([^\[\]]++)\]:? ?(?:svn commit: )?r\d+\b")


def full_git_name(address: str) -> str:
    """`alpha/core` for `git@host:alpha/core.git`. Empty when the address adds nothing to the short name."""
    project = _GITWEB_PROJECT.search(address)
    path = project[1] if project else _HOST.sub("", address)
    folders = [folder for folder in path.rstrip("./").removesuffix(".git").split("/") if folder]
    owners = list(dropwhile(_HOSTING_FOLDER.fullmatch, folders[:-1]))
    return f"{owners[-1]}/{folders[-1]}" if owners else ""


def names_in_link(url: str) -> tuple[str, str]:
    """The repository's name and its fuller one, from a link to it or to one of its commits."""
    if project := _GITWEB_PROJECT.search(url):
        folders = unquote(project[1]).split("/")
    else:
        folders = re.split("[?;]", _HOST.sub("", url))[0].split("/")
        folders = list(takewhile(lambda folder: not _VIEW.fullmatch(folder), filter(None, folders)))
    name = folders[-1].removesuffix(".git") if folders else ""
    return ("", "") if _HOSTING_FOLDER.fullmatch(name) else (name, full_git_name("/" + "/".join(folders)))


def full_subversion_name(mail: Mail) -> str:
    """In lower case, since a copy without headers takes it from a link or a tag, which may differ in case."""
    return next(filter(None, _subversion_names(mail)), "").lower()


def _subversion_names(mail: Mail) -> Iterator[str]:
    """The most reliable first."""
    yield mail.header("x-svn-commit-repository")
    if link := _REVISION_URL.search(mail.body):
        yield _name_in_link(link[1])
    # The later parts of a split mail have only their files' links.
    for path, url in _FILE_URL.findall(mail.body):
        if f"/{path}" in unquote(url) or _VIEWER_ROOT.search(url):
            yield _name_in_link(url, path)
            break
    tag = _SUBJECT_TAG.search(mail.subject)
    if tag and not _is_lists_tag(tag[1], mail.list_name):
        yield tag[1]


def _name_in_link(url: str, file_path: str = "") -> str:
    """ViewVC, WebSVN and Trac have it in a parameter, or in the last folder that is not their own."""
    if root := _VIEWER_ROOT.search(url):
        return unquote(root[1])
    path = unquote(_HOST.sub("", url).partition("?")[0].partition("#")[0])
    folders = path.removesuffix(file_path).split("/")
    names = [folder for folder in folders if folder and not _HOSTING_FOLDER.fullmatch(folder)]
    return names[-1] if names else ""


def _is_lists_tag(tag: str, list_name: str) -> bool:
    """`[Commits]` or `[Widgets-commits]` on commits@widgets.example.org."""
    return set(re.findall(r"\w+", tag.lower())) <= set(re.findall(r"\w+", list_name)) and (
        list_name.partition("@")[0] in tag.lower()
    )
