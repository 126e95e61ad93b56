"""Values on their way in and out."""

import collections
import copy
import enum
import json
import types

import pytest

import dhmap

SCALARS = [None, True, False, 0, 1, -1, 2**63, -(2**64) - 1, 10**40 + 1, 0.1, -2.5e-30, 1e300]
STRINGS = ["", 'a "b" \\', "*/ // \n\r\t\0", "é😀\u2028", "~0/"]


@pytest.mark.parametrize("value", SCALARS + STRINGS)
def test_a_scalar_survives_with_its_type(value):
    document = dhmap.Document('{ "old": [] }')
    document["old"] = value
    document["new"] = {"in": [value]}
    for found in (document["old"], document["new"]["in"][0], json.loads(document.text)["old"]):
        assert (type(found), found) == (type(value), value)


def test_an_integer_has_no_limit_of_digits():
    document = dhmap.Document("[0]")
    document[0] = 10**5000
    document[0] += 1
    assert document.text == f"[1{'0' * 4999}1]"


def test_a_bool_is_not_a_number():
    document = dhmap.Document("[1, true, 0]")
    document.update([True, 1, False])
    assert document.text == "[true, 1, false]"


def test_an_equal_number_keeps_its_spelling():
    document = dhmap.Document('{ "a": 1.50, "b": 1e2, "c": "\\u0041" }')
    assert not document.update({"a": 1.5, "b": 100, "c": "A"})


@pytest.mark.parametrize("key", [*STRINGS, "-", "0"])
def test_any_string_is_a_key(key):
    document = dhmap.Document("{}")
    document[key] = {key: 1}
    document[key][key] += 1
    assert json.loads(document.text) == {key: {key: 2}}


def test_other_containers_are_written_as_their_like():
    level = enum.IntEnum("Level", "LOW")
    ordered = collections.OrderedDict(a=1, b=2)
    ordered.move_to_end("a")
    document = dhmap.Document("0")
    document.update([(1, 2), range(2), types.MappingProxyType({"a": level.LOW}), ordered])
    assert json.dumps(document.unwrap()) == '[[1, 2], [0, 1], {"a": 1}, {"b": 2, "a": 1}]'


@pytest.mark.parametrize("value", [{1: 2}, b"bytes", {1}, object(), 1j])
def test_what_json_lacks_is_a_type_error(value):
    document = dhmap.Document("[0]")
    with pytest.raises(TypeError):
        document[0] = [value]
    assert document.text == "[0]"


def test_nan_and_a_value_that_holds_itself_are_refused():
    loop = []
    loop.append(loop)
    document = dhmap.Document("[0]")
    for value, code in [(float("nan"), "bad-number"), (-1e999, "bad-number"), (loop, "too-deep")]:
        with pytest.raises(dhmap.Error) as refusal:
            document.patch({"op": "add", "path": "/0", "value": value})
        assert refusal.value.code == code


def test_half_a_surrogate_pair_is_read_and_never_made_another_character():
    text = '["\\ud800", "\ufffd"]'
    document = dhmap.Document(text)
    assert document.unwrap() == json.loads(text)
    with pytest.raises(UnicodeEncodeError):
        document.update(document.unwrap())
    assert document.text == text


def test_a_copy_of_a_view_is_plain_and_a_copy_of_a_document_is_its_own():
    document = dhmap.Document('{ "a": { "b": [1] } }')
    for plain in (copy.copy(document["a"]), copy.deepcopy(document["a"]), document["a"].copy()):
        assert (type(plain), type(plain["b"])) == (dict, list)
    other = copy.deepcopy(document)
    other["a"]["b"][0] = 2
    assert (document, other) == ({"a": {"b": [1]}}, {"a": {"b": [2]}})


def test_a_repeated_key_is_an_error_only_where_it_counts():
    document = dhmap.Document('{ "a": 1, "a": 2, "b": 3 }')
    document["b"] += 1
    for read in (lambda: document["a"], document.unwrap, lambda: list(document)):
        with pytest.raises(dhmap.Error, match="repeated"):
            read()


def test_a_scalar_root_is_read_and_not_indexed():
    document = dhmap.Document('"ab" // c')
    assert (document.root, document.unwrap()) == ("ab", "ab")
    with pytest.raises(TypeError):
        document[0]
