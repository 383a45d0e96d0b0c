"""Python packages often define a name in a private module, and offer it from their own file."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from indexer.code.declarations import Kind
from indexer.code.interfaces import PYTHON
from indexer.code.languages import language_of, module_of
from search.notes.surface import MODULE, Offer
from search.summary.bindings import absolute_target
from search.summary.names import Parts

_STAR_IMPORT = re.compile(r"from ([\w.]+) import \*")


def is_private_module(path: str) -> bool:
    return language_of(path).interface is PYTHON and any(part.startswith("_") for part in module_of(path))


def package_files(path: str) -> Iterator[str]:
    """Those of the packages above a module, which may offer its names."""
    for folder in PurePosixPath(path).parents[: len(module_of(path))]:
        yield str(folder / "__init__.py")


def with_exported_names(offers: Sequence[Offer]) -> list[Offer]:
    """Renames those of private modules, which were read as if public. Their imports are dropped."""
    imports = {
        _target(offer): offer
        for offer in reversed(offers)
        if offer.kind == Kind.IMPORT and _is_offered(offer)
    }
    stars = {
        absolute_target(offer.path, star[1]): offer.parts
        for offer in offers
        if offer.kind == MODULE and _is_offered(offer) and offer.path.endswith("__init__.py")
        for star in map(_STAR_IMPORT.match, filter(None, offer.text))
        if star
    }
    replaced = set()
    for offer in [offer for offer in offers if is_private_module(offer.path)]:
        module, parent = module_of(offer.path), offer.parent
        name: Parts | None = None
        if offer.kind == Kind.IMPORT or not parent:
            pass
        elif parent.local:
            name = (*parent.parts, offer.local[-1]) if parent.is_aliased and offer.is_public else None
        elif offer.parts in imports:
            name = imports[offer.parts].parts
            replaced.add(imports[offer.parts])
        elif module in stars and offer.is_public:
            name = (*stars[module], *offer.local)
        offer.parts, offer.is_public, offer.is_aliased = name or offer.parts, bool(name), bool(name)
    return [offer for offer in offers if offer not in replaced]


def _is_offered(offer: Offer) -> bool:
    return offer.is_public and not is_private_module(offer.path)


def _target(offer: Offer) -> Parts:
    return absolute_target(offer.path, offer.declarations[0].target)
