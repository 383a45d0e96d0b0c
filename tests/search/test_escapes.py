"""A word that follows a backslash escape is a word, and so is one that follows the bare backslash."""

import pytest

from search import Query
from tests.support.library import history_of
from tests.support.mails import commit_mail, file_diff

LINE = r'"a = 1\nspin_up()\r\n\tparts.Gear C:\temp $\theta$ \u003ccog \x00axle \quiet unwind"'
FOUND = ["spin_up", "spin_up()", "SPIN_UP", "spin_*", "s*_up", "parts.Gear", "parts.G*", r"1\Nspin_up"]
FOUND += ["temp", "theta", "cog", "axle", "quiet"]
NOT_FOUND = ["pin_up", "pin_*", "uiet", "wind"]


@pytest.mark.parametrize("path", ["a.ipynb", "api/a_8h_source.html"])
def test_words_start_after_escapes(new_index, path):
    with history_of(commit_mail(file_diff(path, LINE, "")), index=new_index()) as history:
        found = [
            text
            for text in FOUND + NOT_FOUND
            if list(history.search(Query(text, "symbol", case_sensitive=False)).records())
        ]
    assert found == FOUND
