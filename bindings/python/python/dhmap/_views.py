"""Live views of a document's objects and arrays."""

from __future__ import annotations

import operator
import sys
from bisect import bisect
from collections.abc import (
    Callable,
    ItemsView,
    Iterable,
    Iterator,
    MutableMapping,
    MutableSequence,
    ValuesView,
)
from contextlib import suppress
from copy import deepcopy
from typing import Any, SupportsIndex
from weakref import WeakValueDictionary

from ._arguments import Place, to_json
from ._native import Handle
from ._results import Error

_MISSING: Any = object()


class Views:
    """What the views of one document share. A value has one view at a time."""

    def __init__(self) -> None:
        self.dropped_comments: list[str] = []
        self._in_use: WeakValueDictionary[Handle, View] = WeakValueDictionary()

    def wrap(self, item: object) -> Any:
        """Give a handle its view, and leave a scalar as it is."""
        if not isinstance(item, Handle):
            return item
        return self._in_use.setdefault(item, (Object if item.is_object else Array)(self, item))

    def in_use(self, item: object) -> View | None:
        return self._in_use.get(item) if isinstance(item, Handle) else None


class View:
    """An object or an array of a document: what is read is read now, and what is set is written.

    It follows its value through any edit. Once the value is gone, it raises `GoneError`.
    """

    __slots__ = ("__weakref__", "_handle", "_last_value", "_views")

    def __init__(self, views: Views, handle: Handle) -> None:
        self._views = views
        self._handle = handle
        self._last_value: object = None

    @property
    def pointer(self) -> str:
        """The JSON Pointer to where it is now."""
        return self._handle.pointer()

    @property
    def text(self) -> str:
        """How it is spelled, with the comments inside it."""
        return self._handle.text()

    @property
    def is_gone(self) -> bool:
        """Whether its value has been removed or replaced."""
        return self._handle.is_gone()

    def unwrap(self) -> Any:
        """Return a copy of it in plain dicts and lists."""
        return self._handle.unwrap()

    copy = __copy__ = unwrap

    def __deepcopy__(self, memo: object) -> Any:
        return self.unwrap()

    def assign(self, value: object) -> None:
        """Make the whole of it mean `value`, by writing only the differences."""
        self._report(self._handle.assign(to_json(value)))

    def set_jsonc(self, key: str | int, text: str) -> None:
        """Set an item from JSONC text, with the comments in it."""
        self._report(self._handle.set(self._step(key), text, True))

    def comment(self, key: str | int | None = None, *, place: Place = "trailing") -> str | None:
        """Return what an item's comment says, or without a key what its own does."""
        return self._handle.comment(None if key is None else self._step(key), place)

    def set_comment(
        self, text: str, *, key: str | int | None = None, place: Place = "trailing"
    ) -> None:
        """Write an item's comment, or without a key its own. Any text stays a comment."""
        self._handle.set_comment(None if key is None else self._step(key), place, text)

    def remove_comment(self, key: str | int | None = None, *, place: Place = "trailing") -> None:
        """Remove an item's comment, or without a key its own."""
        self._handle.set_comment(None if key is None else self._step(key), place, None)

    def __len__(self) -> int:
        return self._handle.length()

    def __eq__(self, other: object) -> bool:
        return bool(self.unwrap() == _plain(other))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} that is gone>" if self.is_gone else repr(self.unwrap())

    def _step(self, key: Any) -> str | int:
        raise NotImplementedError

    def _as_value(self) -> object:
        return self.unwrap() if self._last_value is None else self._last_value

    def _report(self, dropped_comments: list[str]) -> None:
        self._views.dropped_comments += dropped_comments

    def _values(self) -> list[Any]:
        return [self._views.wrap(item) for item in self._handle.values()]

    def _set(self, step: str | int, value: object) -> None:
        try:
            old = self._views.in_use(self._handle.get(step))
        except KeyError:
            old = None
        # `a[0] += [1]` ends by setting an item to itself.
        if old is None or old is not value:
            self._take_out(old, lambda: self._handle.set(step, to_json(value), False))

    def _remove(self, step: str | int) -> None:
        old = self._views.in_use(self._handle.get(step))
        self._take_out(old, lambda: self._handle.remove(step))

    def _take_out(self, old: View | None, edit: Callable[[], list[str]]) -> None:
        """Let the view of what goes keep its value, which the second half of a swap needs."""
        last_value = None
        # A value that repeats a key cannot be read, but it can be replaced.
        with suppress(Error):
            last_value = None if old is None else old.unwrap()
        self._report(edit())
        if old is not None:
            old._last_value = last_value

    def _pop(self, step: str | int) -> Any:
        item, value, dropped_comments = self._handle.pop(step)
        self._report(dropped_comments)
        if (old := self._views.in_use(item)) is not None:
            old._last_value = deepcopy(value)
        return value


def _plain(value: object) -> Any:
    return value.unwrap() if isinstance(value, View) else value


class Object(View, MutableMapping[str, Any]):
    """A JSON object, as a dict that edits its document's text."""

    __slots__ = ()

    def _step(self, key: Any) -> str:
        if not isinstance(key, str):
            raise TypeError(f"a key must be a str, not {type(key).__name__}")
        return key

    def __getitem__(self, key: str) -> Any:
        if not isinstance(key, str):
            raise KeyError(key)
        return self._views.wrap(self._handle.get(key))

    def __setitem__(self, key: str, value: object) -> None:
        self._set(self._step(key), value)

    def __delitem__(self, key: str) -> None:
        self._remove(self._step(key))

    def __iter__(self) -> Iterator[str]:
        return iter(self._handle.keys())

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._handle.keys())

    def values(self) -> ValuesView[Any]:
        """Return a view of its values."""
        return _Values(self)

    def items(self) -> ItemsView[str, Any]:
        """Return a view of its keys, each with its value."""
        return _Items(self)

    def setdefault(self, key: str, default: object = None) -> Any:
        """Add a member unless it is there, and return its value, which is live."""
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: str, default: object = _MISSING) -> Any:
        """Remove a member, and return a plain copy of its value."""
        return self._pop(self._step(key)) if default is _MISSING or key in self else default

    def popitem(self) -> tuple[str, Any]:
        """Remove the last member, and return its key and a plain copy of its value."""
        for key in reversed(self):
            return key, self._pop(key)
        raise KeyError("the object is empty")

    def clear(self) -> None:
        """Remove every member."""
        self.assign({})

    def insert(self, index: SupportsIndex, key: str, value: object) -> None:
        """Add a member ahead of the one at `index`. One that is there keeps its place."""
        if key in self:
            self[key] = value
        else:
            index = operator.index(index)
            self._report(self._handle.insert_member(index, self._step(key), to_json(value)))

    def rename(self, key: str, new_key: str) -> None:
        """Change a member's key where it stands. It replaces any member that has the new key."""
        self._report(self._handle.move_item(self._step(key), self._step(new_key)))


class _Values(ValuesView[Any]):
    _mapping: Object

    def __iter__(self) -> Iterator[Any]:
        return iter(self._mapping._values())


class _Items(ItemsView[str, Any]):
    _mapping: Object

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return zip(self._mapping, self._mapping._values())


class Array(View, MutableSequence[Any]):
    """A JSON array, as a list that edits its document's text.

    A loop goes over the elements that it had at the start, so it may add and remove some.
    """

    __slots__ = ()

    def _step(self, key: Any) -> int:
        return operator.index(key)

    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return self._views.wrap(self._handle.get(self._step(index)))

    def __setitem__(self, index: SupportsIndex | slice, value: Any) -> None:
        if not isinstance(index, slice):
            self._set(self._step(index), value)
            return
        elements, new = self._values(), list(value)
        order = list(range(len(elements)))
        leaving = order[index]
        views = {id(elements[at]): at for at in leaving if isinstance(elements[at], View)}
        # An int is an element that stays, and a str is the JSON of a new one.
        plan: list[int | str] = [*order]
        plan[index] = [views.pop(id(it)) if id(it) in views else to_json(it) for it in new]
        if any(isinstance(it, int) and isinstance(elements[it], View) for it in plan):
            self._follow(plan, leaving)
            return
        # No view has to stay with its element, so the library may match them by what they mean.
        elements[index] = new
        self.assign(elements)
        for item in self._handle.values():
            if isinstance(item, Handle):
                item.end()

    def _follow(self, plan: list[int | str], leaving: list[int]) -> None:
        """Remove, move and add elements. One that is replaced in its place is edited there."""
        gone = set(leaving).difference(plan)
        for at in gone.intersection(range(len(plan))):
            if isinstance(text := plan[at], str):
                self._report(self._handle.set(at, text, False))
                plan[at] = at
        for at in sorted(gone.difference(plan), reverse=True):
            self._remove(at)
        kept = [it for it in plan if isinstance(it, int)]
        ranks = {at: rank for rank, at in enumerate(sorted(kept))}
        self._arrange(ranks[at] for at in kept)
        for at, text in enumerate(plan):
            if isinstance(text, str):
                self._report(self._handle.insert(at, text, False))

    def _arrange(self, order: Iterable[int]) -> None:
        """Move the elements that have these indexes now into this order."""
        placed: list[int] = []
        moves = []
        for target, index in enumerate(order):
            ahead = bisect(placed, index)
            if index > ahead:
                moves.append((target + index - ahead, target))
            placed.insert(ahead, index)
        self._report(self._handle.move_elements(moves))

    def __delitem__(self, index: SupportsIndex | slice) -> None:
        indexes = range(len(self))[index] if isinstance(index, slice) else [self._step(index)]
        for each in sorted(indexes, reverse=True):
            self._remove(each)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values())

    def __reversed__(self) -> Iterator[Any]:
        return iter(self._values()[::-1])

    def __add__(self, other: list[Any] | Array) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: list[Any]) -> list[Any]:
        return [*other, *self]

    def insert(self, index: SupportsIndex, value: object) -> None:
        """Add an element ahead of the one at `index`."""
        self._report(self._handle.insert(self._step(index), to_json(value), False))

    def insert_jsonc(self, index: SupportsIndex, text: str) -> None:
        """As `insert`, from JSONC text, with the comments in it."""
        self._report(self._handle.insert(self._step(index), text, True))

    def extend(self, values: Iterable[object]) -> None:
        """Add elements at the end."""
        for text in [to_json(value) for value in values]:
            self._report(self._handle.insert(sys.maxsize, text, False))

    def pop(self, index: SupportsIndex = -1) -> Any:
        """Remove an element, and return a plain copy of it."""
        return self._pop(self._step(index))

    def clear(self) -> None:
        """Remove every element."""
        self.assign([])

    def move(self, index: SupportsIndex, new_index: SupportsIndex) -> None:
        """Move an element, with its text and its comments, so that it is at `new_index`."""
        self._report(self._handle.move_item(self._step(index), self._step(new_index)))

    def reverse(self) -> None:
        """Reverse the elements, each with its comments."""
        self._arrange(reversed(range(len(self))))

    def sort(self, *, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        """Sort the elements, each with its comments. `key` is given plain copies."""
        keys = [key(it) if key else it for it in self.unwrap()]
        self._arrange(sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse))
