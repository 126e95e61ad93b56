"""A view brings its comments and its spelling to where it is written."""

import copy
import json
import random

import pytest

import dhmap

ROWS = """[
  // above a
  { "id": "a", "at": 1.50 }, // behind a
  { "id": "b", /* inside b */ "at": 2.0 },
  { "id": "c", "at": 3e0 } // behind c
]"""


def test_a_swap_takes_comments_and_spelling_along():
    document = dhmap.Document(ROWS)
    rows = document.root
    rows[0], rows[2] = rows[2], rows[0]
    assert document.text.splitlines()[1:-1] == [
        '  { "id": "c", "at": 3e0 }, // behind c',
        '  { "id": "b", /* inside b */ "at": 2.0 },',
        "  // above a",
        '  { "id": "a", "at": 1.50 } // behind a',
    ]
    assert document.dropped_comments == []


@pytest.mark.parametrize("seed", range(10))
def test_a_shuffle_leaves_each_comment_with_its_record(seed):
    document = dhmap.Document(ROWS)
    random.Random(seed).shuffle(document.root)
    assert sorted(document.text.replace(",", "").splitlines()) == sorted(
        ROWS.replace(",", "").splitlines()
    )
    assert document.dropped_comments == []


@pytest.mark.parametrize(
    "code",
    [
        "it['list'].append(view)",
        "it['list'].insert(0, view)",
        "it['list'] += [view]",
        "it['list'][:] = [view]",
        "it['new'] = view",
        "it['old'] = view",
        "it['new'] = {'deep': [view]}",
        "it['old'].assign(view)",
        "it.update(new=view)",
        "it |= {'new': view}",
        "document.update({'new': view})",
    ],
)
def test_a_view_of_another_document_brings_its_text(code):
    source = dhmap.Document('[{\n  "at": 1.50, // meters\n  "id": "\\u0061"\n}]')
    document = dhmap.Document('{\n  "list": [],\n  "old": { "at": 0 }\n}')
    exec(code, {"document": document, "it": document.root, "view": source[0]})
    assert '"at": 1.50, // meters\n' in document.text
    assert '"\\u0061"' in document.text


def test_update_brings_the_comments_of_each_member():
    source = dhmap.Document('{\n  // height\n  "y": 2.50 // meters\n}')
    document = dhmap.Document('{\n  "x": 1\n}')
    document.root.update(source.root)
    assert document.text == '{\n  "x": 1,\n  // height\n  "y": 2.50 // meters\n}'


def test_noise_is_not_written_and_what_was_spelled_out_is():
    document = dhmap.Document("[1.80, 0.30000000000000004, 0, 0]")
    document[0] += 0.1
    document[2] = document[1]
    document.root.set_jsonc(3, "1.9000000000000001")
    assert document.text == "[1.9, 0.30000000000000004, 0.30000000000000004, 1.9000000000000001]"


ON_A_LIST = [
    "it.append(new)", "it.insert(i, new)", "it.extend([new, 1])", "it.pop(i)", "it.reverse()",
    "it.remove(new)", "it[i] = new", "del it[i]", "del it[i:j]", "it[i:j] = [new]", "it += [new]",
    "it[i], it[j] = it[j], it[i]", "it[::2] = it[::2][::-1]", "it[:] = it[i:] + it[:i]",
    "it.sort(key=json.dumps)", "it *= j % 2 + (len(it) < 4)", "it.append(it.pop(i))",
    "it[i] = it[j]",
]  # fmt: skip

ON_A_DICT = [
    "it[k] = new", "del it[k]", "it.pop(k)", "it.popitem()", "it.setdefault(k, new)",
    "it.update({k: new})", "it |= {k: new, m: 1}", "it[k], it[m] = it[m], it[k]",
    "it[k] = it.pop(m)", "it[k] = it[m]",
]  # fmt: skip


def outcome(code, names):
    try:
        return exec(code, {"json": json, **names})
    except (LookupError, ValueError) as error:
        return type(error)


@pytest.mark.parametrize("seed", range(40))
def test_views_agree_with_dicts_and_lists_under_random_operations(seed):
    rng = random.Random(seed)
    document = dhmap.Document(f'{{ "a": {ROWS},\n  "b": {{ "c": [1, 2] }} // b\n}}')
    model = document.unwrap()
    for number in range(80):
        view, plain = document.root, model
        while plain and rng.random() < 0.7:
            step = rng.choice(list(plain) if isinstance(plain, dict) else range(len(plain)))
            if isinstance(plain[step], (dict, list)):
                view, plain = view[step], plain[step]
        code = rng.choice(ON_A_DICT if isinstance(plain, dict) else ON_A_LIST)
        new = rng.choice([number, f"s{number}", None, [number, [0.5]], {"a": {"b": number}}])
        names = {"i": rng.randint(-4, 4), "j": rng.randint(-4, 4), "new": new}
        names.update(k=rng.choice("abcd"), m=rng.choice("abcd"))
        on_view = outcome(code, {**names, "it": view})
        assert on_view == outcome(code, {**copy.deepcopy(names), "it": plain}), code
        assert dhmap.Document(document.text).unwrap() == model, code
        # JSON has no aliases, and a new key stands where the file's habits have it.
        model = document.unwrap()
