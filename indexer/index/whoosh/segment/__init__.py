"""The only code that calls Whoosh. A segment is a folder with a Whoosh index that never changes.

It has one document for each commit, numbered from 0, in these files:

    MAIN_segment.commit.col   Whoosh's column of byte strings: each commit, packed.
    MAIN_segment.trm          Whoosh's table of terms, which `term_table` explains.
    facts                     Ours: each commit's `Facts` in turn, as 64-bit integers.
    vocabulary                Ours: for each field, its keys as lines of text, compressed.

Our two let dates be filtered and terms be scanned without a Python loop over Whoosh's readers. Whoosh's
other files only make the folder an index that Whoosh itself can open.
"""

import sys
import warnings
from importlib import import_module
from types import ModuleType

from indexer.index.interface import Field

FILE_STEM = "MAIN_segment"
FIELDS = tuple(map(str, Field))
"""A field's place here is its number in the table of terms."""


def import_whoosh(name: str) -> ModuleType:
    with warnings.catch_warnings(action="ignore"):  # its source has escapes that newer Pythons warn about
        return import_module(name)


def _import_without_http() -> None:
    """Whoosh imports urllib.request and never uses it. With ssl and email, that is a quarter of a search."""
    if "urllib.request" in sys.modules:
        return
    sys.modules["urllib.request"] = stand_in = ModuleType("urllib.request")
    vars(stand_in)["urlretrieve"] = None
    try:
        import_whoosh("whoosh.compat")
    finally:
        del sys.modules["urllib.request"]


_import_without_http()
