"""Follows the C++ namespaces that are open. Their content is seldom indented, so braces are counted."""


class Namespaces:
    def __init__(self) -> None:
        self._open: list[tuple[tuple[str, ...], int]] = []
        """The names of each, and the depth of braces outside it."""
        self._depth = 0
        self._opened_before_gap = 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for names, _ in self._open for name in names)

    def enter(self, names: tuple[str, ...]) -> None:
        self._open.append((names, self._depth))

    def skip_gap(self, heading_names: tuple[str, ...]) -> None:
        """`heading_names` is the namespace in the next hunk's header, if it has one."""
        known = [names for names, _ in self._open]
        if heading_names in known:
            known = known[: known.index(heading_names)]
        if heading_names:
            known.append(heading_names)
        self._open = [(names, depth) for depth, names in enumerate(known)]
        self._depth = self._opened_before_gap = len(known)

    def count_braces(self, code: str, written: str) -> None:
        self._depth += code.count("{") - code.count("}")
        if not self._open or "}" not in code:
            return
        if code.strip() == "}" and "namespace" in written:
            self._depth = self._open.pop()[1]
        # After a gap, a bare brace more likely closes a function whose start is out of sight.
        while (
            len(self._open) > self._opened_before_gap and self._depth <= self._open[-1][1] and ";" not in code
        ):
            self._open.pop()
        self._opened_before_gap = min(self._opened_before_gap, len(self._open))
        if self._open:
            self._depth = max(self._depth, self._open[-1][1] + 1)
