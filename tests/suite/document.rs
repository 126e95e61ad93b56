//! `Document` and `Patch`, with no collider in sight.

use std::collections::BTreeMap;

use dhmap::{Code, Document, Patch};
use serde::Serialize;
use serde_json::{Value, json};

fn open(text: &str) -> Document {
    text.parse().unwrap()
}

/// The text that a value gets in the place of a `null`.
fn spelled(value: &(impl Serialize + ?Sized)) -> Result<String, Code> {
    let mut document = open("null");
    document.set("", value).map(|_| document.text()).map_err(|error| error.code())
}

/// What a patch makes of a value. A refusal must leave the text as it was.
fn patched(before: Value, patch: Value) -> Result<Value, Code> {
    let mut document = open(&format!("{before:#}"));
    let outcome = Patch::parse(patch.to_string()).and_then(|patch| document.patch(&patch));
    if let Err(error) = outcome {
        assert_eq!(document.text(), format!("{before:#}"));
        return Err(error.code());
    }
    let after = serde_json::from_str(&document.text()).unwrap();
    assert_eq!(document.get("").unwrap().as_ref(), Some(&after));
    Ok(after)
}

#[test]
fn a_pointer_escapes_only_tilde_and_slash() {
    let document = open(
        r#"{ "": { "": 0 }, "m/s": 1, "~": 2, "~1": 3, "50%": 4, "\\\"": 5, " ": 6, "\u00e9": 7, "0": 8, "-": 9 }"#,
    );
    let pointers = ["//", "/m~1s", "/~0", "/~01", "/50%", "/\\\"", "/ ", "/é", "/0", "/-"];
    for (value, pointer) in pointers.into_iter().enumerate() {
        assert_eq!(document.get(pointer).unwrap(), Some(json!(value)), "{pointer}");
    }
    for malformed in ["m", "#/0", "/~", "/~2"] {
        assert_eq!(document.get(malformed).unwrap_err().code(), Code::BadPointer, "{malformed}");
    }
}

#[test]
fn a_pointer_that_leads_nowhere_gets_nothing() {
    let document = open(r#"{ "list": [10, 20], "text": "ab", "none": null }"#);
    assert_eq!(document.get("/list/1").unwrap(), Some(json!(20)));
    assert_eq!(document.get("/none").unwrap(), Some(Value::Null));
    let indexes = ["2", "-", "01", "+1", "-1", "1e0", "", "99999999999999999999999"];
    let others = ["/List", "/text/0", "/none/a", "/gone/a"].map(String::from);
    for pointer in indexes.map(|index| format!("/list/{index}")).iter().chain(&others) {
        assert_eq!(document.get(pointer).unwrap(), None, "{pointer}");
    }
}

#[test]
fn a_repeated_key_blocks_only_what_has_to_follow_it() {
    let mut document = open(r#"{ "a": 1, "a": 2, "b": 3 }"#);
    assert_eq!(document.get("/a").unwrap_err().code(), Code::RepeatedKey);
    assert_eq!(document.remove("/a").unwrap_err().code(), Code::RepeatedKey);
    document.set("/b", &4).unwrap();
    assert_eq!(document.text(), r#"{ "a": 1, "a": 2, "b": 4 }"#);
}

#[test]
fn set_changes_an_element_and_insert_shifts_it() {
    let mut document = open(r#"{ "a": [1, 2] }"#);
    document.set("/a/0", &7).unwrap();
    document.insert("/a/0", &6).unwrap();
    document.set("/a/3", &8).unwrap();
    document.set("/a/-", &9).unwrap();
    document.insert("/b", &0).unwrap();
    document.insert("/b", &1).unwrap();
    assert_eq!(document.to_string(), r#"{ "a": [6, 7, 2, 8, 9], "b": 1 }"#);
    for pointer in ["/a/6", "/c/d", "/b/0"] {
        assert_eq!(document.set(pointer, &0).unwrap_err().code(), Code::NotFound, "{pointer}");
    }
}

#[test]
fn remove_and_move_report_their_edits_and_dropped_comments() {
    let mut document = open(r#"{ "a": [1 /* é */], "b": 2.0, "c": [] }"#);
    let changes = document.remove("/a").unwrap();
    let [edit] = changes.text_edits() else { panic!("{changes:?}") };
    assert_eq!(
        (edit.range(), edit.old_text(), edit.new_text()),
        (2..21, r#""a": [1 /* é */], "#, "")
    );
    let [comment] = changes.dropped_comments() else { panic!("{changes:?}") };
    assert_eq!((comment.offset(), comment.text()), (10, "/* é */"));

    document.move_value("/b", "/c/-").unwrap();
    assert_eq!(document.text(), r#"{ "c": [2.0] }"#);
    assert_eq!(document.remove("/b").unwrap_err().code(), Code::NotFound);
}

#[test]
fn a_struct_is_written_by_its_differences() {
    #[derive(Serialize)]
    enum Fog {
        Linear { far: f32 },
    }
    #[derive(Serialize)]
    struct Sky {
        tint: (f32, f32),
        fog: Fog,
        moon: Option<char>,
    }
    let before =
        "{\n  \"fog\": { \"Linear\": { \"far\": 80.0 } }, // m\n  \"tint\": [0.10,  0.20]\n}";
    let sky = Sky { tint: (0.1, 0.3), fog: Fog::Linear { far: 80.0 }, moon: None };
    let mut document = open(before);
    document.set("", &sky).unwrap();
    assert_eq!(document.text(), before.replace("0.20]", "0.3],\n  \"moon\": null"));
    assert!(document.set("", &sky).unwrap().is_empty());
}

#[test]
fn numbers_come_out_short_and_integers_whole() {
    assert_eq!(spelled(&[0.1_f32, 16.0, -0.0, 1e-7]).unwrap(), "[0.1, 16, 0, 0.0000001]");
    assert_eq!(spelled(&[f64::from(0.1_f32), 5e-324]).unwrap(), "[0.10000000149011612, 5e-324]");
    assert_eq!(spelled(&u128::MAX).unwrap(), u128::MAX.to_string());
    assert_eq!(spelled(&i64::MIN).unwrap(), i64::MIN.to_string());

    // These two are one `f64`.
    let mut document = open("9007199254740992");
    document.set("", &9_007_199_254_740_993_u64).unwrap();
    assert_eq!(document.get("").unwrap(), Some(json!(9_007_199_254_740_993_u64)));
    assert_eq!(open("[1e999]").get("").unwrap_err().code(), Code::BadNumber);
}

#[test]
fn values_that_json_cannot_hold_are_refused_at_any_depth() {
    #[derive(Serialize)]
    struct Wrapper {
        inner: Option<f32>,
    }
    assert_eq!(spelled(&f64::NAN), Err(Code::BadNumber));
    assert_eq!(spelled(&[Wrapper { inner: Some(f32::INFINITY) }]), Err(Code::BadNumber));
    assert_eq!(spelled(&BTreeMap::from([("a", (1, f64::NEG_INFINITY))])), Err(Code::BadNumber));
    assert_eq!(spelled(&BTreeMap::from([((1, 2), 3)])), Err(Code::WrongType));
}

#[test]
fn text_stays_text_in_keys_and_strings() {
    let mut document = open("{}");
    document.set("/\"~1*~1\n", "\\ */ \u{0}\u{1b}\té😀").unwrap();
    assert_eq!(document.text(), r#"{ "\"/*/\n": "\\ */ \u0000\u001b\té😀" }"#);
}

#[test]
fn no_edit_nests_deeper_than_a_file_may() {
    let text = ["[".repeat(128), "]".repeat(128)].concat();
    let (mut document, innermost) = (open(&text), "/0".repeat(128));
    assert_eq!(document.set(&innermost, &json!([])).unwrap_err().code(), Code::TooDeep);
    assert_eq!(document.text(), text);
    document.set(&innermost, &1).unwrap();
}

#[test]
fn l8_a_new_line_takes_the_ending_beside_it() {
    let mut document = open("[\n 1,\r\n 2,\r 3\n]\r\n\r\n");
    for pointer in ["/3", "/2", "/1"] {
        document.insert(pointer, &0).unwrap();
    }
    assert_eq!(document.text(), "[\n 1,\r\n 0,\r\n 2,\r 0,\r 3,\n 0\n]\r\n\r\n");
}

#[test]
fn l8_the_indent_unit_follows_edits_to_the_lines_that_show_it() {
    let mut document = open("{ \"a\": [\n\t[]\n], \"b\": [\n    []\n] }");
    document.insert("/a/0/0", &json!({})).unwrap();
    assert_eq!(document.text(), "{ \"a\": [\n\t[\n\t\t{}\n\t]\n], \"b\": [\n    []\n] }");
    document.remove("/a").unwrap();
    document.insert("/b/0/0", &json!({})).unwrap();
    assert_eq!(document.text(), "{ \"b\": [\n    [\n        {}\n    ]\n] }");
}

#[test]
fn a_clone_is_edited_apart_however_much_text_is_replaced() {
    let original = open("[0, /* kept */ 1]");
    let mut document = original.clone();
    for round in 0..40 {
        document.set("/0", &round.to_string().repeat(30_000)).unwrap();
    }
    document.set("/0", &2).unwrap();
    assert_eq!([original.text(), document.text()], ["[0, /* kept */ 1]", "[2, /* kept */ 1]"]);
}

#[test]
fn each_patch_operation_means_what_rfc_6902_says() {
    let before = || json!({ "crew": ["ann", "bo", "cy"], "ship": { "mast": 2 } });
    let check = |operation: Value, key: &str, value: Value| {
        let mut after = before();
        after[key] = value;
        assert_eq!(patched(before(), json!([operation])), Ok(after), "{operation}");
    };
    check(
        json!({ "op": "add", "path": "/port", "value": { "a": {} } }),
        "port",
        json!({ "a": {} }),
    );
    check(json!({ "op": "add", "path": "/ship", "value": null, "note": 1 }), "ship", json!(null));
    check(
        json!({ "op": "add", "path": "/crew/1", "value": "di" }),
        "crew",
        json!(["ann", "di", "bo", "cy"]),
    );
    check(
        json!({ "op": "add", "path": "/crew/-", "value": ["di"] }),
        "crew",
        json!(["ann", "bo", "cy", ["di"]]),
    );
    check(json!({ "op": "remove", "path": "/crew/1" }), "crew", json!(["ann", "cy"]));
    check(json!({ "op": "remove", "path": "/ship/mast" }), "ship", json!({}));
    check(
        json!({ "op": "replace", "path": "/crew/2", "value": 0 }),
        "crew",
        json!(["ann", "bo", 0]),
    );
    check(
        json!({ "op": "move", "from": "/crew/0", "path": "/crew/2" }),
        "crew",
        json!(["bo", "cy", "ann"]),
    );
    check(
        json!({ "op": "move", "from": "/crew/2", "path": "/crew/0" }),
        "crew",
        json!(["cy", "ann", "bo"]),
    );
    check(json!({ "op": "move", "from": "/ship/mast", "path": "/ship" }), "ship", json!(2));
    check(
        json!({ "op": "copy", "from": "/ship", "path": "/ship/boat" }),
        "ship",
        json!({ "mast": 2, "boat": { "mast": 2 } }),
    );
    check(
        json!({ "op": "test", "path": "/ship", "value": { "mast": 2.0 } }),
        "ship",
        json!({ "mast": 2 }),
    );
}

#[test]
fn a_move_reads_its_destination_once_the_value_has_left() {
    let patch = json!({ "op": "move", "from": "/0", "path": "/1/a" });
    assert_eq!(patched(json!([1, {}, {}]), patch), Ok(json!([{}, { "a": 1 }])));
}

#[test]
fn a_patch_with_one_bad_operation_changes_nothing() {
    let refusals = [
        (json!({ "op": "test", "path": "/n", "value": "1" }), Code::TestFailed),
        (json!({ "op": "test", "path": "/list", "value": [2, 1] }), Code::TestFailed),
        (json!({ "op": "test", "path": "/gone", "value": null }), Code::NotFound),
        (json!({ "op": "add", "path": "/gone/a", "value": 1 }), Code::NotFound),
        (json!({ "op": "add", "path": "/list/3", "value": 1 }), Code::NotFound),
        (json!({ "op": "replace", "path": "/gone", "value": 1 }), Code::NotFound),
        (json!({ "op": "remove", "path": "/list/-" }), Code::NotFound),
        (json!({ "op": "move", "from": "/list/0", "path": "/list/2" }), Code::NotFound),
        (json!({ "op": "move", "from": "/gone", "path": "/gone" }), Code::NotFound),
        (json!({ "op": "copy", "from": "/gone", "path": "/a" }), Code::NotFound),
        (json!({ "op": "add", "path": "/a" }), Code::MissingField),
        (json!({ "op": "copy", "path": "/a" }), Code::MissingField),
        (json!({ "op": "remove", "path": 1 }), Code::WrongType),
        (json!({ "op": "remove", "path": "n" }), Code::BadPointer),
        (json!({ "op": "merge", "path": "" }), Code::UnknownValue),
    ];
    for (operation, code) in refusals {
        let patch = json!([{ "op": "add", "path": "/first", "value": 0 }, operation]);
        assert_eq!(patched(json!({ "n": 1, "list": [1, 2] }), patch), Err(code), "{operation}");
    }
}

#[test]
fn a_malformed_patch_lists_each_fault_with_its_operation() {
    let text = r#"[{ "op": "add", "op": "remove", "path": "", "value": 1 }, { "op": "remove", "path": "" }, 3]"#;
    let error = text.parse::<Patch>().unwrap_err();
    let found: Vec<_> = error.diagnostics().iter().map(|d| (d.code(), d.edit_index())).collect();
    assert_eq!(found, [(Code::RepeatedKey, Some(0)), (Code::WrongType, Some(2))]);
}

#[test]
fn a_key_goes_last_in_a_large_object_that_is_sorted_only_near_its_place() {
    let numbers = (0..700).chain((700..1000).rev());
    let members = Vec::from_iter(numbers.map(|at| format!(r#""k{at:03}": 0"#))).join(", ");
    let mut document = Document::parse(format!("{{ {members} }}")).unwrap();
    document.set("/k100x", &1).unwrap();
    assert_eq!(document.text(), format!(r#"{{ {members}, "k100x": 1 }}"#));
}
