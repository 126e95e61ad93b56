//! Every invariant can fail: each is shown a wrong result, and has to be the one that objects.

use std::cell::Cell;

use super::{Language, Outcome, Reading, Step, Summary, check_case, report, text};
use crate::diagnostic::Diagnostic;
use crate::file::Encoding;
use crate::syntax::Tree;
use crate::testing::{Arbitrary, Case, Invariant, Unstructured, Violation};
use crate::{Changes, Code, Error, Layout, Map, Style};

#[track_caller]
fn assert_breaks<T>(invariant: Invariant, outcome: Result<T, Violation>) {
    let violation = outcome.err().expect("the wrong result passes");
    assert_eq!(violation.invariant(), invariant, "{violation}");
}

fn overwrite(map: &mut Map, text: &str) -> Result<Changes, Error> {
    let changes = Changes::between(&map.text(), text);
    *map = Map::parse(text)?.with_style(map.document().style());
    Ok(changes)
}

/// Runs a case with an editor that does the right thing, and then replaces some of the result.
#[track_caller]
fn assert_botch_breaks(invariant: Invariant, case: &Case, right: &str, wrong: &str) {
    assert_eq!(case.check().unwrap().changed(), 1);
    let botch = |map: &mut Map, script: &str| {
        let mut copy = map.clone();
        case.language.run(&mut copy, script)?;
        overwrite(map, &copy.text().replace(right, wrong))
    };
    assert_breaks(invariant, check_case(case, &botch));
}

/// Runs a case with an editor that does something else on one of its calls. For each step the
/// calls are: reopened, in place, and for a collider edit again. The last is the batch.
fn with_lapse(
    case: &Case,
    call: usize,
    lapse: impl Fn(&mut Map) -> Result<Changes, Error>,
) -> Result<(), Violation> {
    let calls = Cell::new(0);
    let editor = |map: &mut Map, script: &str| match calls.replace(calls.get() + 1) == call {
        true => lapse(map),
        false => case.language.run(map, script),
    };
    check_case(case, &editor).map(drop)
}

fn removal() -> Case {
    let map = "{ \"x\": 1.50, \"list\": [\r\n  1,\r\n  // two\r\n  2,\r\n  3\r\n] }";
    Case::patch(map, r#"[{ "op": "remove", "path": "/list/2" }]"#)
}

fn moving() -> Case {
    Case::patch("[[], 1.50]", r#"[{ "op": "move", "from": "/1", "path": "/0/0" }]"#)
}

fn reshaping() -> Case {
    let map = r#"{ "$type": "world", "id": "w", "children": [
  { "path": "other", "scale": 1.50 },
  { "path": "p", "components": [{ "$type": "dh.collider", "shapes": [
    { "radius": 2.00, "type": "sphere" } // ball
  ] }] }
] }"#;
    let edit = r#"{ "op": "set", "owner": "w", "part": "p", "state": "off",
        "shapes": [{ "type": "sphere", "radius": 2 }, { "type": "auto" }] }"#;
    Case::edits(map, edit)
}

#[test]
fn a_wrong_text_is_caught() {
    for (invariant, case, right, wrong) in [
        (Invariant::Meaning, removal(), "1,", "7,"),
        (Invariant::Meaning, reshaping(), "\"off\"", "\"trigger\""),
        (Invariant::Meaning, reshaping(), "\"auto\"", "\"mesh\""),
        (Invariant::Locality, removal(), "1.50", "1.5"),
        (Invariant::Locality, reshaping(), "\"id\": ", "\"id\":"),
        (Invariant::Comments, removal(), "// two", ""),
        (Invariant::Comments, removal(), "// two", "// two\r\n// two"),
        (Invariant::CommentLines, removal(), "\r\n  // two", " // two"),
        (Invariant::LineEndings, removal(), "2\r\n", "2\n"),
        (Invariant::CommentLines, reshaping(), ", // ball\n", ",\n// ball\n"),
        (Invariant::NoLitter, removal(), "2\r\n", "2 \r\n"),
        (Invariant::NoLitter, removal(), "2\r\n", "2\r\n\r\n"),
        (Invariant::TrailingComma, removal(), "2\r\n", "2,\r\n"),
        (Invariant::TrailingComma, reshaping(), "\"off\"", "\"off\","),
        (Invariant::KeptText, moving(), "1.50", "1.5"),
        (Invariant::KeptText, reshaping(), "1.50", "1.5"),
        (Invariant::KeptText, reshaping(), "2.00", "2"),
        (Invariant::OneShapeALine, reshaping(), "}\n  ]", "}]"),
        (Invariant::OneShapeALine, reshaping(), "\"auto\" }", "\"auto\"\n}"),
    ] {
        assert_botch_breaks(invariant, &case, right, wrong);
    }
}

/// Runs a case with an editor that replaces some of the result in one style only.
#[track_caller]
fn assert_style_breaks(invariant: Invariant, style: Style, case: &Case, right: &str, wrong: &str) {
    case.check().unwrap();
    let botch = |map: &mut Map, script: &str| {
        let mut copy = map.clone();
        case.language.run(&mut copy, script)?;
        match map.document().style() == style && copy.text().contains(right) {
            true => overwrite(map, &copy.text().replace(right, wrong)),
            false => case.language.run(map, script),
        }
    };
    assert_breaks(invariant, check_case(case, &botch));
}

fn reordering() -> Case {
    let map = r#"[
  // ---- all ----
  // above a
  { "id": "a", "x": 1 }, // about a
  { "id": "b", "x": 2 } // about b
]"#;
    let value = r#"[{ "id": "b", "x": 3 }, { "id": "a", "x": 4 }, { "id": "c" }]"#;
    Case::patch(map, format!(r#"{{ "op": "replace", "path": "", "value": {value} }}"#))
}

#[test]
fn a_comment_that_changes_hands_is_caught() {
    let (a, b) = (r#"{ "id": "a", "x": 4 },"#, r#"{ "id": "b", "x": 3 },"#);
    for (right, wrong) in [
        (format!("// above a\n  {a}"), format!("// above a\n\n  {a}")),
        ("// about b\n  // above a".to_owned(), "// above a\n  // about b".to_owned()),
        ("// about a\n  { \"id\": \"c\" }".to_owned(), "\n{ \"id\": \"c\" } // about a".to_owned()),
        (
            format!("// ---- all ----\n  {b} // about b"),
            format!("{b} // about b\n// ---- all ----"),
        ),
    ] {
        // The space and the blank line keep what is left behind from counting as litter.
        let case = Case::patch(reordering().map().replace("[\n", "[ \n"), reordering().script());
        let botch = |map: &mut Map, script: &str| {
            let mut copy = map.clone();
            case.language.run(&mut copy, script)?;
            overwrite(map, &copy.text().replace(&right, &wrong).replace("[ \n", "[\n"))
        };
        assert_eq!(case.check().unwrap().followed, 2, "each record passes the other, and changes");
        assert_breaks(Invariant::OwnComments, check_case(&case, &botch));
    }

    let unrelated = r#"{ "op": "replace", "path": "", "value": [{ "id": "b" }] }"#;
    let case = Case::patch("[\n  { \"id\": \"a\" } // about a\n]", unrelated);
    let heir = |map: &mut Map| overwrite(map, &map.text().replace("\"a\"", "\"b\""));
    assert_breaks(Invariant::OwnComments, with_lapse(&case, 0, heir));
}

#[test]
fn a_style_that_takes_a_liberty_is_caught() {
    // Where a key is repeated, the model has no opinion on the comments that a list may lose.
    let map = "{ \"k\": 0, \"k\": 0, \"a\": [\n  true, // yes\n  false\n] }";
    let case = Case::patch(map, r#"{ "op": "replace", "path": "/a", "value": [true] }"#);
    let rewrite = r#"[{ "op": "replace", "path": "/a", "value": 0 },
        { "op": "replace", "path": "/a", "value": [true] }]"#;
    for style in [Style::Native, Style::Aligned] {
        let wasteful = |map: &mut Map, script: &str| {
            let is_it = map.document().style() == style;
            case.language.run(map, if is_it { rewrite } else { script })
        };
        assert_breaks(Invariant::Styles, check_case(&case, &wasteful));
    }

    let addition = r#"{ "op": "add", "path": "/-", "value": [4, 4] }"#;
    let rows = Case::patch("[\n  [1, 1],\n  [2, 2],\n  [3, 3]\n]", addition);
    assert_style_breaks(Invariant::Padding, Style::Aligned, &rows, "[1, 1]", "[1,  1]");
    assert_style_breaks(Invariant::Padding, Style::Aligned, &rows, "[4, 4]", "[4,\n4]");
    assert_style_breaks(Invariant::NoLitter, Style::Native, &rows, "  [4", "\n  [4");

    let spaced = Case::patch(rows.map().replace(",\n", ",\n\n"), addition);
    assert_style_breaks(Invariant::NoLitter, Style::Native, &spaced, "  [4", "\n  [4");

    let printed = Case::patch("[[1,1],[2,2],[3,3]]", r#"{ "op": "remove", "path": "/1" }"#);
    assert_eq!(printed.check().unwrap().restored, 1);
    assert_style_breaks(Invariant::Restoring, Style::Native, &printed, "[2,2]", "[2, 2]");
}

#[test]
fn the_generator_reorders_commented_items_and_takes_out_printed_ones() {
    let (mut random, mut followed, mut restored) = (fastrand::Rng::with_seed(3), 0, 0);
    for _ in 0..300 {
        let bytes = Vec::from_iter([1].into_iter().chain((0..1000).map(|_| random.u8(..))));
        let summary = Case::arbitrary(&mut Unstructured::new(&bytes)).unwrap().check().unwrap();
        (followed, restored) = (followed + summary.followed, restored + summary.restored);
    }
    assert!(followed >= 10 && restored >= 10, "{followed} followed and {restored} restored");
}

#[test]
fn a_wrong_refusal_is_caught() {
    let refusal = |code| Err(Diagnostic::new(code, "no").into());
    assert_breaks(Invariant::Meaning, with_lapse(&removal(), 0, |_| refusal(Code::NotFound)));
    assert_breaks(Invariant::NoReadBack, with_lapse(&removal(), 0, |_| refusal(Code::ReadBack)));
    let half_done = |map: &mut Map| overwrite(map, "0").and(refusal(Code::NotFound));
    assert_breaks(Invariant::Refusal, with_lapse(&removal(), 0, half_done));

    let hopeless = Case::patch("[]", r#"{ "op": "remove", "path": "/0" }"#);
    assert_breaks(Invariant::Meaning, with_lapse(&hopeless, 0, |_| Ok(Changes::default())));
}

#[test]
fn runs_that_differ_are_caught() {
    let idle = |_: &mut Map| Ok(Changes::default());
    assert_breaks(Invariant::Reopening, with_lapse(&reshaping(), 1, idle));
    let restless = |map: &mut Map| overwrite(map, &(map.text() + " "));
    assert_breaks(Invariant::Idempotence, with_lapse(&reshaping(), 2, restless));
    assert_breaks(Invariant::Batch, with_lapse(&reshaping(), 3, idle));
}

#[test]
fn a_wrong_report_is_caught() {
    let silent = |map: &mut Map| overwrite(map, "0").map(|_| Changes::default());
    assert_breaks(Invariant::TextEdits, with_lapse(&removal(), 0, silent));

    let diff = "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+c\n";
    report::diff_applies("a\nb", "a\nc\n", diff).unwrap();
    for (right, wrong) in
        [("-1,2", "-2,2"), ("+1,2", "+1,3"), (" a", " x"), ("+c", "+d"), ("\\", "+")]
    {
        let diff = diff.replace(right, wrong);
        assert_breaks(Invariant::Diff, report::diff_applies("a\nb", "a\nc\n", &diff));
    }
}

#[test]
fn a_broken_or_unsound_result_is_caught() {
    let (before, script) = (Reading::of("[1]").unwrap(), r#"{ "op": "remove", "path": "/0" }"#);
    let outcome = Outcome { text: "[".to_owned(), report: Ok(Changes::between("[1]", "[")) };
    let judged = Step::judge(
        (Language::Patch, Style::Native),
        &before,
        script,
        &outcome,
        &mut Summary::default(),
    );
    assert_breaks(Invariant::Parses, judged);

    // A number that serde_json cannot hold keeps the model out of it.
    let case = reshaping();
    let case = Case::edits(case.map().replace("1.50", "1e999"), case.script());
    assert_botch_breaks(Invariant::StaysSound, &case, "\"off\"", "\"of\"");
}

#[test]
fn readers_that_disagree_are_caught() {
    let agree = |text, tree, map| text::agree(text, &Tree::parse(tree), map);
    assert_breaks(Invariant::Lossless, agree("[1 ]", "[1]", Map::parse("[1]")));
    assert_breaks(Invariant::Validity, agree("[1,,]", "[1,,]", Map::parse("[1]")));
    assert_breaks(Invariant::Validity, agree("[1]", "[1]", Map::parse("[1,,]")));
    assert_breaks(Invariant::Value, agree("[1]", "[1]", Map::parse("[2]")));

    let brush = r#"{ "$type": "boxBrush" }"#;
    let blind = Layout { brush_type: String::new(), ..Layout::default() };
    let map = Map::parse(brush).map(|map| map.with_layout(blind));
    assert_breaks(Invariant::Owners, agree(brush, brush, map));

    assert_breaks(Invariant::Decoding, text::decoded(b"1", Ok(("2".into(), Encoding::Utf8))));
    assert_breaks(Invariant::Decoding, text::decoded(b"1", Encoding::decode(vec![0xff])));
}

#[test]
fn a_panic_becomes_a_violation_that_shows_the_input_as_text() {
    let violation = with_lapse(&removal(), 0, |_| panic!("lost")).unwrap_err();
    assert_eq!(
        violation.with_input("a\r\nb\r\u{1b}").with_result("c").to_string(),
        "the invariant NoPanic is broken: in the native style, lost\n=== input\na␍␊\nb␍\n\\u{1b}\n=== result\nc"
    );
}
