"""An older index is rebuilt only if VERSION was raised, so any change to what is indexed must raise it."""

import json
import pkgutil
import re
from hashlib import sha256
from importlib import import_module
from pathlib import Path

from indexer.copies import merge_all
from indexer.errors import MailNotUnderstood
from indexer.index import document
from indexer.index.interface import VERSION
from indexer.index.packed_commit import pack_commit, passes
from indexer.mail.dialects import parse_commits
from indexer.mail.message import parse_mail
from indexer.sites.rendering import render_pages
from tests.indexer.test_noise import NOISE, REAL
from tests.support import fuzz_targets
from tests.support.mails import commit_mail, file_diff

FINGERPRINTS = Path(__file__).parents[1] / "data/index-fingerprints.json"
PARSING = ("indexer.mail", "indexer.diff", "indexer.sites", "indexer.code")
MAILS = [
    *fuzz_targets.TARGETS[fuzz_targets.mail],
    *(commit_mail(file_diff(path, old, new)) for path, old, new in NOISE + REAL),
]


def parts_of(packed):
    """Unpacked, since another release of the compressor may write other bytes."""
    parts = []
    passes(packed, parts.append)
    return parts


def indexed(raw):
    try:
        commits = merge_all(parse_commits(parse_mail(raw)))
    except MailNotUnderstood as error:
        return str(error)
    return [
        (
            parts_of(pack_commit(commit)),
            tuple(document.find_facts(commit)),
            {
                str(field): sorted(terms)
                for field, terms in document.find_all_terms(commit, document.find_facts(commit)).items()
            },
        )
        for commit in map(render_pages, commits)
    ]


def constants_in(value):
    """The patterns and texts of a table, which count even when no mail above needs them."""
    if isinstance(value, re.Pattern):
        yield repr(value.pattern)
    elif isinstance(value, str | bytes | int):
        yield repr(value)
    elif isinstance(value, dict):
        yield from constants_in(list(value.items()))
    elif isinstance(value, tuple | list | set | frozenset):
        for item in value:
            yield from constants_in(item)


def fingerprint():
    names = ["indexer.index.words", *PARSING]
    for package in map(import_module, PARSING):
        names += [found.name for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    tables = [value for name in names for key, value in vars(import_module(name)).items() if key.isupper()]
    described = ascii([names, sorted(set(constants_in(tables))), [indexed(raw) for raw in MAILS]])
    return sha256(described.encode()).hexdigest()[:16]


def test_the_version_is_raised_when_what_is_indexed_changes():
    recorded = json.loads(FINGERPRINTS.read_text())
    assert recorded.get(str(VERSION)) == fingerprint(), (
        f"What is indexed changed. Give VERSION in indexer/index/interface.py a number that {FINGERPRINTS} "
        f"does not have yet, and add that number there with the value {fingerprint()}"
    )


def test_the_fingerprint_notices_a_new_rule_and_other_terms(monkeypatch):
    before = fingerprint()
    with monkeypatch.context() as patch:
        patch.setattr("indexer.sites.recognise._TEMPLATE_SIGNS", ("in no mail",))
        assert fingerprint() != before
    with monkeypatch.context() as patch:
        patch.setattr(document, "find_terms", lambda text: set(text.encode().split()))
        assert fingerprint() != before
    assert fingerprint() == before
