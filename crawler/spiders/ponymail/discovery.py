"""Tells by their names which of a project's lists get its commit mail."""

import re

_COMMIT_WORDS = {"changes", "checkins", "commit", "commits", "cvs", "diffs", "git", "scm", "svn"}
# Where projects without a list for commits send them.
_FALLBACK_WORDS = {"dev", "notifications"}


def commit_lists(addresses: list[str]) -> list[str]:
    return _named_with(_COMMIT_WORDS, addresses) or _named_with(_FALLBACK_WORDS, addresses)


def _named_with(words: set[str], addresses: list[str]) -> list[str]:
    return [address for address in addresses if words & set(re.split("[-_.]", address.partition("@")[0]))]
