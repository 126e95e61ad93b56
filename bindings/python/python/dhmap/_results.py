"""What the library reports, as frozen dataclasses with the names that Rust has."""

from __future__ import annotations

import dataclasses
import functools
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Optional, TypeVar

T = TypeVar("T")

Collider = Optional[dict[str, Any]]
Change = Literal["added", "removed", "changed", "moved"]


@functools.cache
def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def read(kind: type[T], form: Any) -> Any:
    """Make a `kind` of its JSON form, a list of a list of them, and `None` of `None`."""
    if form is None:
        return None
    if isinstance(form, list):
        return [read(kind, item) for item in form]
    if not dataclasses.is_dataclass(kind):
        make: Callable[[Any], T] = kind
        return make(form)
    values = {}
    for field in dataclasses.fields(kind):
        if (name := field.metadata.get("key", camel_case(field.name))) in form:
            inner = field.metadata.get("of")
            values[field.name] = read(inner, form[name]) if inner else form[name]
    return kind(**values)


def load(kind: type[T], text: str) -> T:
    loaded: T = read(kind, json.loads(text))
    return loaded


def load_list(kind: type[T], text: str) -> list[T]:
    return [read(kind, form) for form in json.loads(text)]


def of(kind: type) -> Mapping[str, type]:
    """Say that a field's JSON form stands for a `kind`, or for a list of them."""
    return {"of": kind}


def key(name: str) -> Mapping[str, str]:
    """Say what the JSON form calls a field that has another name in Rust."""
    return {"key": name}


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `line` and `column` count from 1."""

    severity: Literal["error", "warning"]
    code: str
    message: str
    hint: str | None
    file: Path | None = dataclasses.field(metadata=of(Path))
    line: int | None
    column: int | None
    owner: str | None
    part: str | None
    edit_index: int | None

    def __str__(self) -> str:
        place = ":".join(str(it) for it in (self.file, self.line, self.column) if it is not None)
        return f"{place}{': ' if place else ''}{self.severity}[{self.code}]: {self.message}"


class Error(Exception):
    """Why a call was refused. A refused call has changed nothing.

    `diagnostics` has all that was found, and `code`, `line` and `column` are those of the first.
    If a file could not be read or written, `__cause__` is the `OSError`.
    """

    def __init__(self, message: str, form: str = "[]", cause: OSError | None = None) -> None:
        super().__init__(message)
        self.diagnostics: list[Diagnostic] = load_list(Diagnostic, form)
        first = next(iter(self.diagnostics), None)
        self.code: str | None = first.code if first else None
        self.line: int | None = first.line if first else None
        self.column: int | None = first.column if first else None
        if cause is not None:
            self.__cause__ = cause


class GoneError(Error):
    """A view was used after its value was removed or replaced. It has no diagnostics."""


@dataclass(frozen=True)
class TextEdit:
    """Puts `new_text` in the place of the bytes from `start` to `end` of the old text, in UTF-8."""

    start: int
    end: int
    new_text: str = dataclasses.field(metadata=key("text"))


@dataclass(frozen=True)
class Changes:
    """What an edit did. It is false if no byte changed.

    All `text_edits` count in the old text, so apply the last one first.
    """

    text_edits: list[TextEdit] = dataclasses.field(metadata=of(TextEdit))
    dropped_comments: list[str]
    warnings: list[Diagnostic] = dataclasses.field(metadata=of(Diagnostic))

    def __bool__(self) -> bool:
        return bool(self.text_edits)


@dataclass(frozen=True)
class Address:
    """A record's id or name, and for a part of an instance its path."""

    record: str = dataclasses.field(metadata=key("owner"))
    part: str | None = None


@dataclass(frozen=True)
class Owner:
    """A plain object, a brush or a part: something that can have a collider."""

    address: Address | None = dataclasses.field(metadata=of(Address))
    kind: str
    id: str | None
    name: str | None
    part: str | None
    pointer: str | None


@dataclass(frozen=True)
class OwnerDiff:
    """How one owner differs. `before` or `after` is `None` where it states no collider.

    In an editor's mark, `record_change` says what became of the record, its collider aside.
    """

    address: Address = dataclasses.field(metadata=of(Address))
    kind: str
    name: str | None
    fields: list[str]
    before: Collider
    after: Collider
    record_change: Change | None = None


@dataclass(frozen=True)
class LoneRecord:
    """A record that only one of two maps has."""

    type_name: str = dataclasses.field(metadata=key("type"))
    id: str | None
    name: str | None


@dataclass(frozen=True)
class MapDiff:
    """How the colliders of two maps differ. It is false if they do not.

    `edits` give the old map the colliders of the new.
    """

    owners: list[OwnerDiff] = dataclasses.field(metadata=of(OwnerDiff))
    only_in_old: list[LoneRecord] = dataclasses.field(metadata=of(LoneRecord))
    only_in_new: list[LoneRecord] = dataclasses.field(metadata=of(LoneRecord))
    unread_in_old: list[Diagnostic] = dataclasses.field(metadata=of(Diagnostic))
    unread_in_new: list[Diagnostic] = dataclasses.field(metadata=of(Diagnostic))
    edits: list[dict[str, Any]]

    def __bool__(self) -> bool:
        return any(vars(self).values())


@dataclass(frozen=True)
class FieldDiff:
    """One value of a record that differs. Its pointers start at the record.

    If `is_comment`, a comment differs and not the value, and `before` and `after` are its texts.
    """

    change: Change
    label: str
    old_pointer: str | None
    new_pointer: str | None
    before: Any
    after: Any
    is_comment: bool = dataclasses.field(metadata=key("comment"), default=False)


@dataclass(frozen=True)
class RecordDiff:
    """One record that differs, or the map's root."""

    change: Change
    type_name: str | None = dataclasses.field(metadata=key("type"))
    id: str | None
    name: str | None
    old_pointer: str | None
    new_pointer: str | None
    fields: list[FieldDiff] = dataclasses.field(metadata=of(FieldDiff))
