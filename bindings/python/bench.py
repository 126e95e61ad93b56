"""Times dhmap against the standard library's `json`. It prints the table of docs/python.md.

Run it with a release build installed, as `pip install ./bindings/python` gives.
"""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from functools import partial

import dhmap

RECORDS_IN_10_MB = 42_000
ROUNDS = 9


def make_map(records: int) -> str:
    """Return a map of brushes. It has no comments, so that `json` reads it too."""
    brushes = ",\n".join(
        f'    {{ "$type": "boxBrush", "id": "{n:08x}-0000-4000-8000-00000000beef", '
        f'"name": "crate-{n}",\n      "position": [{n % 97}.5, {n % 7}, -{n % 53}.25], '
        '"size": [2, 1.5, 2], "components": [\n'
        '      { "$type": "dh.collider", "state": "solid" }\n    ] }'
        for n in range(records)
    )
    return f'{{\n  "objects": [\n{brushes}\n  ]\n}}\n'


def one_with_json(text: str) -> str:
    """Open, raise one brush, and print."""
    value = json.loads(text)
    value["objects"][RECORDS_IN_10_MB // 2]["position"][1] += 1
    return json.dumps(value)


def one_by_index(text: str) -> str:
    """Do the same through views."""
    m = dhmap.Map(text)
    m["objects"][RECORDS_IN_10_MB // 2]["position"][1] += 1
    return m.text


def one_by_name(text: str) -> str:
    """Do the same, and find the brush by its name."""
    m = dhmap.Map(text)
    m.record(f"crate-{RECORDS_IN_10_MB // 2}")["position"][1] += 1
    return m.text


def all_with_json(text: str) -> str:
    """Open, raise every brush, and print."""
    value = json.loads(text)
    for record in value["objects"]:
        record["position"][1] += 1
    return json.dumps(value)


def all_by_views(text: str) -> str:
    """Do the same through views."""
    m = dhmap.Map(text)
    for record in m.records(type="boxBrush"):
        record["position"][1] += 1
    return m.text


def read_with_json(text: str) -> str:
    """Open, add up the heights of all brushes, and print."""
    value = json.loads(text)
    value["height"] = sum(record["position"][1] for record in value["objects"])
    return json.dumps(value)


def read_by_views(text: str) -> str:
    """Do the same through views."""
    m = dhmap.Map(text)
    m["height"] = sum(record["position"][1] for record in m.records(type="boxBrush"))
    return m.text


def best_times(works: list[Callable[[], str]]) -> list[float]:
    """Return the least seconds that each work takes. They take turns, to share any noise."""
    times = [float("inf")] * len(works)
    for _ in range(ROUNDS):
        for index, work in enumerate(works):
            start = time.perf_counter()
            work()
            times[index] = min(times[index], time.perf_counter() - start)
    return times


def main() -> None:
    """Check that both sides mean the same, and print a row for each task."""
    print("| Open, edit and print | MB | `json` | dhmap | `json` / dhmap |\n|---|---|---|---|---|")
    tasks = [
        ("one number, found by index", RECORDS_IN_10_MB, one_with_json, one_by_index),
        ("one number, found by name", RECORDS_IN_10_MB, one_with_json, one_by_name),
        ("the sum of a number of each record", RECORDS_IN_10_MB, read_with_json, read_by_views),
        ("a number in each record", 10_000, all_with_json, all_by_views),
        ("a number in each record", RECORDS_IN_10_MB, all_with_json, all_by_views),
        ("a number in each record", 100_000, all_with_json, all_by_views),
    ]
    for name, records, with_json, with_dhmap in tasks:
        text = make_map(records)
        if json.loads(with_dhmap(text)) != json.loads(with_json(text)):
            raise SystemExit(f"{name}: the results differ")
        theirs, ours = best_times([partial(with_json, text), partial(with_dhmap, text)])
        cells = f"{len(text) / 1e6:.1f} | {theirs * 1e3:,.0f} ms | {ours * 1e3:,.0f} ms"
        print(f"| {name} | {cells} | {theirs / ours:.2g} |")


if __name__ == "__main__":
    main()
