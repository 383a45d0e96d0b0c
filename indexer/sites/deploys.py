"""Tells a deploy, whose title names the revision that it was built from, from a commit that mentions one."""

import re

from indexer.model import Commit
from indexer.sites.recognise import HTML, find_origins

_REVISION = re.compile(r"(?<![\w.-])([\w.-]{1,100}+/[\w.-]{1,100}+)(@| at )([0-9a-f]{7,64})\b")
_DEPLOY_WORD = re.compile(r"(?:re)?(?:deploy|publish)\w*|(?:web)?site|pages")
_FILLER_WORD = re.compile(r"docs?|documentation|buil[dt]|updated?|auto\w*|gh|asf|the|to|from|of|for|at")


def find_built_from(commit: Commit, *, rewritten: bool) -> str:
    """`owner/repo@hash`, or "". `rewritten` says that the archive wrote each `@` as ` at `."""
    named = _REVISION.search(commit.subject) if "/" in commit.subject else None
    if not named or (named[2] != "@" and not rewritten):
        return ""
    is_deploy = _only_says_deploy(commit.subject[: named.start()]) or _is_mostly_built(commit)
    return f"{named[1]}@{named[3]}" if is_deploy else ""


def _only_says_deploy(text: str) -> bool:
    """True of "Deploying to gh-pages from", but not of "Fix the deploy script as in"."""
    words = [word for word in re.findall(r"\w+", text.lower()) if not _FILLER_WORD.fullmatch(word)]
    return bool(words) and all(map(_DEPLOY_WORD.fullmatch, words))


def _is_mostly_built(commit: Commit) -> bool:
    built = set(find_origins(commit))
    pages = [at for at, file in enumerate(commit.files) if file.path.endswith(HTML)]
    if len(pages) > 1:  # a single page of no known generator is more likely written by hand
        built.update(pages)
    return bool(built) and 2 * len(built) >= len(commit.files)
