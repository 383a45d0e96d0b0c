"""Every repository's lineage in one file: a line of JSON with their places and sizes, then their bytes."""

import json
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from indexer.errors import damage_as_error
from indexer.index.whoosh.manifest import SegmentEntry, new_segment_folder, seal_segment

_FILE_NAME = "lineage"


class LineageFile:
    """Opened at once, so that it stays readable when a writer replaces it."""

    def __init__(self, folder: Path) -> None:
        with damage_as_error():
            self._file = (folder / _FILE_NAME).open("rb")
            self.places: dict[str, list[int]] = json.loads(self._file.readline())
        self._start = self._file.tell()

    def read(self, repo: str) -> bytes:
        place, size = self.places.get(repo, (0, 0))
        self._file.seek(self._start + place)
        return self._file.read(size)

    def close(self) -> None:
        self._file.close()


def write_lineage_file(index_folder: Path, by_repo: Mapping[str, bytes]) -> SegmentEntry:
    folder = new_segment_folder(index_folder, _FILE_NAME)
    folder.mkdir(mode=0o700)
    sizes = [len(packed) for packed in by_repo.values()]
    places = dict(zip(by_repo, zip(accumulate(sizes, initial=0), sizes, strict=False), strict=True))
    with (folder / _FILE_NAME).open("wb") as file:
        file.writelines([json.dumps(places).encode(), b"\n", *by_repo.values()])
    return seal_segment(folder)
