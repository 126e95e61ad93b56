import signal
import threading

import pytest

import dhmap


@pytest.fixture
def maps(tmp_path, harbor):
    for name in ("a.dh-map", "b.dh-map", "c.dh-map"):
        (tmp_path / name).write_bytes(harbor.encode())
    (tmp_path / "package.json").write_text("{}")
    return tmp_path


def changed(maps):
    return [path.stem for path in sorted(maps.glob("*.dh-map")) if "[0, 6, 0]" in path.read_text()]


def raise_the_bell(m, path):
    m.record("bell")["position"][1] += 1


def fail_at_b(m, path):
    raise_the_bell(m, path)
    return 1 / (path.stem != "b")


def test_a_run_gives_a_diff_and_saves_only_when_told(maps):
    preview = dhmap.migrate(maps, raise_the_bell)
    assert str(preview) == "3 would change, 0 unchanged, 1 skipped, 0 failed"
    assert (preview.diff.count("[0, 6, 0]"), preview.count("changed")) == (3, 3)
    assert (preview.written, changed(maps)) == ([], [])

    summary = dhmap.migrate([str(maps)], raise_the_bell, write=True, exclude="b.*")
    assert (summary.written, changed(maps)) == ([maps / "a.dh-map", maps / "c.dh-map"], ["a", "c"])


def test_an_exception_refuses_the_run_and_keeps_its_traceback(maps):
    with pytest.raises(ZeroDivisionError) as raised:
        dhmap.migrate(maps, fail_at_b, write=True)
    assert (raised.traceback[-1].name, changed(maps)) == ("fail_at_b", [])


def test_a_run_that_keeps_going_reports_the_exception(maps):
    summary = dhmap.migrate(maps, fail_at_b, write=True, keep_going=True)
    [failed] = (file for file in summary.files if file.status == "failed")
    assert isinstance(failed.exception, ZeroDivisionError)
    assert (failed.path.stem, failed.diagnostics[0].code) == ("b", "script")
    assert changed(maps) == ["a", "c"]


def test_ctrl_c_ends_even_a_run_that_keeps_going(maps):
    def interrupt_at_c(m, path):
        raise_the_bell(m, path)
        if path.stem == "c":
            signal.raise_signal(signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            dhmap.migrate(maps, interrupt_at_c, write=True, keep_going=True)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert changed(maps) == []


def test_a_broken_map_refuses_the_run(maps):
    (maps / "d.dh-map").write_text("{")
    with pytest.raises(dhmap.Error) as refusal:
        dhmap.migrate(maps, raise_the_bell, write=True)
    assert (refusal.value.diagnostics[0].file, changed(maps)) == (maps / "d.dh-map", [])


def test_a_map_is_lent_in_order_on_the_callers_thread_and_no_longer(maps):
    seen = []
    dhmap.migrate(maps, lambda m, path: seen.append((path.stem, threading.get_ident(), m, m.root)))
    assert [it[:2] for it in seen] == [(name, threading.get_ident()) for name in "abc"]
    *_, m, root = seen[0]
    for use in (lambda: m.text, lambda: root.update(a=1)):
        with pytest.raises(dhmap.GoneError):
            use()


def test_a_refusal_that_the_function_catches_leaves_its_other_edits(maps):
    def script(m, path):
        bell = m.record("bell")
        with pytest.raises(dhmap.Error):
            m.patch([{"op": "remove", "path": "/objects/2"}, {"op": "remove", "path": "/none"}])
        bell["position"][1] += 1

    dhmap.migrate(maps, script, write=True)
    assert changed(maps) == ["a", "b", "c"]
