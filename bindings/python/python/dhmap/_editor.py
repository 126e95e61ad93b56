"""A map that stays open in a level editor."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native
from ._arguments import (
    Layout,
    Operations,
    Side,
    StrPath,
    Style,
    to_filter,
    to_options,
    to_owner,
    to_text,
)
from ._document import Map
from ._merge import MergeConflict
from ._results import Address, Collider, Diagnostic, OwnerDiff, TextEdit, load, load_list, of


@dataclass(frozen=True)
class Saved:
    """What a save did to the text. It is false if no byte changed.

    `was_refreshed` says that the file had changed, and was read again first.
    """

    text_edits: list[TextEdit] = field(metadata=of(TextEdit))
    dropped_comments: list[str]
    was_refreshed: bool

    def __bool__(self) -> bool:
        return bool(self.text_edits)


class Editor:
    """Holds edits against a baseline, with marks, undo, and a file that others change meanwhile.

    It is made from a text, or from a copy of a `Map`, whose style, layout and compiled map count.
    """

    def __init__(self, map: Map | str) -> None:
        self._editor = _native.Editor((map if isinstance(map, Map) else Map(map))._source)

    @classmethod
    def open(
        cls,
        path: StrPath,
        *,
        style: Style | None = None,
        layout: Layout | None = None,
        settings: bool = True,
    ) -> Editor:
        """Edit a file, which `save` then writes. The options are those of `Map.open`."""
        editor = cls.__new__(cls)
        editor._editor = _native.Editor.open(path, to_options(style, layout, settings))
        return editor

    @property
    def path(self) -> Path | None:
        """The file that it saves to."""
        return self._editor.path()

    @property
    def text(self) -> str:
        """The text as it is now, which is what a save would write."""
        return self._editor.text()

    def baseline(self) -> Map:
        """Return a copy of the map as it was last read or saved."""
        return Map._of(self._editor.baseline())

    def set_compiled(self, compiled: Map) -> None:
        """Replace the compiled map. It counts for the edits that follow."""
        self._editor.set_compiled(compiled._source)

    def record(self, id_or_name: str) -> dict[str, Any]:
        """Return a plain copy of a record as it is now."""
        return self._editor.record(id_or_name)

    def records(self, **where: object) -> list[dict[str, Any]]:
        """As `Map.records`, but return plain copies."""
        return self._editor.records(to_filter(where))

    def collider(self, owner: str | Address, part: str | None = None) -> Collider:
        """Return the collider that an owner states now."""
        collider: Collider = json.loads(self._editor.collider(to_owner(owner, part), False))
        return collider

    def effective_collider(self, owner: str | Address, part: str | None = None) -> Collider:
        """Return what an owner collides with now."""
        collider: Collider = json.loads(self._editor.collider(to_owner(owner, part), True))
        return collider

    def mark(self, owner: str | Address, part: str | None = None) -> OwnerDiff | None:
        """Tell how an owner or a record differs from the baseline, if it does."""
        return load(OwnerDiff, self._editor.mark(to_owner(owner, part)))

    def marks(self) -> list[OwnerDiff]:
        """Return all that differs from the baseline."""
        return load_list(OwnerDiff, self._editor.marks())

    def apply(self, edits: Operations, *, force: bool = False) -> list[Diagnostic]:
        """Make edits, all or none, as one step of the history, and return their warnings."""
        return load_list(Diagnostic, self._editor.apply(to_text(edits), force))

    @contextmanager
    def group(self, name: str | None = None) -> Iterator[None]:
        """Make the edits of a `with` block one step. An exception cancels all open groups."""
        self.begin_group()
        if name is not None:
            self.name_step(name)
        try:
            yield
        except BaseException:
            self.cancel_group()
            raise
        self.end_group()

    def begin_group(self) -> None:
        """Make all edits until the matching `end_group` one step, as for a drag."""
        self._editor.begin_group()

    def end_group(self) -> None:
        """End a group. One that changed nothing leaves no step."""
        self._editor.end_group()

    def cancel_group(self) -> list[Address]:
        """End all groups and take back their edits for good. Return what that changed."""
        return load_list(Address, self._editor.cancel_group())

    def undo(self) -> list[Address] | None:
        """Take back the last step, saved or not. Return what it changed, or `None` for none.

        It raises `Error` if the step cannot be told apart from what a reload has brought.
        """
        return _addresses(self._editor.undo())

    def redo(self) -> list[Address] | None:
        """Make the last undone step again, and return as `undo` does."""
        return _addresses(self._editor.redo())

    @property
    def can_undo(self) -> bool:
        """Whether there is a step to undo."""
        return self.undo_name is not None

    @property
    def can_redo(self) -> bool:
        """Whether there is a step to redo."""
        return self.redo_name is not None

    @property
    def undo_name(self) -> str | None:
        """The name of the step to undo, such as `Move crate`."""
        return self._editor.undo_name()

    @property
    def redo_name(self) -> str | None:
        """The name of the step to redo."""
        return self._editor.redo_name()

    def name_step(self, name: str) -> None:
        """Name the open group, or else the last step."""
        self._editor.name_step(name)

    @property
    def is_deleted(self) -> bool:
        """Whether the last `refresh` found the file gone. A `save` writes it again."""
        return self._editor.is_deleted()

    @property
    def is_modified(self) -> bool:
        """Whether closing now would lose anything."""
        return self._editor.is_modified()

    def save(self) -> Saved:
        """Make the text the baseline, and write the file if there is one."""
        return load(Saved, self._editor.save())

    def save_as(self, path: StrPath) -> Saved:
        """Save to a new file, which is the editor's file from then on."""
        return load(Saved, self._editor.save_as(path))

    def reload(self, text: str) -> bool:
        """Take a text that others have changed, keep the pending edits, and say if it differed."""
        return self._editor.reload(text)

    def refresh(self) -> bool:
        """Read the file again, and go on as `reload` does."""
        return self._editor.refresh()

    def conflicts(self) -> list[MergeConflict]:
        """Return the conflicts that are not settled."""
        return load_list(MergeConflict, self._editor.conflicts())

    def settle(self, owner: str | Address, side: Side, *, part: str | None = None) -> None:
        """Settle an owner's conflicts for the editor's side or the file's."""
        self._editor.settle(to_owner(owner, part), side)


def _addresses(form: str) -> list[Address] | None:
    return None if form == "null" else load_list(Address, form)
