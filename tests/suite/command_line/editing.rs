//! `dhmap apply` and `dhmap patch`

use serde_json::json;

use super::{DISABLE, Folder, MAP, disabled};
use crate::support::{read, snapshot};

const DIFF: &str = r#"--- a/a.dh-map
+++ b/a.dh-map
@@ -1,6 +1,6 @@
 { "materials": { "wood": "w", "ice": "i" }, "objects": [
   { "$type": "boxBrush", "id": "b1", "name": "gate", "size": [2, 4, 1], "components": [
-    { "$type": "dh.collider", "state":  "trigger" } // é
+    { "$type": "dh.collider", "state":  "off", "wasTrigger": true } // é
   ] },
   { "$type": "object", "name": "gull" }
 ] }
"#;

/// The same change as `DISABLE`.
const PATCH: &str = r#"[
  { "op": "replace", "path": "/objects/0/components/0/state", "value": "off" },
  { "op": "add", "path": "/objects/0/components/0/wasTrigger", "value": true }, // was
]"#;

const COMMANDS: [(&str, &str); 2] = [("apply", DISABLE), ("patch", PATCH)];

#[test]
fn the_example_edits_apply_to_the_example_map() {
    let folder = Folder::new().with("a.dh-map", &read("examples/harbor.dh-map"));
    let folder = folder.with("edits.jsonc", &read("examples/edits.jsonc"));
    snapshot(
        "command-line",
        "apply the example",
        &folder.run(&["apply", "edits.jsonc", "a.dh-map"]).transcript(),
    );

    assert_eq!(folder.run(&["apply", "edits.jsonc", "a.dh-map", "--write"]).status, 0);
    assert_eq!(folder.run(&["apply", "edits.jsonc", "a.dh-map", "--check"]).status, 0);
    let found = folder.run(&["check", "a.dh-map", "--json"]).json();
    assert_eq!(found["diagnostics"].as_array().unwrap().len(), 1);
    assert_eq!(found["diagnostics"][0]["code"], "model-not-found");
}

#[test]
fn an_edit_prints_a_diff_and_saves_nothing_wherever_it_comes_from() {
    for (command, edit) in COMMANDS {
        let folder = Folder::new().with("edit", edit);
        let run = folder.run(&[command, "edit", "a.dh-map"]);
        assert_eq!((run.status, run.out.as_str()), (0, DIFF));
        assert!(run.err.contains("`--write` saves"), "{}", run.err);
        assert_eq!(folder.run(&[command, "-e", edit, "a.dh-map"]), run);
        assert_eq!(folder.feed(edit, &[command, "-", "a.dh-map"]), run);
        assert_eq!(folder.map(), MAP);
    }
}

#[test]
fn check_fails_until_write_has_saved() {
    for (command, edit) in COMMANDS {
        let folder = Folder::new();
        let run = |flag| {
            let run = folder.run(&[command, "-e", edit, "a.dh-map", flag]);
            (run.status, run.out, folder.map())
        };
        assert_eq!(run("--check"), (1, DIFF.into(), MAP.into()));
        assert_eq!(run("--write"), (0, String::new(), disabled()));
        assert_eq!(run("--check"), (0, String::new(), disabled()));
    }
}

#[test]
fn stdout_prints_exact_bytes_whether_or_not_they_changed() {
    let odd = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    for (command, edit) in COMMANDS {
        let folder = Folder::new();
        assert_eq!(folder.run(&[command, "-e", edit, "a.dh-map", "--stdout"]).out, disabled());
        assert_eq!(folder.map(), MAP);
        for input in [MAP, &disabled()] {
            let run =
                folder.feed(&odd(input), &[command, "-e", edit, "-", "--stdout", "--color=always"]);
            assert_eq!((run.status, run.out, run.err), (0, odd(&disabled()), String::new()));
        }
    }
}

#[test]
fn a_diff_marks_a_last_line_that_has_no_ending() {
    let patch = r#"{ "op": "replace", "path": "/0", "value": 2 }"#;
    let out = Folder::new().feed("[1]", &["patch", "-e", patch, "-"]).out;
    let marker = "\\ No newline at end of file\n";
    assert!(out.ends_with(&format!(" @@\n-[1]\n{marker}+[2]\n{marker}")), "{out}");
}

#[test]
fn a_refusal_prints_no_file_and_saves_nothing() {
    let edits = format!(r#"[{DISABLE}, {{ "op": "disable", "owner": "gull" }}]"#);
    for flag in ["--write", "--stdout", "--check"] {
        let folder = Folder::new();
        let run = folder.run(&["apply", "-e", &edits, "a.dh-map", flag]);
        assert_eq!((run.status, run.out.as_str(), folder.map().as_str()), (1, "", MAP));
        assert!(run.err.contains("a.dh-map:5:32") && run.err.contains("in edit 2"), "{}", run.err);
    }
}

#[test]
fn json_has_the_diff_and_text_edits_that_make_the_new_file() {
    let start = MAP.find("trigger").unwrap();
    let wanted = |written: &[&str]| {
        json!({
            "files": [{
                "path": "a.dh-map", "status": "changed", "diff": DIFF,
                "textEdits": [{ "start": start, "end": start + 8, "text": "off\", \"wasTrigger\": true" }],
                "droppedComments": [], "diagnostics": [],
            }],
            "written": written,
            "diagnostics": [],
            "summary": { "changed": 1, "unchanged": 0, "skipped": 0, "failed": 0 },
        })
    };
    let folder = Folder::new();
    assert_eq!(folder.run(&["apply", "-e", DISABLE, "a.dh-map", "--json"]).json(), wanted(&[]));
    let saved = folder.run(&["apply", "-e", DISABLE, "a.dh-map", "--json", "--write"]);
    assert_eq!(serde_json::from_str(&saved.out).ok(), Some(wanted(&["a.dh-map"])));
    assert_eq!((saved.err.as_str(), folder.map()), ("wrote a.dh-map\n", disabled()));
}

#[test]
fn json_has_dropped_comments_and_refusals() {
    let run = |edit| Folder::new().run(&["apply", "-e", edit, "a.dh-map", "--json"]);
    let file = &run(r#"{ "op": "remove", "owner": "gate" }"#).json()["files"][0];
    assert_eq!(file["droppedComments"], json!(["// é"]));
    assert_eq!(file["diagnostics"][0]["code"], "dropped-comment");

    let refused = run(r#"{ "op": "enable", "owner": "gull" }"#);
    let file = &refused.json()["files"][0];
    assert_eq!((refused.status, &file["status"]), (1, &json!("failed")));
    assert_eq!(file["diagnostics"][0]["editIndex"], 0);

    let malformed = run("{}");
    let found = &malformed.json()["diagnostics"][0];
    assert_eq!(
        json!([malformed.status, found["code"], found["file"]]),
        json!([1, "missing-field", "<-e>"])
    );
}

#[test]
fn layout_and_compiled_files_reach_the_writer() {
    let rename = |text: &str| text.replace("components", "parts");
    let generated =
        MAP.replace(r#""state":  "trigger""#, r#""generated": true, "material": "ice""#);
    let folder = Folder::new().with("a.dh-map", &rename(MAP)).with("built", &rename(&generated));
    let folder = folder.with("layout", r#"{ "componentsKey": "parts" }"#);
    let edit = r#"{ "op": "set", "owner": "gate", "shapes": [] }"#;
    let run = folder.run(&[
        "apply",
        "-e",
        edit,
        "a.dh-map",
        "--layout=layout",
        "--compiled=built",
        "--stdout",
    ]);
    let fields = r#""trigger", "material": "ice", "shapes": []"#;
    assert_eq!(run.out, rename(MAP).replace(r#""trigger""#, fields));
}

#[test]
fn an_input_that_is_missing_or_broken_is_named() {
    let folder = Folder::new().with("broken", "{ 1 }");
    for name in ["missing", "broken"] {
        let uses: [&[&str]; 5] = [
            &["apply", name, "a.dh-map"],
            &["patch", "-e", "[]", name],
            &["apply", "-e", "[]", "a.dh-map", "--compiled", name],
            &["check", "a.dh-map", "--layout", name],
            &["show", name],
        ];
        for run in uses.map(|arguments| folder.run(arguments)) {
            assert_eq!((run.status, run.out.as_str()), (1, ""));
            assert!(run.err.contains(&format!("--> {name}")), "{}", run.err);
        }
    }
}

#[test]
fn a_map_in_the_place_of_the_edits_is_called_one() {
    let folder = Folder::new().with("edits.jsonc", DISABLE);
    for command in ["apply", "patch"] {
        let run = folder.run(&[command, "a.dh-map", "edits.jsonc", "--write"]);
        assert!(run.status == 1 && run.err.contains("comes before the maps"), "{run:?}");
    }
}

#[test]
fn a_patch_s_comments_are_written_unless_they_are_switched_off() {
    let folder = Folder::new().with("a.dh-map", "{\n  \"a\": 1\n}\n");
    let patch = r#"{ "op": "add", "path": "/b", "value": [1 /* one */] }"#;
    for flags in [&[][..], &["--keep-comments"]] {
        let run = folder.run(&[&["patch", "-e", patch, "a.dh-map", "--stdout"], flags].concat());
        assert_eq!([run.out, run.err], ["{\n  \"a\": 1,\n  \"b\": [1 /* one */]\n}\n", ""]);
    }
    let run = folder.run(&["patch", "-e", patch, "a.dh-map", "--stdout", "--keep-comments=false"]);
    assert_eq!(run.out, "{\n  \"a\": 1,\n  \"b\": [1]\n}\n");
    assert!(run.err.contains("dropped-comment"), "{}", run.err);
}

#[test]
fn force_writes_a_result_that_has_a_new_error_and_warns_of_it() {
    let edit = r#"{ "op": "set", "owner": "gate", "material": "oak" }"#;
    let patch = r#"{ "op": "add", "path": "/objects/0/components/0/material", "value": "oak" }"#;
    let commands: [&[&str]; 3] = [
        &["set", "a.dh-map", "gate", "--material", "oak"],
        &["apply", "-e", edit, "a.dh-map"],
        &["patch", "-e", patch, "a.dh-map"],
    ];
    let broken = MAP.replace(r#""trigger""#, r#""trigger", "material": "oak""#);
    for command in commands {
        let folder = Folder::new();
        let run = |flags: &[&str]| folder.run(&[command, flags].concat());
        assert_eq!((run(&["--write"]).status, folder.map()), (1, MAP.into()));
        assert_eq!(run(&["--stdout", "--force"]).out, broken);
        let forced = run(&["--write", "--force"]);
        assert!(forced.status == 0 && forced.err.contains("warning[broken-record]"), "{forced:?}");
        assert_eq!(folder.map(), broken);
    }
}
