"""Other queries that may find what this one did not."""

import re

from indexer.index.interface import Field, Index
from indexer.model import SHORTENED
from indexer.words import fold
from search.query import Query

_QUALIFIED = re.compile(r"(?:\w+(?:::|\.))+([^\W\d]\w*)")
_MOST = 3
_LEAST_LIKENESS = 0.78


def find_suggestions(index: Index, query: Query, *, missed: bool) -> list[str]:
    text = (query.text or "").strip()
    if query.regex or query.read_as == "commit" or not text:
        return []
    last_segment = re.split(r"[?#]", text)[0].rpartition("/")[2]
    paths = index.vocabulary(Field.PATH, "." + text.rpartition(".")[2]) if "." in text else set()
    is_file_name = "/" in text or any(path.endswith(text[text.rfind(".") :]) for path in paths)
    qualified = None if is_file_name and not missed else _QUALIFIED.fullmatch(text)
    found = []
    if missed and is_file_name:
        names = {p.rpartition("/")[2] for p in _holding_a_part(index, Field.PATH, last_segment)}
        found += _nearest(last_segment, {name for name in names if not name.startswith(SHORTENED)})
    word = qualified[1] if qualified else text.removesuffix("()")
    if qualified and not found and fold(word) in index.vocabulary(Field.CHANGED, word):
        found.append(word)  # source rarely spells a qualified name out
    elif missed and not found and re.fullmatch(r"\w{3,}", word):
        words = {term for term in _holding_a_part(index, Field.CHANGED, word) if "." not in term}
        found += [word.lower() if near == fold(word) else near for near in _nearest(fold(word), words)]
    return [suggestion for suggestion in found if suggestion != text]


def _holding_a_part(index: Index, field: Field, word: str) -> set[str]:
    """One slip of the keys, even a swap, leaves the start or the end whole."""
    size = max(2, (len(word) - 1) // 2)
    return (
        index.vocabulary(field, word[:size]) | index.vocabulary(field, word[-size:])
        if len(word) > 2
        else set()
    )


def _nearest(word: str, known: set[str]) -> list[str]:
    from difflib import get_close_matches

    slack = max(2, len(word) // 4)
    close = get_close_matches(
        word, [k for k in known if abs(len(k) - len(word)) <= slack], _MOST, _LEAST_LIKENESS
    )
    longer = sorted((k for k in known if word in k and k not in close), key=lambda k: (len(k), k))
    return [*close, *longer][:_MOST]
