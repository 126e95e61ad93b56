"""The project's exact-byte cases. tests/suite/case_file.rs describes their format."""

import itertools
import json
import re
from pathlib import Path

import pytest

import dhmap

CASES = Path(__file__).parents[3] / "tests" / "cases"

FORMS = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text,
]


def read_cases():
    """Each case as its name, and for each section the words of its heading and its lines."""
    for file in sorted(CASES.glob("*.txt")):
        for block in file.read_bytes().decode().split("\n=== ")[1:]:
            name, *parts = block.split("\n--- ")
            sections = {}
            for part in parts:
                heading, _, body = part.partition("\n")
                key, *words = heading.split()
                body = body.rstrip("\n")
                sections[key] = (words, body and body + "\n")
            yield pytest.param(sections, id=f"{file.stem}: {name}")


def map_around(components, kind):
    def listed(head, items):
        return f"{{ {head}: [\n{re.sub('(?m)^(?=.)', '  ', items)}] }}\n"

    if kind == "part":
        override = listed('"path": "Hull", "components"', components)
        record = listed('"$type": "instance", "name": "it", "children"', override)
    else:
        type_name = {"object": "object", "brush": "boxBrush"}[kind]
        record = listed(f'"$type": "{type_name}", "name": "it", "components"', components)
    return listed('"materials": { "wood": "w", "ice": "i", "iron": "r" }, "objects"', record)


def trials(case):
    """The text before, the edit and the text after, for each kind of owner."""
    _, edit = case.get("edits") or case["patch"]
    kinds, before = case.get("map") or case["components"]
    _, saved = case.get("saved", ([], before))
    if "map" in case:
        yield before, edit, saved
        return
    for kind in kinds:
        part = '"part": "Hull", ' if kind == "part" else ""
        addressed = edit.replace('"op":', f'"owner": "it", {part}"op":')
        yield map_around(before, kind), addressed, map_around(saved, kind)


def replayed(text, text_edits):
    data = bytearray(text.encode())
    for edit in reversed(text_edits):
        data[edit.start : edit.end] = edit.new_text.encode()
    return data.decode()


@pytest.mark.parametrize("case", list(read_cases()))
def test_a_case_gives_its_exact_bytes(case):
    for before, edit, saved in trials(case):
        styles, _ = case.get("style", (["native"], ""))
        for style, form in itertools.product(styles, FORMS):
            check(case, style, form(before), edit, form(saved))
        try:
            data = json.loads(edit, object_pairs_hook=without_repeats, parse_float=exact)
        except ValueError:
            continue  # only text can say this edit
        check(case, styles[0], before, data, saved)


def without_repeats(members):
    if len(dict(members)) < len(members):
        raise ValueError
    return dict(members)


def exact(spelling):
    if abs(float(spelling)) >= 2**53 or len(spelling) > 16:
        raise ValueError
    return float(spelling)


def check(case, style, before, edit, saved):
    def run():
        m = dhmap.Map(before, style=style)
        if "compiled" in case:
            m.set_compiled(dhmap.Map(case["compiled"][1]))
        try:
            return m, (m.apply if "edits" in case else m.patch)(edit, force="forced" in case)
        except dhmap.Error:
            assert m.text == before
            raise

    if "refused" in case:
        with pytest.raises(dhmap.Error) as refusal:
            run()
        assert [refusal.value.code] == case["refused"][0]
        return
    m, changes = run()
    assert m.text == saved
    assert replayed(before, changes.text_edits) == saved
    assert [found.code for found in changes.warnings] == case.get("warnings", ([], ""))[0]
    dropped = case.get("dropped", ([], ""))[1].splitlines()
    assert sorted(map(str.split, changes.dropped_comments)) == sorted(map(str.split, dropped))
