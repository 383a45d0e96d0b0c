"""Makes the evidence fit together: one spelling for each hash, and the pushes in the order they were made."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from indexer.model import Parents, Push


def longest_spellings(evidence: Iterable[Push | Parents]) -> dict[str, str]:
    """For each hash, the longest that starts with it. One that could be two commits stays as it is."""
    hashes: set[str] = set()
    for told in evidence:
        if isinstance(told, Parents):
            hashes.update(told.parents, [told.hash])
        else:
            hashes.update(told.added, told.dropped, (told.old, told.new))
    spellings = {"": ""}
    for _, group in groupby(sorted(hashes - {""}), key=lambda digits: digits[:4]):
        alike = list(group)
        for place, digits in enumerate(alike):
            end = place + 1
            while end < len(alike) and alike[end].startswith(digits):
                end += 1
            longest = alike[end - 1]
            is_clear = end == place + 1 or all(map(longest.startswith, alike[place:end]))
            spellings[digits] = longest if is_clear else digits
    return spellings


def respelled(push: Push, spellings: dict[str, str]) -> Push:
    def spell(hashes: tuple[str, ...]) -> tuple[str, ...]:
        return hashes and tuple([spellings[digits] for digits in hashes])

    return push._replace(
        old=spellings[push.old],
        new=spellings[push.new],
        added=spell(push.added),
        dropped=spell(push.dropped),
    )


def in_order(pushes: Sequence[Push]) -> Iterator[Push]:
    """Without the implied pushes that are parts of another."""
    told = {(push.ref, digits) for push in pushes if not push.is_implied for digits in push.added}
    whole = {push for push in pushes if not push.is_implied or (push.ref, push.new) not in told}
    # A tag follows the commits of its second.
    ordered = sorted(whole, key=lambda push: (push.date, not push.added, push.position, push.authored, push))
    for _, group in groupby(ordered, key=lambda push: push.date):
        yield from _in_chain_order(list(group))


def _in_chain_order(pushes: list[Push]) -> Iterator[Push]:
    """Within one second, a push follows the one that brought the commit from which it starts."""
    bringing = {digits: push for push in reversed(pushes) for digits in push.added}
    done: set[Push] = set()
    for last in pushes:
        chain = []
        push: Push | None = last
        while push and push not in done:
            done.add(push)
            chain.append(push)
            push = bringing.get(push.old or push.new)
        yield from reversed(chain)
