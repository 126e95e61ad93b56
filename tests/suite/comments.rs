//! Comments through the API, and values that are given with theirs.

use dhmap::CommentPlace::{Leading, Trailing};
use dhmap::{Code, CommentPlace, Document, Patch};

fn with_comment(text: &str, pointer: &str, place: CommentPlace, comment: &str) -> String {
    let mut document = Document::parse(text).unwrap();
    document.set_comment(pointer, place, comment).unwrap();
    document.text()
}

#[test]
fn only_an_item_s_own_comments_are_read() {
    let text = "// head\n{\n  // ---- Air ----\n  // one\n  /* two\n     three */\n  \"a\": 1, /* x */ // y\n  // free\n\n  \"b\": 2, \"c\": 3 // shared\n} // foot";
    let document = Document::parse(text).unwrap();
    let both = |pointer| [Leading, Trailing].map(|place| document.comment(pointer, place).unwrap());
    let some = |texts: [&str; 2]| texts.map(|text| Some(text.to_owned()));
    assert_eq!(both("/a"), some(["one\ntwo\nthree", "x y"]));
    assert_eq!(both(""), some(["head", "foot"]));
    assert_eq!([both("/b"), both("/c")], [[None, None], [None, None]]);
    assert_eq!(document.comment("/d", Leading).unwrap_err().code(), Code::NotFound);
}

#[test]
fn a_comment_takes_the_old_one_s_place_and_padding() {
    let text = "{\r\n\t// ====\r\n\t// old\r\n\t\"a\": 1,   // old\r\n\t\"b\": 2\r\n}";
    assert_eq!(with_comment(text, "/a", Trailing, "new"), text.replace("   // old", "   // new"));
    assert_eq!(
        with_comment(text, "/a", Leading, "x\n\ny"),
        text.replace("\t// old", "\t// x\r\n\t//\r\n\t// y")
    );

    let mut document = Document::parse(text).unwrap();
    assert!(document.set_comment("/a", Leading, "old").unwrap().is_empty());
    for place in [Leading, Trailing] {
        assert_eq!(document.remove_comment("/a", place).unwrap().dropped_comments(), []);
    }
    assert_eq!(document.text(), "{\r\n\t// ====\r\n\t\"a\": 1,\r\n\t\"b\": 2\r\n}");
}

#[test]
fn an_item_that_shares_its_line_gets_one_of_its_own() {
    assert_eq!(with_comment("[1, 2, 3]", "/1", Trailing, "two"), "[1,\n  2, // two\n  3]");
    assert_eq!(with_comment("[1, 2]", "/1", Leading, "two"), "[1,\n  // two\n  2]");
    assert_eq!(with_comment("\u{feff}1", "", Leading, "one"), "\u{feff}// one\n1");
    assert_eq!(with_comment("1", "", Trailing, "one"), "1 // one");
}

#[test]
fn comment_text_stays_a_comment() {
    let hostile = "*/ 2,\r3,\u{2028}4,\n\u{1b}[0m";
    assert_eq!(
        with_comment("[\n  1\n]", "/0", Trailing, hostile),
        "[\n  1 // */ 2, 3, 4, \u{fffd}[0m\n]"
    );
    assert_eq!(
        with_comment("[\n  1\n]", "/0", Leading, hostile),
        "[\n  // */ 2,\n  // 3,\n  // 4,\n  // \u{fffd}[0m\n  1\n]"
    );
}

#[test]
fn a_value_from_text_takes_on_the_file_s_indentation_and_line_endings() {
    let mut document = Document::parse("[\r\n\t1\r\n]").unwrap();
    document.insert_jsonc("/0", "// why\n{\n  \"a\": [\n    2.0 // two\n  ]\n} // end\n").unwrap();
    let wanted = "[\n\t// why\n\t{\n\t\t\"a\": [\n\t\t\t2.0 // two\n\t\t]\n\t}, // end\n\t1\n]";
    assert_eq!(document.text(), wanted.replace('\n', "\r\n"));
    assert_eq!(document.set_jsonc("/0", "{ // cut").unwrap_err().code(), Code::CutOff);
}

#[test]
fn a_value_s_free_comments_arrive_apart_from_an_item_s_own() {
    let mut document = Document::parse("[\n  1\n  , 2\n]").unwrap();
    let value = "[\n  1\n  // own\n  /* free */, 2\n]";
    document.set_jsonc("", value).unwrap();
    assert_eq!(document.text(), "[\n  1\n  /* free */\n\n  // own\n  , 2\n]");
    assert!(document.set_jsonc("", value).unwrap().is_empty());
}

#[test]
fn a_patch_writes_its_values_comments_unless_it_is_told_not_to() {
    let text = "{\n  \"a\": 1.0, // old\n  \"b\": 2\n}";
    let value = "{\n// ---- Air ----\n\"a\": 1, // new\n\"b\": 3\n// end\n}";
    let patch =
        Patch::parse(format!(r#"{{ "op": "replace", "path": "", "value": {value} }}"#)).unwrap();

    let mut document = Document::parse(text).unwrap();
    let changes = document.patch(&patch.clone().with_comments(false)).unwrap();
    assert_eq!(document.text(), text.replace('2', "3"));
    assert_eq!(
        Vec::from_iter(changes.warnings().iter().map(|it| it.code())),
        [Code::DroppedComment]
    );

    let changes = document.patch(&patch).unwrap();
    assert_eq!(
        document.text(),
        "{\n  // ---- Air ----\n  \"a\": 1.0, // new\n  \"b\": 3\n  // end\n}"
    );
    assert_eq!((changes.warnings(), changes.dropped_comments()[0].text()), (&[][..], "// old"));
    assert!(document.patch(&patch).unwrap().is_empty());
}

#[test]
fn a_comment_that_is_set_again_with_other_space_changes_nothing() {
    let mut document = Document::parse("[\n    // low\n  1\n]").unwrap();
    assert!(document.set_comment("/0", CommentPlace::Leading, "low \n").unwrap().is_empty());
}

#[test]
fn a_comment_after_a_key_that_a_value_brings_again_is_not_doubled() {
    let mut document = Document::parse(r#"{ "a" /* meters */: 1 }"#).unwrap();
    document.set_jsonc("", r#"{ "a" /* meters */: 2 }"#).unwrap();
    assert_eq!(document.text(), r#"{ "a" /* meters */: 2 }"#);
}
