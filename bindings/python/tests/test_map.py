"""Maps, their files, and errors."""

import pickle
import sys
import threading

import pytest

import dhmap


def test_records_are_found_by_conditions(harbor):
    m = dhmap.Map(harbor)
    m.apply({"op": "disable", "owner": "gate"})

    def names(**where):
        return [record["name"] for record in m.records(**where)]

    assert names() == ["gate", "pier", "bell"]
    assert names(type="box*", has_collider=False) == ["pier"]
    assert m.record("B1") is m.record("gate") is m["objects"][0]
    with pytest.raises(dhmap.Error, match="type"):
        m.records(typ="sound")


def test_records_follow_edits_of_records(harbor):
    m = dhmap.Map(harbor)
    gate, pier, bell = m.records()
    m.apply(
        [
            {"op": "move", "owner": "gate", "after": "bell"},
            {"op": "duplicate", "owner": "gate", "id": "b3", "name": "gate 2"},
            {"op": "delete", "owner": "pier"},
            {"op": "rename", "owner": "bell", "name": "horn"},
            {"op": "disable", "owner": "gate"},
        ]
    )
    assert (gate.pointer, pier.is_gone, bell["name"]) == ("/objects/1", True, "horn")
    assert gate["components"][0]["state"] == "off"


def test_views_outlast_a_patch_that_breaks_a_record(harbor):
    m = dhmap.Map(harbor)
    gate, pier, _ = m.records()
    move = {"op": "move", "from": "/objects/0", "path": "/objects/1"}
    changes = m.patch(
        [move, {"op": "copy", "from": "/objects/1", "path": "/objects/-"}], force=True
    )
    assert {found.code for found in changes.warnings} == {"broken-record"}
    assert (gate.pointer, pier.pointer) == ("/objects/1", "/objects/0")


def test_a_fault_in_edits_has_a_place_only_if_they_were_text(harbor):
    for edits, place in [('{ "op": "disabel" }', (1, 9)), ({"op": "disabel"}, (None, None))]:
        with pytest.raises(dhmap.Error, match="did you mean `disable`") as refusal:
            dhmap.Map(harbor).apply(edits)
        assert (refusal.value.line, refusal.value.column) == place
    assert str(refusal.value).startswith("error[unknown-value]")


def test_a_shape_keeps_its_view_when_others_come():
    m = dhmap.Map('{ "$type": "object", "name": "rock" }')
    small, big = ({"type": "sphere", "center": [0, 0, 0], "radius": it} for it in (1, 2))
    m.apply({"op": "set", "owner": "rock", "shapes": [small]})
    shape = m["components"][0]["shapes"][0]
    m.apply({"op": "set", "owner": "rock", "shapes": [big, small]})
    assert (shape.pointer, shape["radius"]) == ("/components/0/shapes/1", 1)


def test_an_edit_through_a_view_is_seen_by_the_next_lookup(harbor):
    m = dhmap.Map(harbor)
    m.record("gate")["name"] = "door"
    m.apply({"op": "disable", "owner": "door"})
    assert m.collider("door")["state"] == "off"


def test_owners_have_colliders(harbor):
    m = dhmap.Map(harbor)
    gate, _ = m.owners()
    assert (gate.address, gate.kind, gate.pointer) == (dhmap.Address("b1"), "brush", "/objects/0")
    assert m.collider(gate.address) is None
    assert m.effective_collider("gate")["state"] == "solid"


def test_a_diff_has_the_edits_that_make_it(harbor):
    old, new = dhmap.Map(harbor), dhmap.Map(harbor)
    new.apply({"op": "disable", "owner": "pier"})
    diff = old.diff(new)
    assert [(it.name, it.fields) for it in diff.owners] == [("pier", ["state"])]
    old.apply(diff.edits)
    assert not old.diff(new)
    new.record("bell")["position"][1] = 6
    [bell] = old.diff_all(new)
    assert (bell.name, bell.change, bell.fields[0].after) == ("bell", "changed", [0, 6, 0])
    assert not old.diff_all(old)
    new.record("bell").set_comment("at dusk")
    assert [field.is_comment for field in old.diff_all(new)[0].fields] == [True, False]


def test_check_places_what_it_finds(harbor):
    [found] = dhmap.Map(harbor.replace("b2", "b1")).check()
    assert (found.severity, found.code, found.line, found.column) == (
        "error",
        "duplicate-id",
        6,
        34,
    )


def test_a_layout_and_a_style_are_taken():
    m = dhmap.Map('{ "$type": "prop", "label": "a" }', layout={"nameKey": "label"}, style="aligned")
    assert (m.record("a").pointer, m.style) == ("", "aligned")
    with pytest.raises(ValueError, match="aligned"):
        dhmap.Map("{}", style="pretty")


def test_an_error_has_its_diagnostics_and_can_be_pickled():
    with pytest.raises(dhmap.Error) as refusal:
        dhmap.Document('{\n  "é": 1 "b": 2\n}')
    for error in (refusal.value, pickle.loads(pickle.dumps(refusal.value))):
        assert (error.code, error.line, error.column) == ("syntax", 2, 9)
        assert error.diagnostics[0].message in str(error)


def test_an_edit_that_breaks_the_map_needs_force(harbor):
    m, twin = dhmap.Map(harbor), {"op": "replace", "path": "/objects/1/id", "value": "b1"}
    with pytest.raises(dhmap.Error) as refusal:
        m.patch(twin)
    assert (refusal.value.code, m.text) == ("duplicate-id", harbor)
    assert [found.code for found in m.patch(twin, force=True).warnings] == ["broken-record"]
    with pytest.raises(dhmap.Error):
        m.patch({**twin, "path": "/objects/2/id", "value": "B1"})


def test_a_refused_batch_names_its_edit_and_changes_nothing(harbor):
    m = dhmap.Map(harbor)
    with pytest.raises(dhmap.Error) as refusal:
        m.apply({"op": "disable", "owner": owner} for owner in ("gate", "peir"))
    [found] = refusal.value.diagnostics
    assert (found.code, found.edit_index, m.text) == ("unknown-owner", 1, harbor)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_keeps_its_encoding_and_line_endings(tmp_path, harbor, encoding):
    path, text = tmp_path / "hårbor.dh-map", harbor.replace("\n", "\r\n")
    path.write_bytes(text.encode(encoding))
    m = dhmap.Map.open(path)
    m.record("bell")["position"][1] += 1
    assert (m.path, m.save(), m.save()) == (path, True, False)
    assert path.read_bytes() == text.replace("5", "6").encode(encoding)


def test_a_file_that_changed_is_not_overwritten(tmp_path):
    path = tmp_path / "a.json"
    path.write_text("[1]")
    document = dhmap.Document.open(str(path))
    document[0] = 2
    path.write_text("[30]")
    with pytest.raises(dhmap.Error) as refusal:
        document.save()
    assert (refusal.value.code, path.read_text()) == ("changed-on-disk", "[30]")


def test_a_missing_file_is_the_cause_of_its_error(tmp_path):
    with pytest.raises(dhmap.Error) as refusal:
        dhmap.Map.open(tmp_path / "none")
    assert isinstance(refusal.value.__cause__, FileNotFoundError)
    assert refusal.value.diagnostics[0].file == tmp_path / "none"
    with pytest.raises(ValueError, match="open"):
        dhmap.Map("{}").save()


def test_settings_count_unless_they_are_declined(tmp_path):
    (tmp_path / ".dhmap.jsonc").write_text('{ "style": "aligned" }')
    (tmp_path / "a.dh-map").write_text("{}")
    options = [{}, {"settings": False}, {"style": "native"}]
    styles = [dhmap.Map.open(tmp_path / "a.dh-map", **it).style for it in options]
    assert styles == ["aligned", "native", "native"]


def test_settings_that_have_nothing_to_give_are_not_read(tmp_path):
    (tmp_path / ".dhmap.jsonc").write_text("{ broken")
    (tmp_path / "a.dh-map").write_text("{}")
    assert dhmap.Map.open(tmp_path / "a.dh-map", style="aligned", layout={}).text == "{}"
    with pytest.raises(dhmap.Error):
        dhmap.Map.open(tmp_path / "a.dh-map", style="aligned")


@pytest.mark.parametrize(
    "work",
    [
        lambda text, m: dhmap.Map(text),
        lambda text, m: m.check(),
        lambda text, m: m.diff_all(m),
        lambda text, m: m.apply({"op": "disable", "where": {"name": "none"}}),
        lambda text, m: dhmap.merge(text, text + "// ours", "// theirs\n" + text),
    ],
)
def test_long_work_releases_the_gil(work):
    text = "[" + ",\n".join(f'{{ "$type": "object", "id": "{n}" }}' for n in range(5000)) + "]"
    m, may_run, has_run = dhmap.Map(text), threading.Event(), []
    other = threading.Thread(target=lambda: may_run.wait() and has_run.append(True))
    # With so long a turn, the other thread runs only if this one lets go.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        may_run.set()
        assert any(work(text, m) is not None and has_run for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_a_map(harbor):
    m = dhmap.Map(harbor)

    def raise_often(record):
        for _ in range(100):
            record["position"][1] += 1
            m.check()

    threads = [threading.Thread(target=raise_often, args=[it]) for it in m.records()]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [record["position"][1] for record in m.records()] == [101, 100, 105]
