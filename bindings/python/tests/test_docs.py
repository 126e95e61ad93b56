"""The manual says what the package does."""

import doctest
import inspect
import re
import shutil
from pathlib import Path

import dhmap

ROOT = Path(__file__).parents[3]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def test_the_examples_give_what_they_show(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "maps", tmp_path / "maps")
    monkeypatch.chdir(tmp_path)
    session = "\n".join(blocks("docs/python.md", "pycon"))
    test = doctest.DocTestParser().get_doctest(session, {}, "docs/python.md", None, 0)
    for results in (doctest.DocTestRunner().run(test), doctest.testmod(dhmap)):
        assert results.attempted
        assert not results.failed


def test_the_readme_s_examples_run(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for block in blocks("README.md", "python"):
        exec(block, {})


def test_every_public_name_has_a_docstring():
    for name in set(dhmap.__all__) - {"Side", "Style"}:
        item = getattr(dhmap, name)
        assert not item.__doc__.startswith(f"{name}("), "that is a dataclass's own"
        for member_name, member in vars(item).items():
            if inspect.isroutine(member) or isinstance(member, property):
                assert member_name.startswith("_") or member.__doc__, f"{name}.{member_name}"
