"""Says which segments make up the index. Replacing this one file is what commits a change to it."""

import json
import os
import re
import stat
import zlib
from pathlib import Path
from typing import NamedTuple
lazy from shutil import rmtree  # searches load this module too

from indexer.errors import IndexUnusable, StoreUnusable
from indexer.index.interface import VERSION, Totals
from indexer.store.database import Store
from indexer.store.durable import replacing, sync

_FILE_NAME = "manifest"
_SEGMENT_NAME = re.compile(r"[a-z]+-[0-9a-f]{16}")  # also as other versions of the index name them
_SEGMENT_FILE_NAME = re.compile(r"\w[\w.]*")


class SegmentEntry(NamedTuple):
    name: str
    files: dict[str, list[int]]
    """Size, time of the last change and checksum, by file name."""
    deleted: list[int]
    """Documents whose commits were replaced. Their numbers hold, because a segment never changes."""

    @property
    def size(self) -> int:
        return sum(size for size, _, _ in self.files.values())


class Manifest(NamedTuple):
    store: str
    """The store's fingerprint at `indexed_through`."""
    indexed_through: int
    not_understood: dict[str, int]
    examples: list[int]
    segments: list[SegmentEntry]
    lineage: list[SegmentEntry]
    """The folder of the lineage file, once there is one. It is sealed like a segment."""
    totals: Totals | None = None
    """Of all segments together, which every answer ends with. None until they are counted."""

    @property
    def folders(self) -> list[SegmentEntry]:
        return self.segments + self.lineage


def empty_manifest(store: Store) -> Manifest:
    return Manifest(store.fingerprint(0), 0, {}, [], [], [])


def index_folder(home: Path) -> Path:
    return home / "index"


def manifest_file(home: Path) -> Path:
    return index_folder(home) / _FILE_NAME


def new_segment_folder(folder: Path, kind: str = "segment") -> Path:
    return folder / f"{kind}-{os.urandom(8).hex()}"


def seal_segment(segment: Path) -> SegmentEntry:
    """Whoosh never calls fsync, and has no checksums."""
    files = {}
    for path in segment.iterdir():
        sync(path)
        status = path.stat()
        files[path.name] = [status.st_size, status.st_ctime_ns, _checksum(path)]
    sync(segment)
    return SegmentEntry(segment.name, files, [])


def check_segment(folder: Path, entry: SegmentEntry, *, thoroughly: bool = False) -> SegmentEntry:
    """Reads only files that were touched since sealing. Returns the entry with their new times."""
    if (folder / entry.name).is_symlink():
        raise IndexUnusable("a file of the index is damaged")
    files = {}
    for name, (size, changed_at, checksum) in entry.files.items():
        path = folder / entry.name / name
        try:
            status = path.lstat()
        except OSError:
            raise IndexUnusable("a file of the index is missing") from None
        touched = thoroughly or status.st_ctime_ns != changed_at
        is_same_file = stat.S_ISREG(status.st_mode) and status.st_size == size
        if not is_same_file or (touched and _checksum(path) != checksum):
            raise IndexUnusable("a file of the index is damaged")
        files[name] = [size, status.st_ctime_ns, checksum]
    return entry._replace(files=files)


def load_manifest(folder: Path, store: Store) -> Manifest:
    try:
        checksum, _, text = (folder / _FILE_NAME).read_bytes().partition(b"\n")
    except OSError as error:
        if store.last_arrival() or isinstance(error, PermissionError):
            raise IndexUnusable("the index is missing or cannot be read") from None
        return empty_manifest(store)
    if not store.exists:
        raise StoreUnusable(f"{folder.parent} has an index but no store; restore it, or delete {folder}")
    try:
        manifest = _parse_manifest(checksum, text)
    except ValueError, TypeError, AttributeError:
        raise IndexUnusable("the index's list of files is damaged") from None
    if manifest.store != store.fingerprint(manifest.indexed_through):
        raise IndexUnusable("the index was built from other mail than the store holds")
    return manifest


def _parse_manifest(checksum: bytes, text: bytes) -> Manifest:
    if checksum != b"%d" % zlib.crc32(text):
        raise ValueError("wrong checksum")
    version, *fields = json.loads(text)
    if version != VERSION:
        raise IndexUnusable("the index was written by another version of dsearch")
    *fields, segments, lineage, totals = fields
    segments, lineage = ([SegmentEntry._make(entry) for entry in entries] for entries in (segments, lineage))
    for entry in segments + lineage:
        # The index may come from anyone, so no name may lead out of its folder.
        if not _SEGMENT_NAME.fullmatch(entry.name) or not all(map(_SEGMENT_FILE_NAME.fullmatch, entry.files)):
            raise ValueError("not a name that dsearch gives")
    return Manifest._make([*fields, segments, lineage, Totals._make(totals)])


def load_usable(folder: Path, store: Store) -> Manifest | None:
    """With the present times of files that were touched but not changed."""
    try:
        manifest = load_manifest(folder, store)
        return manifest._replace(
            segments=[check_segment(folder, entry) for entry in manifest.segments],
            lineage=[check_segment(folder, entry) for entry in manifest.lineage],
        )
    except IndexUnusable, PermissionError:
        return None


def save_manifest(folder: Path, manifest: Manifest) -> None:
    text = json.dumps([VERSION, *manifest]).encode()
    with replacing(folder / _FILE_NAME) as file:
        file.write(b"%d\n%s" % (zlib.crc32(text), text))


def sweep(folder: Path, keep: list[SegmentEntry]) -> None:
    """Delete merged segments, and what a killed writer left."""
    kept = {entry.name for entry in keep}
    for path in folder.iterdir():
        if _SEGMENT_NAME.fullmatch(path.name) and path.name not in kept:
            rmtree(path, ignore_errors=True)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
