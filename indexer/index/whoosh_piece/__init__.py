"""The only code that talks to Whoosh. A piece is a Whoosh index of one segment that never changes.

It has a document per commit, with the packed commit in a column. Beside Whoosh's files lie the
documents' Facts as one array, and each field's terms as one text, so that both are searched
without a Python loop.
"""

import sys
import warnings
from importlib import import_module
from types import ModuleType

from indexer.index.interface import Field

SEGMENT = "MAIN_piece"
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
