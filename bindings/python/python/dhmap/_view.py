"""What the live views of objects and of arrays have in common."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ._arguments import Place, to_value
from ._native import BaseView, Value
from ._results import Error


class _Item:
    """An item's meaning and its text, on their way to another place."""

    __slots__ = ("_jsonc", "dropped", "value")

    def __init__(self, value: object, jsonc: str) -> None:
        self.value = value
        self._jsonc = jsonc
        self.dropped: list[str] = []

    def _as_value(self) -> object:
        return self.value


class View(BaseView):
    """An object or an array of a document: what is read is read now, and what is set is written.

    It follows its value through any edit. Once the value is gone, it raises `GoneError`.
    """

    __slots__ = ("__weakref__", "_last")

    # Only a view whose value has gone has this, so that making a view runs no Python code.
    _last: _Item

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
        given = to_value(value, self._handle)
        self._views.report(self._handle.assign(given), given)

    def set_jsonc(self, key: str | int, text: str) -> None:
        """Set an item from JSONC text, with the comments in it."""
        self._report(self._handle.set_jsonc(self._step(key), text))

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
        return bool(self.unwrap() == plain(other))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} that is gone>" if self.is_gone else repr(self.unwrap())

    def _step(self, key: Any) -> str | int:
        raise NotImplementedError

    def _as_value(self) -> object:
        return self._last.value if hasattr(self, "_last") else self.unwrap()

    @property
    def _jsonc(self) -> str:
        if not hasattr(self, "_last"):
            return self._handle.jsonc(None)
        # It is about to be written again, so its comments are not lost after all.
        for comment in self._last.dropped:
            self._views.dropped_comments.remove(comment)
        self._last.dropped = []
        return self._last._jsonc

    def _report(self, dropped_comments: list[str]) -> None:
        self._views.report(dropped_comments)

    def _values(self) -> list[Any]:
        return list(map(self._views.wrap, self._handle.values()))

    def _items(self, steps: Iterable[str | int]) -> list[object]:
        """Return its values so that each, a scalar too, brings its comments where it is written."""
        return [
            value if isinstance(value, View) else _Item(value, self._handle.jsonc(step))
            for step, value in zip(steps, self._values())
        ]

    def _set(self, step: str | int, value: object) -> None:
        try:
            item = self._handle.get(step)
        except KeyError:
            item = None
        old = self._views.in_use(item)
        # `a[0] += [1]` ends by setting an item to itself.
        if old is None or old is not value:
            # A key's comments make way only for those of another item of this document.
            is_own = isinstance(value, View) and value._views is self._views
            replaces = is_own or item is None or isinstance(step, int)
            self._put(old, step, to_value(value, item), replaces)

    def _put(self, old: View | None, step: str | int, value: Value, replaces: bool) -> None:
        last = _last_of(old)
        self._bury(old, last, self._views.report(self._handle.set(step, value, replaces), value))

    def _remove(self, step: str | int) -> None:
        old = self._views.in_use(self._handle.get(step))
        last = _last_of(old)
        self._bury(old, last, self._views.report(self._handle.remove(step)))

    def _pop(self, step: str | int) -> Any:
        old = self._views.in_use(self._handle.get(step))
        last = _last_of(old)
        value, dropped_comments = self._handle.pop(step)
        self._bury(old, last, self._views.report(dropped_comments))
        return value

    @staticmethod
    def _bury(old: View | None, last: _Item | None, dropped: list[str]) -> None:
        """Let the view of what went keep its text, which the second half of a swap needs."""
        if old is not None and last is not None:
            old._last, last.dropped = last, [it for it in dropped if it in last._jsonc]


def _last_of(view: View | None) -> _Item | None:
    # A value that repeats a key cannot be read, but it can be replaced.
    with suppress(Error):
        return None if view is None else _Item(view.unwrap(), view._jsonc)
    return None


def plain(value: object) -> Any:
    return value.unwrap() if isinstance(value, View) else value
