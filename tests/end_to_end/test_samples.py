"""Five real deploys of the TVM site, where the shared material is at hand."""

from collections import Counter

import pytest

from tests.support.command import Command, pick
from tests.support.library import SHARED

SAMPLES = SHARED / "mail" / "tvm-site"
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample mails are not in ../shared")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    command = Command(tmp_path_factory.mktemp("samples") / "home")
    assert "5 new, 0 duplicate, 0 not understood" in command("import", SAMPLES).stderr
    return command


@pytest.mark.parametrize(("query", "files"), [("prefetch_scope", 7), ("tvm::tir::attr::prefetch_scope", 3)])
def test_prefetch_scope_was_removed_in_one_event(samples, query, files):
    text = samples(query).stdout
    assert text.startswith("tvm::tir::attr::prefetch_scope was removed on 2025-08-13.\n")
    assert f"\n\n2025-08-13  removed  {query} " in text
    assert "tvm-site 73ca8f6233, built from apache/tvm@60f5568415\n" in text
    assert f"namespacetvm_1_1tir_1_1attr.html and {files - 1} more files" in text
    assert "\n1 change in 5 commits, 2025-08-01 to 2026-09-24." in text
    assert "2 mails were cut short" not in text  # at most one of them names these files
    assert pick(samples.records(query), "verdict") == [("removed",)] * files


def test_export_has_every_file_and_adds_up_to_the_diffstats(samples):
    rows = samples.export()
    assert sorted(Counter(row["commit"] for row in rows).values()) == [122, 137, 141, 170, 443]
    for commit, totals in {"73ca8f6": [1358, 1430], "f88fb37": [1482, 1501], "ec6ab7a": [1914, 1908]}.items():
        own = [row for row in rows if row["commit"].startswith(commit)]
        assert [sum(int(row[side]) for row in own) for side in ("plus", "minus")] == totals
    assert "0 new, 5 duplicate" in samples("import", SAMPLES).stderr
    assert samples.export() == rows


def test_a_changed_type_is_one_event(samples):
    text = samples("sharding_dim").stdout
    assert "\n\n2026-05-29  changed  sharding_dim" in text
    assert "- Integer tvm::relax::distributed::ShardingNode::sharding_dim\n  + int64_t tvm::" in text
    assert "\n1 change in" in text


def test_a_renumbered_search_table_is_no_change(samples):
    assert "only matches are hidden as noise" in samples("AccessPath", exits=1).stdout
    assert pick(samples.records("AccessPath", "--all"), "verdict") == [("noise",)]


def test_a_moved_module_names_its_replacement(samples):
    assert samples.below_summary("tvm.script.ir_builder.relax").split()[:3] == [
        "2026-09-24",
        "removed",
        "tvm.script.ir_builder.relax",
    ]
    assert "replaced by tvm.relax.script.ir_builder\n" in samples("tvm.script.ir_builder.relax").stdout


def test_a_removed_class_names_what_its_users_took(samples):
    text = samples("Integer").stdout
    assert "uses replaced by int64_t" in text
    assert "\n1 change in" in text


def test_pages_by_url_and_by_tail(samples):
    url = "https://tvm.apache.org/docs/reference/api/doxygen/classtvm_1_1Bool.html"
    assert pick(samples.records(url), "date", "verdict") == [("2026-05-29T15:04:33Z", "removed")]
    assert pick(samples.records("namespacetvm.html"), "verdict", "complete") == [("changed", False)]
    assert "shortened" in samples("structtvm_1_1ffi_1_1TypeTraits_3_01Bool_01_4.html").stdout


def test_hashes_of_blobs_and_of_built_revisions(samples):
    assert pick(samples.records("2f0bd09d42"), "path") == [
        ("docs/reference/api/doxygen/namespacetvm_1_1tir_1_1attr.html",)
    ]
    assert {record["commit"][:10] for record in samples.records("60f5568415")} == {"73ca8f6233"}


def test_show_leads_with_the_real_edits(samples):
    text = samples("show", "ec6ab7a0495").stdout
    assert "topi_2transform_8h_source.html  21 of 2,728 changed lines real" in text.split("\n")[4]
    assert text.count("CanonicalizeIndex") == 3
    assert "Real changes: 1 file." in text
    assert "Noise: 118 files" in text


def test_changes_of_a_day_and_of_a_year(samples):
    day = samples("changes", "--since", "2025-08-13", "--until", "2025-08-13").stdout
    assert day.startswith("Symbols removed (1)\n  2025-08-13  tvm::tir::attr::prefetch_scope\n")
    assert day.count("\n") <= 30
    year = samples.records("changes", "--since", "2026", "--verdict", "removed")
    removed = {record["name"] for record in year if record["name"].startswith("tvm::")}
    assert {name for name in removed if name.count("::") == 1} == {"tvm::Bool", "tvm::Integer"}
    assert all(name.startswith(("tvm::Bool", "tvm::Integer")) for name in removed)
