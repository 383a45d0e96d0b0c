"""The history as people read it: folded uses, quoted lines, titles and hints."""

import pytest

from search import Event, Query
from search.present.folding import Fold, fold_history
from search.present.wording import short_title
from tests.support.library import history_of, judge_edit
from tests.support.mails import commit_mail, file_diff

DECLARATION = commit_mail(file_diff("gear.py", None, "def turn(x):\n    pass\n"), date="2024-01-01T00:00Z")
LICENCE = ["Licensed to the Apache Software Foundation (ASF) under one", "", "or more agreements."]


def uses(count):
    return [
        commit_mail(file_diff(f"use{at}.py", "a\n", "a\nturn(1)\n"), date="2025-01-01T00:00:00Z", title=at)
        for at in range(count)
    ]


def folded(mails, text="turn", **fields):
    with history_of(*mails) as history:
        answer = history.search(Query(text, limit=20, **fields))
        return [type(entry) for entry in fold_history(answer)], answer.coverage


def test_uses_fold_and_do_not_crowd_out_the_declaration(dsearch):
    dsearch.load(DECLARATION, *uses(30))
    text = dsearch("turn").stdout
    assert "2025-01-01  30 uses added in 30 commits (--diff unfolds)\n" in text
    assert "+ def turn(x):" in text
    assert "31 changes in 31 commits" in text
    assert dsearch("turn", "--diff").stdout.count("1 use added") == 20
    assert len(dsearch.records("turn")) == 31


def test_a_lone_use_keeps_its_lines():
    assert folded([DECLARATION, *uses(1)])[0] == [Event, Event]


def test_oldest_first_folds_too():
    assert folded([DECLARATION, *uses(3)], oldest_first=True)[0] == [Event, Fold]


@pytest.mark.parametrize(("text", "regex"), [("turn(", False), ("tur*", False), ("turn", True)])
def test_literal_text_and_patterns_are_not_folded(text, regex):
    assert folded([DECLARATION, *uses(3)], text, regex=regex)[0] == [Event] * 4


@pytest.mark.parametrize("mails", [uses(30), [DECLARATION, *uses(130)]], ids=["none", "too far back"])
def test_without_a_declaration_in_view_the_uses_are_shown_up_to_the_limit(mails):
    entries, coverage = folded(mails)
    assert (entries, coverage.changes, coverage.more) == ([Event] * 20, 20, True)


def commented(sign):
    return "".join(f"{sign} {line}".rstrip() + "\n" for line in LICENCE)


@pytest.mark.parametrize(
    ("path", "text", "quoted"),
    [
        ("a.py", f'#!/bin/python\n{commented("#")}\n# pylint: disable=x\n"""Gears."""\n', '"""Gears."""'),
        ("a.py", f'{commented("#")}"""\nGears.\n"""\n', "Gears."),
        ("a.py", f"{commented('#')}import os\n\ndef turn():\n", "def turn():"),
        ("a.py", f"{commented('#')}import os\n", "import os"),
        ("a.h", f"/*\n{commented(' *')} */\n/*!\n * \\file a.h\n * \\brief Gears\n */\n", "* \\brief Gears"),
        ("a.h", f"{commented('//')}#ifndef A_H\n#define A_H\n#include <b>\nclass A {{\n", "class A {"),
        ("A.java", f"/*\n{commented(' *')} */\npackage a;\nimport b.C;\nclass A {{\n", "class A {"),
        ("a.md", "<!--- Licensed to the ASF -->\n<!--- or more. -->\n\n# Gears\n", "# Gears"),
        ("a.rst", f"..  {commented('   ').lstrip()}\nGears\n=====\n", "Gears"),
        ("a.xml", f'<?xml version="1.0"?><!--\n{commented(" ")}-->\n<a>Gears</a>\n', "<a>Gears</a>"),
        ("LICENSE", "Copyright 2025 Ada\nMore\n", "Copyright 2025 Ada"),
        ("__init__.py", commented("#"), f"# {LICENCE[0]}"),
    ],
)
def test_a_new_or_deleted_file_is_quoted_past_its_boilerplate(path, text, quoted):
    assert judge_edit(path, text, None).before == quoted
    assert judge_edit(path, None, text).after == quoted


def test_an_edit_to_a_licence_is_still_quoted():
    record = judge_edit("a.py", "# Copyright 2024\nx = 1\n", "# Copyright 2025\nx = 2\n")
    assert record.after == "# Copyright 2025"


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Short (#12)", "Short (#12)"),
        ("Revert a long title (#12) for now (#345)", "Revert a lon… (#345)"),
        ("Merge #12 from a long branch", "Merge #12 from a lo…"),
    ],
)
def test_a_shortened_title_keeps_its_pull_request(title, shown):
    assert short_title(title, 20) == shown


def test_hints_come_only_after_a_miss_and_are_never_a_file_extension(dsearch):
    dsearch.load(commit_mail(file_diff("a.py", None, "gear.turn(html)\n")))
    assert "try" not in dsearch("gear.turn").stdout.lower()
    assert "dsearch html" not in dsearch("absent.html", exits=1).stdout
