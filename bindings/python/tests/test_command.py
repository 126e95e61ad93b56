"""The command that the wheel brings."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import dhmap

SCRIPT = [Path(sysconfig.get_path("scripts")) / "dhmap"]


def run(command, *arguments, **options):
    return subprocess.run([*command, *arguments], capture_output=True, text=True, **options)


@pytest.mark.parametrize("command", [SCRIPT, [sys.executable, "-m", "dhmap"]])
def test_it_has_the_version_and_the_exit_statuses_of_the_binary(command):
    assert run(command, "--version").stdout == f"dhmap {dhmap.__version__}\n"
    assert run(command, "check", "-", input="{").returncode == 1
    wrong = run(command, "chekc")
    assert wrong.returncode == 2
    assert "Usage: dhmap " in wrong.stderr


def test_it_edits_a_file_and_a_pipe(tmp_path, harbor):
    path, edit = tmp_path / "a b é.dh-map", '{ "op": "disable", "owner": "gate" }'
    path.write_bytes(harbor.encode())
    assert run(SCRIPT, "apply", "-e", edit, path, "--write").returncode == 0
    assert dhmap.Map.open(path).collider("gate")["state"] == "off"
    # The last line has no ending, so nothing but the command's own flush writes it.
    piped = run(SCRIPT, "apply", "-e", edit, "-", "--stdout", input=harbor.rstrip())
    assert piped.stdout == path.read_text().rstrip()
