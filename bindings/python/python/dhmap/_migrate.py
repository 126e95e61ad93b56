"""One function over many maps, all or nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from . import _native
from ._arguments import Layout, StrPath, Style, to_options
from ._document import Map
from ._results import Diagnostic, load_list

Status = Literal["changed", "unchanged", "skipped", "failed"]


@dataclass(frozen=True)
class FileReport:
    """What a migration did to one file.

    `diff` is a unified diff that `git apply` takes. `exception` is what the function raised on it,
    in a run that kept going.
    """

    path: Path
    status: Status
    diff: str
    diagnostics: list[Diagnostic]
    exception: Exception | None


@dataclass(frozen=True)
class Summary:
    """How a migration ended. `str` gives its counts in one line."""

    files: list[FileReport]
    written: list[Path]
    diagnostics: list[Diagnostic]
    _line: str = field(repr=False)

    @property
    def diff(self) -> str:
        """The unified diff of all files."""
        return "".join(file.diff for file in self.files)

    def count(self, status: Status) -> int:
        """Tell how many files ended this way."""
        return sum(file.status == status for file in self.files)

    def __str__(self) -> str:
        return self._line


def migrate(
    paths: StrPath | Iterable[StrPath],
    script: Callable[[Map, Path], object],
    *,
    write: bool = False,
    keep_going: bool = False,
    include: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    style: Style | None = None,
    layout: Layout | None = None,
    settings: bool = True,
) -> Summary:
    """Call `script(map, path)` for each map in these files and folders, in order.

    Nothing is saved without `write`, and then only once every map has been edited in memory. An
    exception in `script` ends the run with no file changed, and is raised from here. With
    `keep_going` it fails only that map, and is in the map's report.

    `include` and `exclude` are globs for what is taken from folders. The other options are those of
    `Map.open`.
    """
    raised: dict[Path, Exception] = {}

    def edit(source: _native.Source, path: Path) -> str | None:
        try:
            script(Map._of(source), path)
        except Exception as exception:
            if not keep_going:
                raise
            raised[path] = exception
            return f"{type(exception).__name__}: {exception}"
        return None

    run: _native.Run = {
        "paths": [paths] if isinstance(paths, (str, os.PathLike)) else list(paths),
        "include": [include] if isinstance(include, str) else list(include),
        "exclude": [exclude] if isinstance(exclude, str) else list(exclude),
        "options": to_options(style, layout, settings),
        "write": write,
        "keep_going": keep_going,
    }
    reports, written, diagnostics, line = _native.migrate(run, edit)
    files = [
        FileReport(path, status, diff, load_list(Diagnostic, found), raised.get(path))
        for path, status, diff, found in reports
    ]
    return Summary(files, written, load_list(Diagnostic, diagnostics), line)
