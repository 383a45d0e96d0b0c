"""Has root work in another user's folder as that user.

What root makes there is then the user's from the start, even if the run is killed. And whatever links
the user has put there, root changes nothing that the user could not change.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
lazy import pwd  # Windows has none


class Account(NamedTuple):
    user: int
    group: int
    other_groups: Sequence[int] = ()


_ROOT = Account(0, 0)


def find_other_owner(folder: Path) -> Account | None:
    """None unless root is running, and the folder is another user's or would be made in one that is."""
    if not hasattr(os, "geteuid") or os.geteuid() != _ROOT.user:
        return None
    folder = folder.absolute()
    steps = [folder, *folder.parents]
    # Whoever owns a link chooses where it leads, so they count before the owner of that place.
    links = [step.lstat() for step in steps if step.is_symlink()]
    nearest = next(step.stat() for step in steps if step.exists())
    for status in (*links, nearest):
        if status.st_uid != _ROOT.user:
            return _find_account(status)
    return None


def _find_account(status: os.stat_result) -> Account:
    try:
        entry = pwd.getpwuid(status.st_uid)
    except KeyError:  # as in a container
        return Account(status.st_uid, status.st_gid)
    return Account(entry.pw_uid, entry.pw_gid, os.getgrouplist(entry.pw_name, entry.pw_gid))


@contextmanager
def acting_as(owner: Account | None) -> Iterator[None]:
    """Holds for all threads of the process. Without an owner, it does nothing."""
    if owner is None:
        yield
        return
    finder = _FinderForRoot()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        with _switched_to(owner):
            yield
    except PermissionError as error:
        raise PermissionError(
            error.errno,
            f"root works in this folder as its owner, user {owner.user}, who may not use {error.filename}; "
            "give them access to it",
        ) from None
    finally:
        sys.meta_path.remove(finder)


@contextmanager
def _switched_to(account: Account) -> Iterator[None]:
    before = Account(os.geteuid(), os.getegid(), os.getgroups())
    try:
        _switch_to(account)
        yield
    finally:
        _switch_to(before)


def _switch_to(account: Account) -> None:
    os.seteuid(_ROOT.user)  # only root may set groups
    os.setgroups(account.other_groups)
    os.setegid(account.group)
    os.seteuid(account.user)


class _FinderForRoot:
    """Modules and codecs load on first use, and root's Python may be where the owner cannot read it."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        with _switched_to(_ROOT):
            spec = PathFinder.find_spec(name, path, target)
        if spec and spec.loader:
            as_root = _switched_to(_ROOT)
            for step in ("create_module", "exec_module"):
                setattr(spec.loader, step, as_root(getattr(spec.loader, step)))
        return spec
