"""Where the data lives: the data folder, and the index, which is Whoosh in that folder or OpenSearch."""

import os
import re
from pathlib import Path
from typing import NamedTuple

lazy from platformdirs import user_data_path  # 16 ms that an explicit folder need not pay

from indexer.errors import ClusterError

WHOOSH = "whoosh"
SALVAGE_ADVICE = (
    'move the data folder away and run "dsearch import" on it, which saves all mail that can still be read, '
    "or restore a backup"
)
_URL = (
    r"(?P<base>(?i:https?)://(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::(?P<port>[0-9]{1,5}))?(?:/[\w.~-]+)*)"
    r"/(?P<name>[a-z0-9][a-z0-9._-]{0,254})/?"
)


class IndexAddress(NamedTuple):
    """Without a cluster, it stands for Whoosh. It never holds credentials, so it may be printed."""

    cluster: str = ""
    name: str = ""
    ca: Path | None = None

    def __str__(self) -> str:
        return f"{self.cluster}/{self.name}" if self.cluster else WHOOSH


def find_index(
    given: str | IndexAddress | None = None, ca: str | os.PathLike[str] | None = None
) -> IndexAddress:
    """The given index, else $DSEARCH_INDEX, else Whoosh. Its errors never repeat the text."""
    if isinstance(given, IndexAddress):
        return given
    text = (given or os.environ.get("DSEARCH_INDEX", "")).strip()
    if text.lower() in ("", WHOOSH):
        return IndexAddress()
    if "@" in text:
        raise ClusterError(
            "the index's URL must not hold credentials; set DSEARCH_INDEX_USER and DSEARCH_INDEX_PASSWORD"
        )
    found = re.fullmatch(_URL, text, re.ASCII)
    if not found or not 0 < int(found["port"] or 1) <= 65535:
        raise ClusterError(
            f'give the index as https://HOST:9200/NAME, with NAME in lower case, or as "{WHOOSH}"'
        )
    ca = ca or os.environ.get("DSEARCH_INDEX_CA")
    return IndexAddress(found["base"], found["name"], Path(ca).expanduser().absolute() if ca else None)


def find_home(given: str | os.PathLike[str] | None = None) -> Path:
    """The given folder, else $DSEARCH_HOME, else the platform's user data folder."""
    chosen = given or os.environ.get("DSEARCH_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return user_data_path("dsearch", appauthor=False)


def create_home(home: Path) -> None:
    """Make the folder private, unless it already serves the user for something else."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(home.iterdir()):
        home.chmod(0o700)
