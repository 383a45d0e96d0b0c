"""Where the data lives."""

import os
from pathlib import Path


def find_home(given: str | os.PathLike[str] | None = None) -> Path:
    """The given folder, else $DSEARCH_HOME, else the platform's user data folder."""
    chosen = given or os.environ.get("DSEARCH_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path  # 16 ms that an explicit folder need not pay

    return user_data_path("dsearch", appauthor=False)


def create_home(home: Path) -> None:
    """Make the folder private, unless it already serves the user for something else."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(home.iterdir()):
        home.chmod(0o700)
