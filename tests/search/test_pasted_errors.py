"""A pasted error is read as the name in it. The wordings are those of real tools."""

import re
import subprocess
import sys
import time

import pytest

from indexer import limits
from indexer.errors import BadQuery
from search.query.pasted_errors import missing_in_error


def name_in_error(text):
    missing = missing_in_error(text)
    return missing and missing.name


PYTHON = [
    ("AttributeError: module 'tvm.te' has no attribute 'create_schedule'", "tvm.te.create_schedule"),
    ("E   AttributeError: type object 'Gear' has no attribute 'turn'", "Gear.turn"),
    ("AttributeError: 'Gear' object has no attribute 'trn'. Did you mean: 'turn'?", "Gear.trn"),
    ("partially initialized module 'a' has no attribute 'x' (most likely due to a circular import)", "a.x"),
    ("12:00 [ERROR] AttributeError: module \u2018a.b\u2019 has no\r\n  attribute \u2018x\u2019", "a.b.x"),
    ("ImportError: cannot import name 'x' from 'a.b' (/lib/a/b.py)", "a.b.x"),
    ("ImportError: cannot import name 'x' from partially initialized module 'a' (most likely", "a.x"),
    ("ModuleNotFoundError: No module named 'os.path.a'; 'os.path' is not a package", "os.path.a"),
    ("No module named 'old'\r\n\r\nDuring handling:\r\n  module 'a' has no attribute 'new'\r\n", "a.new"),
    ("NameError: name 'mesh' is not defined. Did you mean: 'mash'?", "mesh"),
    ("TypeError: Gear.turn() got an unexpected keyword argument 'steps'", "Gear.turn"),
    ("TypeError: mesh() missing 1 required positional argument: 'b'", "mesh"),
    ("TypeError: mesh() takes 1 positional argument but 2 were given", "mesh"),
]
JAVA = [
    ("M.java:3: error: cannot find symbol\n  symbol:   method turn(int)\n  location: class Gear", "turn"),
    ("java.lang.NoSuchMethodError: org.x.Foo.bar(Ljava/lang/String;)V", "org.x.Foo.bar"),
    ("java.lang.NoSuchMethodError: 'java.util.List p.L.m(int[], java.lang.String)'", "p.L.m"),
    ("java.lang.NoSuchMethodError: 'int[] p.L$.m()'", "p.L.m"),
    ("java.lang.NoSuchMethodError: 'void p.L.<init>(int)'", "p.L"),
    ("java.lang.NoSuchFieldError: f\n\tat M.main(M.java:1)", "f"),
    ("java.lang.NoSuchFieldError: Class p.L does not have member field 'int f'", "p.L.f"),
    ("java.lang.NoClassDefFoundError: p/L$N\n\tat M.main(M.java:1)", "p.L.N"),
    ("java.lang.NoClassDefFoundError: Lp/L$1;", "p.L"),
    ("java.lang.NoClassDefFoundError: Could not initialize class p.L$S", "p.L.S"),
    ("NoClassDefFoundError: p/A\nCaused by: java.lang.ClassNotFoundException: p.B\n\t... 2 more", "p.B"),
]
CPP = [
    ("a.cc:3:5: error: use of undeclared identifier 'mesh'", "mesh"),
    ("a.cc:3:5: error: \u2018mesh\u2019 was not declared in this scope", "mesh"),
    ("a.c:3:5: error: implicit declaration of function \u2018mesh\u2019", "mesh"),
    ("error: no member named 'Foo' in namespace 'tvm::tir'", "tvm::tir::Foo"),
    ("error: no member named 'x' in 'a::B<int>'; did you mean 'y'?", "a::B::x"),
    ("error: \u2018const struct a::V<std::vector<int> >\u2019 has no member named \u2018g\u2019", "a::V::g"),
    ("error: 'using T = struct a::B' {aka 'struct a::B'} has no member named 'g'", "a::B::g"),
    ("error: 'Foo' is not a member of 'a::b'", "a::b::Foo"),
    ("error: 'T' in namespace 'a::b' does not name a type", "a::b::T"),
    ("a.cc:(.text+0x6b): undefined reference to `a::b::s[abi:cxx11](int)'", "a::b::s"),
    ("undefined reference to `void a::V<void (int)>::f<int>(std::vector<int>) const'", "a::V::f"),
    ("undefined reference to `a::V<int>::~V()'", "a::V"),
    ("undefined reference to `a::V<int>::operator<(int)'", "a::V"),
    ("undefined reference to `vtable for a::K'", "a::K"),
    ("undefined reference to `pow@GLIBC_2.29'", "pow"),
]


JAVASCRIPT = [
    ("SyntaxError: The requested module './g.mjs' does not provide an export named 'mesh'", "mesh"),
    ("error TS2305: Module '\"./g\"' has no exported member 'mesh'.", "mesh"),
]


@pytest.mark.parametrize(("text", "name"), PYTHON + JAVA + CPP + JAVASCRIPT)
def test_an_error_gives_its_name(text, name):
    assert name_in_error(text) == name


@pytest.mark.parametrize(
    "text", ["", "NoSuchMethodError", "has no attribute", "KeyError: 'x'", "undefined reference to `<'"]
)
def test_other_text_gives_none(text):
    assert name_in_error(text) is None


def test_a_real_traceback_is_read():
    code = "try:\n import json.gone\nexcept ImportError:\n from json import lost"
    traceback = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert name_in_error(traceback) == "json.lost"


def test_a_plain_name_compiles_no_pattern(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(re, "_compile", None)
        name = name_in_error("tvm.te.create_schedule")
    assert name is None


@pytest.mark.parametrize("filler", ["'", "'a", "a", " ", "<", "NoSuchMethodError: a", "module 'a' "])
def test_the_longest_text_is_read_quickly(filler):
    ending = " attribute named a member\nNo module named 'a'"
    text = filler * ((limits.PASTED_ERROR_CHARACTERS - len(ending)) // len(filler)) + ending
    start = time.process_time()
    assert name_in_error(text) == "a"
    assert time.process_time() - start < 1


def test_a_longer_one_is_refused():
    with pytest.raises(BadQuery, match="100,000 characters"):
        name_in_error(" " * limits.PASTED_ERROR_CHARACTERS + "No module named 'a'")
