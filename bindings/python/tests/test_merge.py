import re
from pathlib import Path

import pytest

import dhmap


def read_cases():
    """The project's merges that have exact bytes. tests/suite/merge/cases.rs has their format."""
    for file in sorted((Path(__file__).parents[3] / "tests/cases/merges").glob("*.txt")):
        for block in file.read_bytes().decode().split("\n=== ")[1:]:
            name, *parts = re.split(r"\n--- (\w+)", block)
            bodies = (body[1:].rstrip() for body in parts[1::2])
            case = {key: body and body + "\n" for key, body in zip(parts[::2], bodies)}
            if "saved" in case:
                yield pytest.param(case, id=name)


@pytest.mark.parametrize("case", list(read_cases()))
def test_a_case_gives_its_exact_bytes(case):
    merged = dhmap.merge(case["base"], case["ours"], case["theirs"])
    if "flags" in case:
        merged.settle_all("theirs")
    assert (merged.text, merged.is_clean) == (case["saved"], True)


def test_changes_to_one_line_both_survive(harbor):
    ours, theirs = dhmap.Map(harbor), harbor.replace('"bell"', '"horn"')
    ours.record("bell")["position"][1] = 6
    merged = dhmap.merge(harbor, ours, theirs)
    assert (merged.text, merged.conflicts) == (theirs.replace("5", "6"), [])


def test_a_conflict_is_data_and_can_be_settled(harbor):
    ours, theirs = harbor.replace("5", "6"), harbor.replace("5", "7")
    merged = dhmap.merge(harbor, ours, theirs)
    [conflict] = merged.conflicts
    assert (conflict.record, conflict.ours, conflict.theirs) == ("bell", [0, 6, 0], [0, 7, 0])
    assert "\n=======\n" in merged.text
    assert not merged.is_clean
    with pytest.raises(ValueError, match="theirs"):
        merged.settle(0, "both")
    merged.settle(0, "theirs")
    assert (merged.text, merged.is_clean, merged.conflicts[0].settled) == (theirs, True, "theirs")


def test_a_version_that_does_not_parse_is_merged_by_lines():
    merged = dhmap.merge("[1,\n2,\n3", "[0,\n2,\n3", "[1,\n2,\n4")
    assert merged.text == "[0,\n2,\n4"
    assert merged.warnings


def test_the_style_lays_out_what_neither_side_wrote():
    def text(more):
        return f'[\n  "a",     // a\n  "bbb",   // b\n  "cc"{more}\n]\n'

    added = [',    // c\n  "x"      // x', ',    // c\n  "yy"     // y']
    versions = [text(more) for more in ["     // c", *added]]
    aligned = text(',    // c\n  "x",     // x\n  "yy"     // y')
    assert dhmap.merge(*versions, style="aligned").text == aligned
    assert dhmap.merge(*versions).text != aligned
