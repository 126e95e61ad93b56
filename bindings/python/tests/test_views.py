"""Views act as dicts and lists do, and stay with their values."""

import json
import random
import weakref
from collections.abc import MutableMapping, MutableSequence
from concurrent.futures import ThreadPoolExecutor

import pytest

import dhmap

ROWS = """[
  { "id": "a", "at": [1] }, // about a
  { "id": "b", "at": [2] }, // about b
  { "id": "c", "at": [3] } // about c
]"""

ON_A_LIST = [
    "it[1]", "it[-1]", "it[9]", "it[-9]", "it[10**30]",
    "it['a']", "it[1:3]", "it[::-2]", "len(it)", "list(it)",
    "list(reversed(it))", "2 in it", "it.index(1)", "it.index(7)", "it.count(1)", "it + [5]",
    "[5] + it", "it == [3, 1, 2, 1]", "it != (3, 1, 2, 1)", "repr(it)", "it.append(None)",
    "it.extend(it)", "it.insert(1, 'x')", "it.insert(-1, 'x')", "it.insert(-9, 'x')",
    "it.insert(9, 'x')", "it.pop()", "it.pop(0)", "it.pop(9)", "it.remove(1)", "it.remove(7)",
    "it.clear()", "it.reverse()", "it.sort()", "it.sort(key=lambda n: n % 2, reverse=True)",
    "it.__setitem__(-1, [0])", "it.__setitem__(4, 0)", "it.__setitem__(slice(1, 3), 'xyz')",
    "it.__setitem__(slice(0, 4, 2), [8, 9])", "it.__setitem__(slice(0, 4, 2), [8])",
    "it.__delitem__(-2)", "it.__delitem__(4)", "it.__delitem__(slice(None, None, -2))",
    "it.__iadd__([4])", "hash(it)", "it * 2", "2 * it", "it * 'x'", "it.__imul__(2)",
    "it[True]", "it[1.0]", "it.__setitem__(True, 'x')", "it.__setitem__('a', 0)",
    "it.__setitem__(-4, None)", "it.__setitem__(-5, 0)", "it.__setitem__(10**30, 0)",
    "it.__imul__(0)", "it < [3, 2]", "it >= [3]", "it < (3,)", "it + (5,)",
]  # fmt: skip

ON_A_DICT = [
    "it['a']", "it['z']", "it[0]", "it.get('z', 5)", "'n' in it", "0 in it", "len(it)", "list(it)",
    "list(reversed(it))", "list(it.values())", "list(it.items())", "it.keys() & {'a', 'z'}",
    "('a', 1) in it.items()", "dict(it)", "it == {'n': None, 'b': [2], 'a': 1}", "repr(it)",
    "it.pop('b')", "it.pop('z')", "it.pop('z', None)", "it.popitem()", "it.clear()",
    "it.update({'a': 2}, z=3)", "it.setdefault('a', 5)", "it.setdefault('z', []).append(1)",
    "it.__delitem__('a')", "it.__delitem__('z')", "hash(it)", "it | {'a': 2}", "{'a': 2} | it",
    "it | [('a', 2)]", "it.__ior__({'z': 2})", "it.__ior__([('a', 2)])",
]  # fmt: skip


def outcome(code, it):
    try:
        return eval(code)
    except (LookupError, TypeError, ValueError) as error:
        return type(error)


@pytest.mark.parametrize(
    ("text", "code"),
    [("[3, 1, 2, 1]", code) for code in ON_A_LIST]
    + [('{ "a": 1, "b": [2], "n": null }', code) for code in ON_A_DICT],
)
def test_a_view_acts_as_a_list_or_a_dict_does(text, code):
    document, plain = dhmap.Document(text), json.loads(text)
    assert isinstance(document.root, MutableSequence if text[0] == "[" else MutableMapping)
    assert outcome(code, document.root) == outcome(code, plain)
    assert json.dumps(json.loads(document.text)) == json.dumps(plain)


def test_one_number_is_all_that_is_written():
    text = '{\r\n\t"at":  [ 1.50,2 /* y */, 3e0 ], // here\r\n}'
    document = dhmap.Document(text)
    document["at"][1] += 1
    assert document.text == text.replace("2", "3")


@pytest.mark.parametrize(
    "edit",
    [
        lambda rows: rows.root.insert(0, {"id": "z"}),
        lambda rows: rows.root.pop(0),
        lambda rows: rows.root.move(0, -1),
        lambda rows: rows.root.move(1, 0),
        lambda rows: rows.root.sort(key=lambda row: row["id"] != "b"),
        lambda rows: rows.root.reverse(),
        lambda rows: rows.root.__setitem__(slice(None), [rows[2], rows[1]]),
        lambda rows: rows.update([{"id": "b", "at": [2], "new": 1}, {"id": "a"}]),
        lambda rows: rows.patch({"op": "move", "from": "/1", "path": "/0/inner"}),
        lambda rows: rows.patch({"op": "copy", "from": "/1", "path": "/0"}),
    ],
)
def test_a_view_follows_its_value(edit):
    rows = dhmap.Document(ROWS)
    b, at = rows[1], rows[1]["at"]
    edit(rows)
    at[0] = 77
    assert (b["id"], b["at"], rows.at(b.pointer)) == ("b", [77], b)
    assert rows.text.count("77") == 1


@pytest.mark.parametrize(
    "edit",
    [
        lambda rows: rows.__delitem__(1),
        lambda rows: rows.root.clear(),
        lambda rows: rows.__setitem__(1, {"id": "b", "at": [2]}),
        lambda rows: rows.__setitem__(slice(1, 2), [{"id": "b", "at": [5]}]),
        lambda rows: rows.root.set_jsonc(1, '{ "at": [2] }'),
        lambda rows: rows.update([{"id": it, "at": [2]} for it in "azc"]),
        lambda rows: rows.update(None),
        lambda rows: rows.patch({"op": "replace", "path": "/1", "value": {"at": [2]}}),
        lambda rows: rows.patch(
            [{"op": "remove", "path": "/1"}, {"op": "add", "path": "/1", "value": rows[1]}]
        ),
    ],
)
def test_a_view_of_what_is_gone_raises_and_edits_nothing(edit):
    rows = dhmap.Document(ROWS)
    b, at = rows[1], rows[1]["at"]
    edit(rows)
    text = rows.text
    uses = [lambda: b["id"], lambda: b.get("id"), lambda: b.update(x=1), lambda: at.append(1)]
    for use in [*uses, lambda: len(at), lambda: list(at), lambda: at.set_comment("x")]:
        with pytest.raises(dhmap.GoneError):
            use()
    assert (b.is_gone, repr(b), rows.text) == (True, "<Object that is gone>", text)


def test_a_refused_patch_leaves_every_view_as_it_was():
    rows = dhmap.Document(ROWS)
    views = list(rows)
    remove, move = {"op": "remove", "path": "/0"}, {"op": "move", "from": "/0", "path": "/-"}
    with pytest.raises(dhmap.Error):
        rows.patch([remove, move, {"op": "remove", "path": "/9"}])
    assert [view.pointer for view in views] == ["/0", "/1", "/2"]


def test_views_outlast_megabytes_of_edits():
    rows = dhmap.Document(ROWS)
    a, _, c = rows
    for letter in "pqrstuvw":
        a["filler"] = letter * 400_000
    assert (a["filler"][0], c.pointer) == ("w", "/2")


def test_an_empty_list_keeps_its_view_when_it_is_filled():
    document = dhmap.Document('{ "tags": [] }')
    tags = document["tags"]
    tags[:] = ["wet"]
    tags.clear()
    document.update({"tags": ["dark"]})
    document["tags"] += ["cold"]
    assert tags == ["dark", "cold"]


def test_a_value_has_one_view_while_anyone_holds_it():
    rows = dhmap.Document(json.dumps([[n] for n in range(500)])).root
    held, forgotten = rows[::7], weakref.ref(rows[1])
    assert forgotten() is None
    assert [rows[n][0] for n in range(500)] == list(range(500))
    assert all(view is rows[7 * n] for n, view in enumerate(held))


@pytest.mark.parametrize("style", ["native", "aligned"])
@pytest.mark.parametrize(
    "new", [7, -(10**30), 2.0, 1.5, 1.8 + 0.1, True, None, 'a"é', "x" * 20_000]
)
def test_a_scalar_is_written_as_the_whole_value_would_be(new, style):
    text = '[\n  [ 1.50, true], // a\n  [0.30000000000000004,  "s"],\n  [   20, null]\n]'
    for row, column in [(2, 1), (0, 0), (1, 0), (1, 1), (2, 0), (0, 1)]:
        by_item, whole = dhmap.Document(text, style=style), dhmap.Document(text, style=style)
        by_item[row][column] = new
        value = whole[row].unwrap()
        value[column] = new
        whole[row].assign(value)
        assert by_item.text == whole.text


def test_a_number_that_is_there_already_is_no_noise():
    document = dhmap.Document("[0.30000000000000004, 0]")
    document[0] = document[1] = 0.1 + 0.2
    assert document.text == "[0.30000000000000004, 0.3]"


def test_a_scalar_that_json_cannot_hold_changes_nothing():
    document = dhmap.Document("[1]")
    with pytest.raises(dhmap.Error):
        document[0] = float("nan")
    with pytest.raises(UnicodeError):
        document[0] = "\ud800"
    assert document.text == "[1]"


def test_a_swap_and_a_shuffle_lose_nothing():
    rows = dhmap.Document(ROWS).root
    before = rows.unwrap()
    rows[0], rows[2] = rows[2], rows[0]
    assert rows == before[::-1]
    random.Random(1).shuffle(rows)
    assert sorted(rows, key=lambda row: row["id"]) == before


def test_a_loop_may_remove_what_it_visits():
    rows = dhmap.Document(ROWS).root
    for row in rows:
        rows.remove(row)
    assert rows == []


def test_sorting_takes_the_comments_along():
    rows = dhmap.Document(ROWS).root
    rows.sort(key=lambda row: -row["at"][0])
    assert [(row["id"], row.comment()) for row in rows] == [(it, f"about {it}") for it in "cba"]


@pytest.mark.parametrize(
    "code",
    [
        "it.reverse()",
        "it.sort(key=len, reverse=True)",
        "it[:] = it[::-1]",
        "it[:] = it[1:]",
        "it[0:0] = [[]]",
        "it[1:3] = [[], it[1], []]",
        "it[::3] = [it[3], []]",
    ],
)
def test_elements_that_are_equal_keep_their_own_views(code):
    plain = [[], [], [1], []]
    root = dhmap.Document(json.dumps(plain)).root
    pairs = list(zip(plain, root))
    for it in (plain, root):
        exec(code, {"it": it})
    pointers = {id(element): f"/{at}" for at, element in enumerate(plain)}
    for element, view in pairs:
        assert (None if view.is_gone else view.pointer) == pointers.get(id(element))
    assert root == plain


def test_reversing_keeps_each_spelling_and_comment():
    document = dhmap.Document("[\n  1.0, // a\n  1, // b\n  1e999 // c\n]")
    document.root.reverse()
    assert document.text == "[\n  1e999, // c\n  1, // b\n  1.0 // a\n]"


def test_threads_that_pop_each_get_other_elements():
    root = dhmap.Document(json.dumps(list(range(2000)))).root
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(root.pop, [0] * 2000)) == list(range(2000))


def test_members_are_placed_and_renamed():
    document = dhmap.Document('{ "a": [1.0] /* one */ }')
    a = document["a"]
    document.root.insert(0, "first", True)
    document.root.rename("a", "b/c")
    assert (document.text, a.pointer) == ('{ "first": true, "b/c": [1.0] /* one */ }', "/b~1c")


def test_comments_are_read_written_and_removed():
    document = dhmap.Document('{\n  "fog": 1\n}')
    document.root.set_comment("thin", key="fog")
    document.root.set_comment("*/ one\ntwo", key="fog", place="leading")
    assert document.text == '{\n  // */ one\n  // two\n  "fog": 1 // thin\n}'
    assert document.root.comment("fog", place="leading") == "*/ one\ntwo"
    document.root.remove_comment("fog", place="leading")
    document.root.remove_comment("fog")
    assert (document.text, document.root.comment("fog")) == ('{\n  "fog": 1\n}', None)
    with pytest.raises(KeyError):
        document.root.comment("haze")
    with pytest.raises(ValueError, match="leading"):
        document.root.comment("fog", place="above")


def test_a_comment_that_goes_is_reported():
    document = dhmap.Document('{ "a": [1 /* one */], "b": [2 /* two */] }')
    del document["a"]
    document.update({"b": 0})
    assert document.dropped_comments == ["/* one */", "/* two */"]


@pytest.mark.parametrize("seed", range(20))
def test_views_agree_with_the_objects_of_a_plain_list(seed):
    rng = random.Random(seed)
    document, model, seen = dhmap.Document("[\n]"), [], []
    rows = document.root
    for number in range(60):
        choice, at, to = rng.randrange(6), *(rng.randrange(len(model) or 1) for _ in "ab")
        if choice < 2 or not model:
            model.insert(at, {"id": f"r{number}", "n": 0})
            rows.insert(at, model[at])
            seen.append((model[at], rows[at]))
        elif choice == 2:
            del model[at], rows[at]
        elif choice == 3:
            model.insert(to, model.pop(at))
            rows.move(at, to)
        else:
            rng.shuffle(model)
            model[at]["n"] += 1
            document.update(model)
        for plain, view in seen:
            assert view.pointer == f"/{model.index(plain)}" if plain in model else view.is_gone
        assert json.loads(document.text) == model


def test_align_lines_up_a_table_and_its_views_stay():
    doc = dhmap.Document("[\n[1,   2],\n[3456, 7]\n]")
    row = doc.at("/0")
    assert doc.align().text_edits
    row[1] = 9
    assert doc.text == "[\n[1,    9],\n[3456, 7]\n]"
