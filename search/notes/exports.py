"""Python packages often define a name in a private module, and offer it from their own file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath

from indexer.code.declarations import Kind
from indexer.code.languages import language_of, module_of
from search.notes.surface import MODULE, Offer
from search.summary.bindings import absolute_target
from search.summary.names import Parts

_MOST_HOPS = 4
_STAR_IMPORT = re.compile(r"\nfrom ([\w.]+) import \*")


@lru_cache(maxsize=1)  # names come file by file
def is_private_module(path: str) -> bool:
    return language_of(path).is_python and any(part.startswith("_") for part in module_of(path))


def package_files(path: str) -> Iterator[str]:
    """Those of the packages above a module, which may offer its names."""
    for folder in PurePosixPath(path).parents[: len(module_of(path))]:
        yield str(folder / "__init__.py")


def with_exported_names(offers: Sequence[Offer]) -> list[Offer]:
    """Renames those of private modules, which were read as if public. Their imports are dropped."""
    imports = {offer.parts: offer for offer in offers if offer.kind == Kind.IMPORT}
    offered = {
        final_target(offer, imports): offer
        for offer in reversed(imports.values())
        if offer.is_public and not is_private_module(offer.path)
    }
    stars = _starred_modules([offer for offer in offers if offer.kind == MODULE and offer.is_public])
    for offer in imports.values():
        if offer.parts[:-1] in stars and not offer.parts[-1].startswith("_"):
            offered.setdefault(
                final_target(offer, imports),
                replace(offer, parts=(*stars[offer.parts[:-1]], offer.parts[-1])),
            )
    replaced = set()
    for offer in [offer for offer in offers if is_private_module(offer.path)]:
        name = _exported_name(offer, offered, stars)
        if name and offer.parts in offered:
            replaced.add(offered[offer.parts])
        offer.parts, offer.is_public, offer.is_aliased = name or offer.parts, bool(name), bool(name)
    return [offer for offer in offers if offer not in replaced]


def final_target(offer: Offer, imports: Mapping[Parts, Offer]) -> Parts:
    """An import can bind another import."""
    target = offer.target
    for _ in range(_MOST_HOPS):
        target = imports[target].target if target in imports else target
    return target


def _exported_name(
    offer: Offer, offered: Mapping[Parts, Offer], stars: Mapping[Parts, Parts]
) -> Parts | None:
    parent, module = offer.parent, module_of(offer.path)
    if offer.kind == Kind.IMPORT or not parent:
        return None
    if parent.local:
        return (*parent.parts, offer.local[-1]) if parent.is_aliased and offer.is_public else None
    if offer.parts in offered:
        return offered[offer.parts].parts
    return (*stars[module], *offer.local) if module in stars and offer.is_public else None


def _starred_modules(modules: Sequence[Offer]) -> dict[Parts, Parts]:
    """Each module whose names reach a public one by `import *`, with that one's name."""
    stars: dict[Parts, Parts] = {}
    for module in sorted(modules, key=lambda module: (is_private_module(module.path), len(module.parts))):
        public_name = stars.get(module.parts) if is_private_module(module.path) else module.parts
        if public_name:
            for target in _STAR_IMPORT.findall("\n".join(["", *filter(None, module.text)])):
                stars.setdefault(absolute_target(module.path, target), public_name)
    return stars
