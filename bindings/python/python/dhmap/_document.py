"""Any JSONC text, and a map."""

from __future__ import annotations

import json
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from pathlib import Path
from typing import Any, TypeVar

from ._arguments import (
    Layout,
    Operations,
    StrPath,
    Style,
    to_filter,
    to_options,
    to_owner,
    to_text,
    to_value,
)
from ._native import Source, Views
from ._results import (
    Address,
    Changes,
    Collider,
    Diagnostic,
    MapDiff,
    Owner,
    RecordDiff,
    load,
    load_list,
    read,
)
from ._view import View
from ._views import Array, Object

Self = TypeVar("Self", bound="Document")


class Document:
    """Any JSON with comments and trailing commas. Only the bytes that must change do.

    It is indexed like its root. Objects and arrays come as live views, and the rest as `str`,
    `int`, `float`, `bool` and `None`.
    """

    def __init__(self, text: str, *, style: Style | None = None) -> None:
        self._hold(Source(text, to_options(style, None)))

    def _hold(self: Self, source: Source) -> Self:
        self._source = source
        self._views = Views(Object, Array)
        return self

    @classmethod
    def _of(cls: type[Self], source: Source) -> Self:
        return cls.__new__(cls)._hold(source)

    @classmethod
    def open(
        cls: type[Self],
        path: StrPath,
        *,
        style: Style | None = None,
        settings: bool = True,
    ) -> Self:
        """Read a file. Unless `settings` is false, its project's `.dhmap.jsonc` fills in."""
        return cls._of(Source.open(path, to_options(style, None, settings)))

    def save(self) -> bool:
        """Save it safely to the file that it came from, and say if there was anything to write."""
        return self._source.save()

    @property
    def path(self) -> Path | None:
        """The file that it was opened from."""
        return self._source.path()

    @property
    def text(self) -> str:
        """The text as it is now."""
        return self._source.text()

    @property
    def style(self) -> Style:
        """The style in which it writes new text."""
        return self._source.style()

    @property
    def dropped_comments(self) -> list[str]:
        """Every comment that has gone with a removed or replaced value so far."""
        return list(self._views.dropped_comments)

    @property
    def root(self) -> Any:
        """The whole value: a view, unless it is a scalar."""
        return self.at("")

    def at(self, pointer: str) -> Any:
        """Return the value at a JSON Pointer, or raise `KeyError`."""
        return self._views.wrap(self._source.at(pointer))

    def unwrap(self) -> Any:
        """Return a copy of the whole value in plain dicts and lists."""
        root = self.root
        return root.unwrap() if isinstance(root, View) else root

    _as_value = unwrap

    @property
    def _jsonc(self) -> str:
        return self.text

    def update(self, value: object) -> Changes:
        """Make the whole document mean `value`, by writing only the differences.

        Unlike `dict.update`, it removes what `value` lacks. Views bring comments and spelling.
        """
        given = to_value(value, self._source.at(""))
        changes = load(Changes, self._source.update(given))
        changes.dropped_comments[:] = self._views.report(changes.dropped_comments, given)
        return changes

    def patch(self, operations: Operations, *, keep_comments: bool = True) -> Changes:
        """Apply all of a JSON Patch (RFC 6902) or none of it, given as data or as JSONC text.

        The comments inside the text's values are written too, unless `keep_comments` is false.
        """
        return self._changes(self._source.patch(to_text(operations), keep_comments, None))

    def align(self) -> Changes:
        """Line up the columns of its tables again, as `dhmap align` does."""
        return self._changes(self._source.align())

    def _changes(self, form: str) -> Changes:
        changes = load(Changes, form)
        self._views.dropped_comments.extend(changes.dropped_comments)
        return changes

    def copy(self: Self) -> Self:
        """Return a copy that has no file, and none of its views."""
        return self._of(self._source.copy())

    __copy__ = copy

    def __deepcopy__(self: Self, memo: object) -> Self:
        return self.copy()

    def get(self, key: str, default: object = None) -> Any:
        """Return a member of the root, or else `default`."""
        return self._object().get(key, default)

    def keys(self) -> KeysView[str]:
        """Return the root's keys."""
        return self._object().keys()

    def values(self) -> ValuesView[Any]:
        """Return the root's values."""
        return self._object().values()

    def items(self) -> ItemsView[str, Any]:
        """Return the root's keys, each with its value."""
        return self._object().items()

    def pop(self, *key_and_default: Any) -> Any:
        """Remove an item of the root, and return a plain copy of it."""
        return self._list().pop(*key_and_default)

    def setdefault(self, key: str, default: object = None) -> Any:
        """Add a member to the root unless it is there, and return its value."""
        return self._object().setdefault(key, default)

    def _list(self) -> Any:
        if not isinstance(root := self.root, View):
            raise TypeError("the document's root is neither an object nor an array")
        return root

    def _object(self) -> Object:
        if not isinstance(root := self.root, Object):
            raise TypeError("the document's root is not an object")
        return root

    def __getitem__(self, key: str | int | slice) -> Any:
        return self._list()[key]

    def __setitem__(self, key: str | int | slice, value: object) -> None:
        self._list()[key] = value

    def __delitem__(self, key: str | int | slice) -> None:
        del self._list()[key]

    def __contains__(self, item: object) -> bool:
        return item in self._list()

    def __iter__(self) -> Iterator[Any]:
        yield from self._list()

    def __len__(self) -> int:
        return len(self._list())

    def __bool__(self) -> bool:
        return bool(self.root)

    def __eq__(self, other: object) -> bool:
        return bool(self.root == (other.root if isinstance(other, Document) else other))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {repr(str(self.path)) if self.path else 'a text'}>"


class Map(Document):
    """A document that has records and colliders.

    `layout` gives the names by which they are found, as a layout file does.
    """

    def __init__(
        self, text: str, *, style: Style | None = None, layout: Layout | None = None
    ) -> None:
        self._hold(Source(text, to_options(style, layout)))

    @classmethod
    def open(
        cls: type[Self],
        path: StrPath,
        *,
        style: Style | None = None,
        layout: Layout | None = None,
        settings: bool = True,
    ) -> Self:
        """As `Document.open`, with a layout."""
        return cls._of(Source.open(path, to_options(style, layout, settings)))

    def apply(self, edits: Operations, *, force: bool = False) -> Changes:
        """Apply all of these edits or none, given as dicts or as the text of an edits file.

        Without `force`, they are refused if they would give `check` a new error.
        """
        return self._changes(self._source.apply(to_text(edits), force))

    def patch(
        self, operations: Operations, *, keep_comments: bool = True, force: bool = False
    ) -> Changes:
        """As `Document.patch`, but refused as `apply` is."""
        return self._changes(self._source.patch(to_text(operations), keep_comments, force))

    def set_compiled(self, compiled: Map) -> None:
        """Give it the map as the compiler left it, so that no edit needs a `compiled`."""
        self._source.set_compiled(compiled._source)

    def records(self, **where: object) -> list[Object]:
        """Return the records that meet all conditions, in the order of the text.

        The conditions are those of an edit's `where`, such as `type="box*"` or `has_collider=True`.
        """
        return list(map(self._views.wrap, self._source.records(to_filter(where))))

    def record(self, id_or_name: str) -> Object:
        """Return the record with this id, in any letter case, or else with this name."""
        record: Object = self._views.wrap(self._source.record(id_or_name))
        return record

    def owners(self, **where: object) -> list[Owner]:
        """Return the objects, brushes and overridden parts that meet all conditions."""
        return load_list(Owner, self._source.owners(to_filter(where)))

    def collider(self, owner: str | Address, part: str | None = None) -> Collider:
        """Return a copy of the collider that an owner states, with its defaults filled in."""
        collider: Collider = json.loads(self._source.collider(to_owner(owner, part), False))
        return collider

    def effective_collider(self, owner: str | Address, part: str | None = None) -> Collider:
        """Return what an owner collides with, whether or not it states a collider."""
        collider: Collider = json.loads(self._source.collider(to_owner(owner, part), True))
        return collider

    def check(self) -> list[Diagnostic]:
        """Return every error and warning of the map."""
        return load_list(Diagnostic, self._source.check())

    def diff(self, new: Map) -> MapDiff:
        """Tell how the colliders of `new` differ from this map's."""
        form, edits = map(json.loads, self._source.diff(new._source))
        diff: MapDiff = read(MapDiff, {**form, "edits": edits})
        return diff

    def diff_all(self, new: Map) -> list[RecordDiff]:
        """Tell all that differs in `new`, by record and field."""
        return load_list(RecordDiff, self._source.diff_all(new._source))
