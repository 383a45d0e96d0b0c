"""A commit as the one value that an index stores for it.

A large commit has thousands of files, and most questions are about one. So its files are compressed in
blocks, which are unpacked only when they are read:

    4 bytes         The size of the first frame.
    first frame     A line of JSON: the commit's fields and its `_Layout`.
                    Then the first block, since most commits have no other.
    further frames  One block each.

A block is a line of JSON with a row for each file, then the long texts, which JSON would only slow down.
"""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from functools import partial
from io import BytesIO
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, overload

from indexer.errors import damage_as_error
from indexer.index.interface import Prefilter
from indexer.model import Commit, FileChange, Rendering, SharedEdit
from indexer.store.packing import pack, unpack

# Smaller blocks are quicker to read, but compress worse.
_BLOCK_CHARACTERS, _BLOCK_FILES = 96_000, 96
_SIZE_BYTES = 4
_PATH, _HUNKS, _RENDERING, _AMBIGUOUS_LINES = map(
    FileChange._fields.index, ("path", "hunks", "rendering", "ambiguous_lines")
)
_to_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode
_from_json = json.JSONDecoder().raw_decode


class _Layout(NamedTuple):
    paths: list[str]
    sources: list[str | None]
    """What each file was renamed or copied from. Empty if none was."""
    starts: list[int]
    """The place of each block's first file, and last the number of files."""
    frame_sizes: list[int]


def pack_commit(commit: Commit) -> bytes:
    first, *others = blocks = list(_in_blocks(commit.files))
    # Generated pages repeat themselves so much that they would gain nothing.
    compress_frame = partial(pack, tightly=not any(file.is_generated for file in commit.files))
    frames = [compress_frame(_encode_block(block)) for block in others]
    fields = {
        name: value
        for name, value in zip(commit._fields, commit._replace(files=()), strict=True)
        if value != Commit._field_defaults.get(name)
    }
    sources = list(map(_source, commit.files))
    layout = _Layout(
        paths=[file.path for file in commit.files],
        sources=sources if any(sources) else [],
        starts=list(accumulate(map(len, blocks), initial=0)),
        frame_sizes=list(map(len, frames)),
    )
    head = _to_json([fields, layout])
    first_frame = compress_frame(b"%s\n%s" % (head.encode(), _encode_block(first)))
    return b"".join([len(first_frame).to_bytes(_SIZE_BYTES), first_frame, *frames])


def unpack_commit(packed: bytes) -> Commit:
    fields, layout, first_block, frames = _open(packed)
    for name, value in fields.items():
        if isinstance(value, list):
            fields[name] = tuple(map(SharedEdit._make, value) if name == "sitewide" else value)
    return Commit(**fields, files=PackedFiles(layout, first_block, frames))


def passes(packed: bytes, prefilter: Prefilter) -> bool:
    """Whether the commit's own fields or any of its blocks do."""
    first = unpack(_first_frame(packed))
    if prefilter(first):
        return True
    if len(packed) == _SIZE_BYTES + len(_first_frame(packed)):
        return False
    *_, frames = _open(packed)
    return any(prefilter(unpack(frame)) for frame in frames)


def files_at(commit: Commit, paths: Set[str]) -> dict[int, FileChange]:
    """Its own files that have one of these paths or come from one, by their places. Unpacks few others."""
    files = commit.own_files
    if isinstance(files, PackedFiles):
        return files.at(paths)
    return {at: file for at, file in enumerate(files) if file.path in paths or _source(file) in paths}


def files_holding(commit: Commit, text: str) -> list[FileChange]:
    """Its own files whose hunks do. Decodes few others."""
    files = commit.own_files
    likely = files.in_blocks_with(text.encode()) if isinstance(files, PackedFiles) else files
    return [file for file in likely if text in file.hunks]


def paths_in(commit: Commit) -> set[str]:
    """Those of its files, and those that they come from. Unpacks none."""
    files = commit.files
    if isinstance(files, PackedFiles):
        return {*files.layout.paths, *filter(None, files.layout.sources)}
    return {path for file in files for path in (file.path, _source(file)) if path}


class PackedFiles(Sequence[FileChange]):
    """Stands for a tuple. Each block is decoded once, so a file is always the same object."""

    def __init__(self, layout: _Layout, first_block: bytes, frames: list[memoryview]) -> None:
        self.layout = layout
        self._first_block, self._frames = first_block, frames
        self._decoded: dict[int, list[FileChange]] = {}

    def at(self, paths: Set[str]) -> dict[int, FileChange]:
        names = (self.layout.paths, self.layout.sources)
        places = {at for some in names for at, name in enumerate(some) if name in paths}
        return {place: self[place] for place in sorted(places)}

    def in_blocks_with(self, data: bytes) -> Iterator[FileChange]:
        for number in range(len(self._frames) + 1):
            if number in self._decoded or data in self._unpacked(number):
                yield from self._block(number)

    def _unpacked(self, number: int) -> bytes:
        with damage_as_error():
            return unpack(self._frames[number - 1]) if number else self._first_block

    def _block(self, number: int) -> list[FileChange]:
        if number not in self._decoded:
            start, end = self.layout.starts[number : number + 2]
            with damage_as_error():
                self._decoded[number] = _decode_block(self._unpacked(number), self.layout.paths[start:end])
        return self._decoded[number]

    def __iter__(self) -> Iterator[FileChange]:
        return chain.from_iterable(map(self._block, range(len(self._frames) + 1)))

    def __len__(self) -> int:
        return len(self.layout.paths)

    @overload
    def __getitem__(self, place: int) -> FileChange: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[FileChange]: ...
    def __getitem__(self, place: int | slice) -> FileChange | Sequence[FileChange]:
        if isinstance(place, slice) or not 0 <= place < len(self):
            return tuple(self)[place]
        number = bisect_right(self.layout.starts, place) - 1
        return self._block(number)[place - self.layout.starts[number]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | PackedFiles) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (list(self),)


def _source(file: FileChange) -> str | None:
    return file.old_path or file.copied_from or file.source_ending or None


def _in_blocks(files: Sequence[FileChange]) -> Iterator[list[FileChange]]:
    """At least one."""
    block: list[FileChange] = []
    size = 0
    for file in files:
        if block and (size + len(file.hunks) > _BLOCK_CHARACTERS or len(block) == _BLOCK_FILES):
            yield block
            block, size = [], 0
        block.append(file)
        size += len(file.hunks)
    yield block


def _encode_block(files: list[FileChange]) -> bytes:
    """A row has each long text's size in its place, and no path."""
    texts: list[bytes] = []

    def set_aside(text: str) -> int:
        texts.append(text.encode())
        return len(texts[-1])

    rows = []
    for file in files:
        row: list[object] = list(file)
        row[_PATH], row[_HUNKS] = 0, set_aside(file.hunks)
        if rendering := file.rendering:
            sizes = {"text": set_aside(rendering.text), "hunks": set_aside(rendering.hunks)}
            row[_RENDERING] = rendering._asdict() | sizes
        rows.append(row)
    return b"".join([_to_json(rows).encode(), b"\n", *texts])


def _decode_block(block: bytes, paths: list[str]) -> list[FileChange]:
    """Each text is decoded apart: one emoji would make the whole take four times the memory."""
    texts = BytesIO(block)
    rows, _ = _from_json(texts.readline().decode())
    for row, path in zip(rows, paths, strict=True):
        row[_PATH], row[_HUNKS] = path, texts.read(row[_HUNKS]).decode()
        row[_AMBIGUOUS_LINES] = tuple(row[_AMBIGUOUS_LINES])
        if rendering := row[_RENDERING]:
            for name in ("text", "hunks"):
                rendering[name] = texts.read(rendering[name]).decode()
            rendering["declared"] = {int(line): name for line, name in rendering["declared"].items()}
            row[_RENDERING] = Rendering(**rendering)
    return list(map(FileChange._make, rows))


def _first_frame(packed: bytes) -> memoryview:
    return memoryview(packed)[_SIZE_BYTES : _SIZE_BYTES + int.from_bytes(packed[:_SIZE_BYTES])]


def _open(packed: bytes) -> tuple[dict[str, Any], _Layout, bytes, list[memoryview]]:
    """The commit's fields, its layout, its first block, and the further frames."""
    first_frame = _first_frame(packed)
    line, _, first_block = unpack(first_frame).partition(b"\n")
    (fields, row), _ = _from_json(line.decode())
    layout = _Layout._make(row)
    edges = accumulate(layout.frame_sizes, initial=_SIZE_BYTES + len(first_frame))
    return fields, layout, first_block, [memoryview(packed)[start:end] for start, end in pairwise(edges)]
