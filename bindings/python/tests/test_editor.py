import pytest

import dhmap

DISABLE = {"op": "disable", "owner": "gate"}


def test_edits_are_marked_saved_and_undone(tmp_path, harbor):
    path = tmp_path / "harbor.dh-map"
    path.write_bytes(harbor.encode())
    editor = dhmap.Editor.open(path)
    editor.apply([DISABLE, {"op": "delete", "owner": "bell"}])
    assert [(it.name, it.record_change) for it in editor.marks()] == [
        ("gate", None),
        ("bell", "removed"),
    ]
    assert (editor.mark("gate").fields, editor.mark("pier")) == (["state"], None)
    assert (editor.collider("gate")["state"], editor.baseline().collider("gate")) == ("off", None)

    saved = editor.save()
    assert saved.dropped_comments == ["// at noon"]
    assert (path.read_bytes().decode(), editor.is_modified) == (editor.text, False)

    assert dhmap.Address("b1") in editor.undo()
    assert (editor.undo(), editor.can_undo, editor.can_redo) == (None, False, True)
    editor.save_as(tmp_path / "copy.dh-map")
    assert editor.path.read_bytes().decode() == harbor


def test_a_group_is_one_step_and_an_exception_cancels_it(harbor):
    editor = dhmap.Editor(harbor)
    with editor.group():
        editor.apply(DISABLE)
        editor.apply({"op": "disable", "owner": "pier"})
    assert len(editor.undo()) == 2

    def fail():
        with editor.group():
            editor.apply(DISABLE)
            editor.apply({"op": "disable", "owner": "none"})

    with pytest.raises(dhmap.Error):
        fail()
    assert editor.marks() == []


@pytest.mark.parametrize(("side", "state"), [("ours", "off"), ("theirs", "trigger")])
def test_a_conflict_is_settled_before_a_save(harbor, side, state):
    editor, theirs = dhmap.Editor(dhmap.Map(harbor)), dhmap.Map(harbor)
    editor.apply(DISABLE)
    theirs.apply({"op": "set", "owner": "gate", "state": "trigger"})
    assert editor.reload(theirs.text)
    [conflict] = editor.conflicts()
    assert (conflict.ours, conflict.cause.code) == ("off", "conflict")
    with pytest.raises(dhmap.Error):
        editor.save()
    editor.settle(conflict.address, side)
    editor.save()
    assert dhmap.Map(editor.text).collider("gate")["state"] == state


def test_a_conflict_outside_the_collider_has_its_three_values():
    def text(gain):
        return f'{{ "$type": "sound", "name": "bell", "gain": {gain} }}'

    editor = dhmap.Editor(text(1))
    louder = {"op": "replace", "path": "/gain", "value": 2}
    editor.apply({"op": "patch", "owner": "bell", "patch": [louder]})
    editor.reload(text(3))
    [gain] = editor.conflicts()
    assert (gain.pointer, gain.base, gain.ours, gain.theirs) == ("/gain", 1, 2, 3)


def test_steps_have_names_and_a_deleted_file_is_written_again(tmp_path, harbor):
    path = tmp_path / "harbor.dh-map"
    path.write_bytes(harbor.encode())
    editor = dhmap.Editor.open(path)
    editor.apply(DISABLE)
    with editor.group("Close the pier"):
        editor.apply({"op": "disable", "owner": "pier"})
    editor.undo()
    assert (editor.undo_name, editor.redo_name) == ("Disable gate", "Close the pier")

    path.unlink()
    assert (editor.refresh(), editor.is_deleted) == (True, True)
    editor.save()
    assert (path.read_bytes().decode(), editor.is_deleted) == (editor.text, False)


def test_a_refused_undo_raises():
    def text(ours, theirs):
        return f'[{{ "$type": "a", "id": "a", "k": 0, "k": 0, "x": {ours}, "y": {theirs} }}]'

    editor = dhmap.Editor(text(1, 1))
    editor.apply({"op": "patch", "owner": "a", "patch": [{"op": "add", "path": "/x", "value": 2}]})
    editor.save()
    editor.reload(text(2, 2))
    with pytest.raises(dhmap.Error, match="repeated"):
        editor.undo()
