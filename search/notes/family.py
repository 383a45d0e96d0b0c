"""Groups of languages between which no name moves, so that each group's notes can be made apart."""

from enum import Enum, auto

from indexer.code.c_family import C
from indexer.code.languages import language_of


class Family(Enum):
    PYTHON = auto()
    C = auto()
    OTHERS = auto()


def family_of(path: str) -> Family:
    language = language_of(path)
    if language.is_python:
        return Family.PYTHON
    return Family.C if language.rules is C else Family.OTHERS
