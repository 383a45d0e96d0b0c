"""Draws queries of each kind from an index, so that no corpus needs its own list."""

import random
import re
from pathlib import Path
from typing import NamedTuple

from indexer.index.interface import ANY_CLASS, Field, Selection
from search import History, Query
from search.query.dates import iso_day

_WORDS_SAMPLED = 3000


class Questions(NamedTuple):
    rare: list[str]
    more_rare: list[str]
    common: str
    classes: list[str]
    """Those that the most commits name."""
    others: dict[str, list[str]]
    """Arguments of the command, by what they stand for."""
    commit: str
    last_month: str


def draw_questions(history: History, seed: int = 1) -> Questions:
    draw, index = random.Random(seed), history.index
    terms = sorted(index.vocabulary(Field.CHANGED))
    words = [
        term for term in terms if re.fullmatch(r"[A-Za-z]+_[a-z_]{4,}|[A-Z][a-z]+[A-Z][A-Za-z]{4,}", term)
    ]

    def commits(field: Field, term: str) -> int:
        return index.totals(Selection([[(field, term)]])).commits

    sampled = draw.sample(words, min(len(words), _WORDS_SAMPLED))
    rare = [word for word in sampled if 1 <= commits(Field.CHANGED, word) <= 5]
    short = [term for term in terms if re.fullmatch(r"[a-z]{4,6}", term)]
    common, second = sorted(short, key=lambda word: -commits(Field.CHANGED, word))[:2]
    declared = (
        term.partition("\t")[0] for term in index.vocabulary(Field.DECLARED) if term.endswith("\tclass")
    )
    folded = set(declared) - {ANY_CLASS}
    names = [word for word in words if word[0].isupper() and word.lower() in folded]
    classes = sorted(names, key=lambda name: -commits(Field.CHANGED, name))[:5] or rare[:1]
    pairs = draw.sample([term for term in terms if re.fullmatch(r"\w{3,}\.\w{3,}", term)], 200)
    pair = max(pairs, key=lambda term: commits(Field.CHANGED, term))
    record = next(history.search(Query(rare[0], "symbol", noise=True)).records())
    path, newest = record.path or "", next(index.candidates(Selection()))
    others = {
        "Qualified name": [pair if list(history.search(Query(pair, limit=1))) else pair.replace(".", "::")],
        "Wildcard at the end": [f"{rare[0][:5]}*"],
        "Wildcard at the start": [f"*{rare[0][-6:]}"],
        "Two common words as a phrase": [f"{second} {common}"],
        "Common word in a rare letter case": [common[:-1] + common[-1].upper()],
        "Regular expression": ["-e", rf"{rare[1][:6]}\w+\("],
        "Regular expression, no literal": ["-e", r"\d{3}x\d{3}"],
        "Page": [path.rpartition("/")[2]],
        "All files of a kind": [f"*{Path(path).suffix}"],
        "Hash": [record.commit[:10]],
        "Common symbol in one file": [common, "--path", path],
        "Common symbol in one kind of file": [common, "--path", "*.md"],
        "Common symbol, one author": [common, "--author", record.author or ""],
        "Common symbol, one month": [common, "--since", record.date[:7], "--until", record.date[:7]],
        "Common symbol, moved only": [common, "--verdict", "moved"],
        "Any character": ["-e", "."],
        "A miss, with suggestions": [rare[0][:3] + "q" + rare[0][3:]],
    }
    if noisy := sorted(word for word in index.vocabulary(Field.NOISE) if word.isalpha())[:_WORDS_SAMPLED]:
        others["Noise in the most commits"] = [max(noisy, key=lambda word: commits(Field.NOISE, word))]
    return Questions(rare[:5], rare[5:205], common, classes, others, record.commit, iso_day(newest.date)[:7])
