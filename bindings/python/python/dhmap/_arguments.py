"""What the API takes, and how that is handed to the library."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, Optional, Union

from . import _native
from ._results import Address, camel_case

Style = Literal["native", "aligned"]
Side = Literal["ours", "theirs"]
Place = Literal["leading", "trailing"]
StrPath = Union[str, "os.PathLike[str]"]
Layout = Union[Mapping[str, Any], str]
Operations = Union[Iterable[Mapping[str, Any]], Mapping[str, Any], str]
# A text, and whether it was made here.
Given = tuple[str, bool]
Options = tuple[Optional[str], Optional[Given], bool]


class Spelled(float):
    """A float that is written again as a text spelled it. Arithmetic gives a plain one."""

    __slots__ = ("_jsonc",)

    def __init__(self, text: str) -> None:
        self._jsonc = text


def to_value(value: object, old: object = None) -> _native.Value:
    """Make a value ready to be written in the place of `old`, a scalar or a handle."""
    return _native.Value(value, _simplified, old)


def _simplified(value: object) -> object:
    # Views have the first, and NumPy's arrays and numbers the second.
    for method in ("_as_value", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (Sequence, Iterator)) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise TypeError(f"JSON has no form for a value of type {type(value).__name__}")


def to_text(data: Operations) -> Given:
    """Edits, a patch or a layout as the text of such a file."""
    if isinstance(data, str):
        return data, False
    return to_value(data if isinstance(data, Mapping) else list(data)).json, True


def to_filter(where: Mapping[str, object]) -> Given:
    return to_text({camel_case(key): value for key, value in where.items()})


def to_options(style: Style | None, layout: Layout | None, settings: bool = False) -> Options:
    return style, None if layout is None else to_text(layout), settings


def to_owner(owner: str | Address, part: str | None) -> tuple[str, str | None]:
    if isinstance(owner, Address):
        return owner.record, owner.part if part is None else part
    return owner, part
