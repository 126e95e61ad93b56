"""Edits hand-written JSONC game maps, and changes only the bytes that have to change.

>>> import dhmap
>>> document = dhmap.Document('{ "fog": { "density": 0.1 } }  // at dawn')
>>> document["fog"]["density"] = 0.2
>>> document.text
'{ "fog": { "density": 0.2 } }  // at dawn'

`Document` is any JSONC, and `Map` adds records and colliders. `Editor` keeps a map open with undo,
`migrate` runs a function over a folder of maps, and `merge` joins two sides' changes.
"""

from . import _native
from ._arguments import Side, Style
from ._document import Document, Map
from ._editor import Editor, Saved
from ._merge import Merge, MergeConflict, merge
from ._migrate import FileReport, Summary, migrate
from ._results import (
    Address,
    Changes,
    Diagnostic,
    Error,
    FieldDiff,
    GoneError,
    LoneRecord,
    MapDiff,
    Owner,
    OwnerDiff,
    RecordDiff,
    TextEdit,
)
from ._view import View
from ._views import Array, Object

__version__ = _native.VERSION

__all__ = [
    "Address",
    "Array",
    "Changes",
    "Diagnostic",
    "Document",
    "Editor",
    "Error",
    "FieldDiff",
    "FileReport",
    "GoneError",
    "LoneRecord",
    "Map",
    "MapDiff",
    "Merge",
    "MergeConflict",
    "Object",
    "Owner",
    "OwnerDiff",
    "RecordDiff",
    "Saved",
    "Side",
    "Style",
    "Summary",
    "TextEdit",
    "View",
    "merge",
    "migrate",
]

# Tracebacks and `help` then call them as their users do.
Error.__module__ = GoneError.__module__ = __name__
