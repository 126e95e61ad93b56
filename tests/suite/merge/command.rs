//! `dhmap merge`

use serde_json::json;

use crate::sandbox::process::Run;
use crate::sandbox::{Sandbox, utf16};
use crate::support::snapshot;

fn with(versions: [impl AsRef<[u8]>; 3]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in ["base", "ours", "theirs"].into_iter().zip(versions) {
        sandbox.write(name, bytes);
    }
    sandbox
}

fn merge(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.dhmap(&[&["merge", "base", "ours", "theirs"], flags].concat())
}

fn weather(fog: u8, sky: u8) -> String {
    format!("{{ \"fog\": {fog}, \"sky\": {sky} }}\n")
}

fn clean() -> [String; 3] {
    [weather(1, 1), weather(2, 1), weather(1, 2)]
}

fn in_conflict() -> [String; 3] {
    [weather(1, 1), weather(2, 1), weather(3, 2)]
}

fn marked() -> String {
    format!("<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n", weather(2, 2), weather(3, 2))
}

#[test]
fn it_prints_a_diff_or_the_result_or_saves_it() {
    let sandbox = with(clean());
    let diff = format!("--- a/ours\n+++ b/ours\n@@ -1 +1 @@\n-{}+{}", weather(2, 1), weather(2, 2));
    assert_eq!(merge(&sandbox, &[]).exits(0).says("nothing was written").text(), diff);
    assert_eq!(merge(&sandbox, &["--stdout"]).exits(0).text(), weather(2, 2));
    let piped = sandbox.feed(&weather(1, 2), ["merge", "base", "ours", "-", "--stdout"]);
    assert_eq!((piped.exits(0).text(), sandbox.text("ours")), (&*weather(2, 2), weather(2, 1)));
    assert_eq!(merge(&sandbox, &["--write"]).exits(0).text(), "");
    assert_eq!((sandbox.text("ours"), sandbox.names().len()), (weather(2, 2), 3));
}

#[test]
fn a_conflict_is_saved_with_markers_and_named() {
    let sandbox = with(in_conflict());
    let run =
        merge(&sandbox, &["--write", "--marker-size", "9", "--path", "maps/bay.dh-map"]).exits(1);
    let longer = marked().replace("< ", "<<< ").replace("=\n", "===\n").replace("> ", ">>> ");
    assert_eq!(sandbox.text("ours"), longer);
    snapshot("merge", "a conflict", &run.says("`fog`").says("maps/bay.dh-map").err);
}

#[test]
fn a_flag_settles_every_conflict() {
    let sandbox = with(in_conflict());
    assert_eq!(merge(&sandbox, &["--ours", "--stdout"]).exits(0).text(), weather(2, 2));
    let run = merge(&sandbox, &["--theirs", "--stdout"]).exits(0);
    assert_eq!(run.says("1 conflict, settled as theirs").text(), weather(3, 2));
    merge(&sandbox, &["--ours", "--theirs"]).exits(2);
}

#[test]
fn json_lists_the_conflicts() {
    let sandbox = with(in_conflict());
    let report = merge(&sandbox, &["--json", "--write"]).exits(1).json();
    let conflict = &report["conflicts"][0];
    let values = ["pointer", "base", "ours", "theirs"].map(|key| &conflict[key]);
    assert_eq!(json!(values), json!(["/fog", 1, 2, 3]));
    let rest = [&report["clean"], &report["written"], &report["diagnostics"][0]["code"]];
    assert_eq!((json!(rest), sandbox.text("ours")), (json!([false, true, "conflict"]), marked()));
}

#[test]
fn the_encoding_is_ours_unless_only_theirs_changed() {
    let wide = |text: &str| utf16(text, u16::to_le_bytes);
    let [base, ours, theirs] = clean();
    let narrow = |text: &str| text.as_bytes().to_vec();
    for (versions, merged) in [
        ([narrow(&base), wide(&ours), narrow(&theirs)], wide(&weather(2, 2))),
        ([narrow(&base), narrow(&ours), wide(&theirs)], wide(&weather(2, 2))),
        ([wide(&base), wide(&ours), narrow(&theirs)], narrow(&weather(2, 2))),
        (in_conflict().map(|text| wide(&text)), wide(&marked())),
    ] {
        let sandbox = with(versions);
        merge(&sandbox, &["--write"]);
        assert_eq!(sandbox.bytes("ours"), merged);
    }
}

#[test]
fn a_version_that_does_not_parse_gets_the_line_merge_and_markers() {
    let sandbox = with([weather(1, 1), weather(2, 1), "{ \"fog\": \n".to_owned()]);
    let run = merge(&sandbox, &["--write"]).exits(1);
    let marked = format!("<<<<<<< ours\n{}=======\n{{ \"fog\": \n>>>>>>> theirs\n", weather(2, 1));
    assert_eq!(sandbox.text("ours"), marked);
    snapshot("diagnostics", "line-merge", &run.err);
}

#[test]
fn a_legacy_code_page_gets_the_line_merge_and_keeps_its_bytes() {
    let sandbox = with([&b"// caf\xe9\n1\n"[..], b"// caf\xe9\n2\n", b"// caf\xe9\n3\n"]);
    merge(&sandbox, &["--write"]).exits(1).says("line-merge").says("not UTF-8");
    assert_eq!(sandbox.bytes("ours"), b"// caf\xe9\n<<<<<<< ours\n2\n=======\n3\n>>>>>>> theirs\n");
}

#[test]
fn settings_are_found_by_the_maps_own_path_and_a_fault_in_them_leaves_markers() {
    let sandbox = with(["[]", r#"[{ "guid": "g", "x": 1 }]"#, r#"[{ "guid": "g", "y": 2 }]"#]);
    sandbox.write("maps/.dhmap.jsonc", r#"{ "layout": { "idKey": "guid" } }"#);
    let flags = ["--stdout", "--path", "maps/bay.dh-map"];
    assert_eq!(merge(&sandbox, &flags).exits(0).text(), r#"[{ "guid": "g", "x": 1, "y": 2 }]"#);
    sandbox.write("maps/.dhmap.jsonc", "<<<<<<< HEAD\n");
    assert!(
        merge(&sandbox, &flags).exits(1).says(".dhmap.jsonc").text().starts_with("<<<<<<< ours\n")
    );
}

#[test]
fn a_missing_file_is_refused() {
    let sandbox = with(clean());
    sandbox.dhmap(&["merge", "base", "ours", "gone", "--write"]).exits(1).says("gone");
    assert_eq!(sandbox.text("ours"), weather(2, 1));
}

#[test]
fn the_aligned_style_keeps_a_column_where_an_addition_gains_a_comma() {
    let list = |more: &str| format!("[\n  \"a\",     // a\n  \"bbb\",   // b\n  \"cc\"{more}\n]\n");
    let sandbox = with(
        ["     // c", ",    // c\n  \"x\"      // x", ",    // c\n  \"yy\"     // y"].map(list),
    );
    let merged = list(",    // c\n  \"x\",     // x\n  \"yy\"     // y");
    assert_eq!(merge(&sandbox, &["--stdout", "--style", "aligned"]).exits(0).text(), merged);
}

#[test]
fn a_side_that_holds_markers_is_not_passed_off_as_settled() {
    for flag in ["--ours", "--theirs"] {
        let sandbox = with([weather(1, 1), marked(), weather(3, 2)]);
        merge(&sandbox, &[flag, "--write"]).exits(1).says("conflict-marker").says("git show :2:");
        assert_eq!(sandbox.text("ours"), marked());
    }
}
