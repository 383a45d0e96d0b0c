"""Docs built twice by the real tools, with one known edit between: it is found, and nothing else is."""

import os
import shutil
import subprocess
import sys

import pytest

from bench.gitbox import history_as_mails
from tests.support.command import pick
from tests.support.repository import Repository

HEADER = """/** @file */
{above}namespace parts {{
/** A base. */
class Part {{ public: /** Weighs. */ int weigh() const; }};
/** A gear. */
class Gear : public Part {{
 public:
  /** Turns. */
  void turn(int by = {default});
  {extra}
  /** Teeth. */
  int teeth;
  /** Wobbles. */
  void wobble();
}};
/** Zips. */
inline int zip(Gear gear) {{ return gear.teeth; }}
}}
"""
MODULE = '''{above}class Gear:
    """A gear."""

    def turn(self, by={default}):
        """Turns."""
{extra}
    def wobble(self, key=object()):
        """Wobbles."""
'''
JAVA = """package org.parts;
{above}/** A gear. */
public class Gear {{
  /** Turns. */
  public void turn({kind} by) {{}}
  {extra}
  /** Wobbles. */
  public void wobble() {{}}
}}
"""


def run(*command, **options):
    subprocess.run(command, check=True, capture_output=True, **options)


def doxygen(source, site, default=1, extra=False, above=""):
    member = "/** Oils. */ void oil();" if extra else ""
    (source / "gear.h").write_text(HEADER.format(default=default, extra=member, above=above))
    settings = "QUIET=YES\nGENERATE_LATEX=NO\nSOURCE_BROWSER=YES\nEXTRACT_ALL=YES\nHTML_TIMESTAMP=YES\n"
    graphs = (
        f"HAVE_DOT={'YES' if shutil.which('dot') else 'NO'}\nDOT_IMAGE_FORMAT=svg\nGENERATE_TREEVIEW=YES\n"
    )
    run("doxygen", "-", input=f"{settings}{graphs}HTML_OUTPUT={site}\n".encode(), cwd=source)


def sphinx(source, site, default=1, extra=False, above=""):
    member = '\n    def oil(self):\n        """Oils."""\n' if extra else ""
    (source / "parts.py").write_text(MODULE.format(default=default, extra=member, above=above))
    extensions = ["sphinx.ext.autodoc", "sphinx.ext.viewcode"]
    (source / "conf.py").write_text(
        f"{extensions=}\nhtml_last_updated_fmt='%H:%M:%S'\nviewcode_line_numbers=True\n"
    )
    (source / "index.rst").write_text("Parts\n=====\n\n.. automodule:: parts\n   :members:\n")
    environment = {**os.environ, "PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": "1"}
    run(sys.executable, "-m", "sphinx", "-E", "-d", source / "_trees", source, site, env=environment)


def javadoc(source, site, default=1, extra=False, above=""):
    member = "/** Oils. */ public void oil() {}" if extra else ""
    (source / "Gear.java").write_text(
        JAVA.format(kind=("int", "long")[default - 1], extra=member, above=above)
    )
    run("javadoc", "-quiet", "-linksource", "-d", site, source / "Gear.java")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.mark.parametrize(
    ("build", "scope"),
    [
        pytest.param(doxygen, "parts::Gear::", marks=needs("doxygen")),
        pytest.param(sphinx, "parts.Gear."),
        pytest.param(javadoc, "org.parts.Gear.", marks=needs("javadoc")),
    ],
)
def test_only_the_edit_is_found(dsearch, tmp_path, build, scope):
    repository = Repository(tmp_path / "site")
    (source := tmp_path / "source").mkdir()
    hashes = []
    shifted = {"above": "\n" * 7}
    for edit in ({"extra": True}, {"extra": True, **shifted}, {"extra": True, "default": 2}, {"default": 2}):
        shutil.rmtree(repository.folder / "docs", ignore_errors=True)
        build(source, repository.folder / "docs", **edit)
        hashes.append(repository.commit())
    dsearch.load(*list(history_as_mails(repository.folder, "HEAD", "site", limits=False))[1:])

    assert "Real changes: none.\nNoise: " in dsearch("show", hashes[1]).stdout
    symbols = [record for record in dsearch.records("changes", "--first") if record["kind"] == "symbol"]
    assert pick(symbols, "commit", "name", "verdict") == [
        (hashes[2], f"{scope}turn", "changed"),
        (hashes[3], f"{scope}oil", "removed"),
    ]
    for record in dsearch.records(hashes[2]):
        assert "turn" in f"{record['before']} {record['after']}" or "by" in record["after"], record
    assert "oil was removed on " in dsearch("oil").stdout.partition("\n")[0]
    assert dsearch.below_summary("oil").split()[1:3] == ["removed", "oil"]
    assert "No change" in dsearch("Wobbles", exits=1).stdout


def mkdocs(source, site, pace, last_title):
    titles = {name: name.title() for name in ("index", "oil", "teeth", "axles", "wheels", "belts")}
    for name in titles:
        text = f"Turn {pace if name == 'oil' else 'freely'} when cold."
        (source / "docs" / f"{name}.md").write_text(f"# About {name}\n\n{text}\n")
    menu = "".join(f"  - {title}: {name}.md\n" for name, title in (titles | {"belts": last_title}).items())
    (source / "mkdocs.yml").write_text(f"site_name: Gears\nsite_url: https://example.org/\nnav:\n{menu}")
    run(sys.executable, "-m", "mkdocs", "build", "--site-dir", site, cwd=source)


def test_an_edit_and_a_menu_change_in_a_site_of_no_known_generator(dsearch, tmp_path):
    repository = Repository(tmp_path / "site")
    (tmp_path / "source" / "docs").mkdir(parents=True)
    for pace, last_title in (("slowly", "Belts"), ("quickly", "Chains")):
        mkdocs(tmp_path / "source", repository.folder / "output", pace, last_title)
        deploy = repository.commit("Deployed 1a2b3c4 with MkDocs")
    dsearch.load(list(history_as_mails(repository.folder, "HEAD", "site"))[1])

    real = [row for row in dsearch.export() if row["verdict"] not in ("noise", "sitewide")]
    assert pick(real, "path", "verdict", "before", "after") == [
        ("output/oil/index.html", "changed", "Turn slowly when cold.", "Turn quickly when cold.")
    ]
    assert "sitewide on 7 pages\n    - Belts\n    + Chains\n" in dsearch("show", deploy).stdout
