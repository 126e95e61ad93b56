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
    Mapping,
    MutableMapping,
    MutableSequence,
    ValuesView,
)
from typing import Any, SupportsIndex

from ._arguments import to_value
from ._native import Handle, Value
from ._view import View, plain

_MISSING: Any = object()


class Object(View, MutableMapping[str, Any]):
    """A JSON object, as a dict that edits its document's text."""

    __slots__ = ()

    def _step(self, key: Any) -> str:
        if not isinstance(key, str):
            raise TypeError(f"a key must be a str, not {type(key).__name__}")
        return key

    def _get_other(self, key: object) -> Any:
        raise KeyError(key)

    def _set_other(self, key: object, value: object) -> None:
        self._set(self._step(key), value)

    def _delete(self, key: object) -> None:
        if not isinstance(key, str):
            raise KeyError(key)
        self._remove(key)

    def __or__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**self, **other} if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**other, **self} if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Object:  # type: ignore[misc]
        self.update(other)
        return self

    def update(self, other: Any = (), /, **members: object) -> None:
        """Set members as `dict.update` does. Those of a view bring their comments and spelling."""
        other = getattr(other, "root", other) if hasattr(other, "_jsonc") else other
        if isinstance(other, Object):
            other = zip(other, other._items(other))
        for key, value in dict(other, **members).items():
            self[key] = value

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
        if key in self:
            return self._pop(key)
        if default is _MISSING:
            raise KeyError(key)
        return default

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
            self._report(self._handle.insert_member(index, self._step(key), to_value(value)))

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

    def _get_other(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return self[self._step(index)]

    def _set_other(self, index: SupportsIndex | slice, value: Any) -> None:
        if not isinstance(index, slice):
            self._set(self._step(index), value)
            return
        elements, new = self._values(), _elements_of(value)
        order = list(range(len(elements)))
        leaving = order[index]
        views = {id(elements[at]): at for at in leaving if isinstance(elements[at], View)}
        # An int is an element that stays, and any other is a new one.
        plan: list[int | Value] = [*order]
        plan[index] = [views.pop(id(it)) if id(it) in views else to_value(it) for it in new]
        if any(isinstance(it, int) and isinstance(elements[it], View) for it in plan):
            self._follow(plan, leaving)
            return
        # No view has to stay with its element, so the library may match them by what they mean.
        elements[index] = new
        self.assign(elements)
        for item in self._handle.values():
            if isinstance(item, Handle):
                item.end()

    def _follow(self, plan: list[int | Value], leaving: list[int]) -> None:
        """Remove, move and add elements. One that is replaced in its place is edited there."""
        gone = set(leaving).difference(plan)
        for at in gone.intersection(range(len(plan))):
            if isinstance(value := plan[at], Value):
                self._put(self._views.in_use(self._handle.get(at)), at, value, True)
                plan[at] = at
        for at in sorted(gone.difference(plan), reverse=True):
            self._remove(at)
        kept = [it for it in plan if isinstance(it, int)]
        ranks = {at: rank for rank, at in enumerate(sorted(kept))}
        self._arrange(ranks[at] for at in kept)
        for at, value in enumerate(plan):
            if isinstance(value, Value):
                self._report(self._handle.insert(at, value))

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

    def _delete(self, index: SupportsIndex | slice) -> None:
        indexes = range(len(self))[index] if isinstance(index, slice) else [self._step(index)]
        for each in sorted(indexes, reverse=True):
            self._remove(each)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values())

    def __reversed__(self) -> Iterator[Any]:
        return iter(self._values()[::-1])

    def __add__(self, other: list[Any] | Array) -> list[Any]:
        return [*self, *other] if isinstance(other, (list, Array)) else NotImplemented

    def __radd__(self, other: list[Any]) -> list[Any]:
        return [*other, *self] if isinstance(other, list) else NotImplemented

    def __mul__(self, count: SupportsIndex) -> list[Any]:
        return self._values() * count

    __rmul__ = __mul__

    def __imul__(self, count: SupportsIndex) -> Array:
        if operator.index(count) < 1:
            self.clear()
        self.extend(_elements_of(self) * (operator.index(count) - 1))
        return self

    def __lt__(self, other: list[Any] | Array) -> bool:
        return bool(self.unwrap() < plain(other))

    def __le__(self, other: list[Any] | Array) -> bool:
        return bool(self.unwrap() <= plain(other))

    def __gt__(self, other: list[Any] | Array) -> bool:
        return bool(self.unwrap() > plain(other))

    def __ge__(self, other: list[Any] | Array) -> bool:
        return bool(self.unwrap() >= plain(other))

    def insert(self, index: SupportsIndex, value: object) -> None:
        """Add an element ahead of the one at `index`."""
        given = to_value(value)
        self._views.report(self._handle.insert(self._step(index), given), given)

    def insert_jsonc(self, index: SupportsIndex, text: str) -> None:
        """As `insert`, from JSONC text, with the comments in it."""
        self._report(self._handle.insert_jsonc(self._step(index), text))

    def extend(self, values: Iterable[object]) -> None:
        """Add elements at the end."""
        for value in [to_value(value) for value in _elements_of(values)]:
            self._report(self._handle.insert(sys.maxsize, value))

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


def _elements_of(values: Iterable[object]) -> list[Any]:
    return values._items(range(len(values))) if isinstance(values, Array) else list(values)
