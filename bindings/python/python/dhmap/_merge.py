"""The three-way merge."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native
from ._arguments import Layout, Side, Style, to_options
from ._document import Document
from ._results import Address, Diagnostic, load_list, of


@dataclass(frozen=True)
class MergeConflict:
    """What the two sides of a merge, or an editor and its file, disagree on.

    `missing` names the versions that have no value there, which tells that from a `null`.
    """

    kind: str
    address: Address = field(metadata=of(Address))
    record: str | None
    id: str | None
    part: str | None
    pointer: str
    message: str
    cause: Diagnostic = field(metadata=of(Diagnostic))
    base: Any
    ours: Any
    theirs: Any
    missing: list[Literal["base", "ours", "theirs"]]
    settled: Side | None


class Merge:
    """The outcome of `merge`, whose conflicts can be settled one by one."""

    def __init__(self, merge: _native.Merge) -> None:
        self._merge = merge

    @property
    def text(self) -> str:
        """The merged text, with git's markers around each conflict that is not settled."""
        return self._merge.text()

    @property
    def is_clean(self) -> bool:
        """Whether no conflict is left to settle."""
        return self._merge.is_clean()

    @property
    def conflicts(self) -> list[MergeConflict]:
        """Every conflict. Those that are settled stay, so that indexes hold."""
        return load_list(MergeConflict, self._merge.conflicts())

    @property
    def warnings(self) -> list[Diagnostic]:
        """What deserves a look, such as a version that could only be merged by lines."""
        return load_list(Diagnostic, self._merge.warnings())

    def settle(self, index: int, side: Side) -> None:
        """Settle one of `conflicts` for a side."""
        self._merge.settle(index, side)

    def settle_all(self, side: Side) -> None:
        """Settle every conflict for a side."""
        self._merge.settle_all(side)


def merge(
    base: str | Document,
    ours: str | Document,
    theirs: str | Document,
    *,
    style: Style | None = None,
    layout: Layout | None = None,
) -> Merge:
    """Merge by meaning what two sides have made of one map, or of any JSONC."""
    versions = [it.text if isinstance(it, Document) else it for it in (base, ours, theirs)]
    return Merge(_native.Merge(versions, to_options(style, layout)))
