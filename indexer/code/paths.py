"""What a path tells: whether the file is a test, and the prefix that it gives to the names in the file.

Each `module_by_` function takes the path's parts, without the file's ending.
"""

import re
from functools import lru_cache

_TEST = (
    # Not `testing`, which is often a package that users import.
    r"(?:^|/)(?:tests?|unit_?tests?|__tests__|testdata|testsuite|gtest|androidTest|[\w-]+[-_]tests)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|Test[A-Z][^/]*)$"
    r"|(?:[-_.](?:unit)?test|_tests|\.spec)\.\w+$"
    r"|[a-z0-9](?:Tests?|TestCase|IT|Suite)\.(?:java|scala|kt|cs|groovy|swift)$"
)
_PYTHON_ROOTS = ("python", "src", "lib", "Lib")
_JVM_ROOTS = ("java", "scala", "kotlin")
_DOMAINS = ("org", "com", "net", "io", "edu")


@lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return re.search(_TEST, path) is not None


def module_by_file(parts: list[str]) -> list[str]:
    """Python. A root deeper than the second folder is more likely a package of that name."""
    start = 0
    for at, folder in enumerate(parts[:-1]):
        is_root = folder == "src" or (folder in _PYTHON_ROOTS and at <= (folder == "python"))
        if is_root or not folder.isidentifier():
            start = at + 1
    return [part for part in parts[start:] if part != "__init__"]


def module_by_package(parts: list[str]) -> list[str]:
    """Java, Scala and Kotlin: the folders below `src/main/java` or its like."""
    folders = parts[:-1]
    if "src" in folders:
        folders = folders[folders.index("src") + 1 :]
    for at, folder in enumerate(folders):
        if folder in _DOMAINS:
            return folders[at:]
        is_root = folder.rstrip("-.0123456789") in _JVM_ROOTS
        if is_root and folders[at + 1 : at + 2] != ["main"]:
            return folders[at + 1 :]
    return folders


def module_by_folders(parts: list[str]) -> list[str]:
    """Go."""
    return parts[:-1]


def module_by_crate(parts: list[str]) -> list[str]:
    """Rust: the crate's folder, then the modules below `src`."""
    if "src" not in parts[:-1]:
        return parts[-1:]
    at = parts.index("src")
    crate = [folder.replace("-", "_") for folder in parts[:at][-1:]]
    modules = parts[at + 1 :]
    return crate + (modules[:-1] if modules[-1] in ("mod", "lib", "main") else modules)
