//! What a run writes, prints and exits with.

use serde_json::json;

use crate::sandbox::{GATE, GATE_OFF, Sandbox};
use crate::support::snapshot;

const NAMES: [&str; 5] = ["a.json", "b.json", "c.json", "d.json", "e.json"];

/// Two files that change, around one each that is unchanged, skipped and refused.
fn one_of_each() -> Sandbox {
    let sandbox = Sandbox::with_gates(["a.json", "e.json"]);
    sandbox.write("b.json", GATE_OFF);
    sandbox.write("c.json", "{}");
    sandbox.write("d.json", GATE.replace("gate", "gaze"));
    sandbox
}

#[test]
fn one_refused_map_keeps_all_from_being_written() {
    let sandbox = one_of_each();
    let before = NAMES.map(|name| sandbox.text(name));
    let run = sandbox.disable(&[".", "--write"]).exits(1);
    assert_eq!(NAMES.map(|name| sandbox.text(name)), before);
    assert_eq!(sandbox.names(), NAMES);
    snapshot("migrations", "one refused map", &run.err.replace('\\', "/"));
}

#[test]
fn so_does_one_read_only_map() {
    let sandbox = Sandbox::with_gates(["a", "b"]);
    sandbox.make_read_only("b");
    sandbox
        .disable(&["a", "b", "--write"])
        .exits(1)
        .says("[read-only]")
        .says("nothing was written");
    assert_eq!(sandbox.text("a"), GATE);
}

#[test]
fn keep_going_saves_the_others_and_still_fails() {
    let sandbox = one_of_each();
    let run = sandbox.disable(&[".", "--write", "--keep-going"]).exits(1);
    assert!(run.err.ends_with("e.json\n2 changed, 1 unchanged, 1 skipped, 1 failed\n"));
    assert_eq!([sandbox.text("a.json"), sandbox.text("e.json")], [GATE_OFF, GATE_OFF]);
    assert_eq!(sandbox.text("d.json"), GATE.replace("gate", "gaze"));
}

#[test]
fn json_has_each_file_what_was_written_and_the_counts() {
    let sandbox = one_of_each();
    let run = sandbox.disable(&["a.json", "b.json", "d.json", "-w", "--keep-going", "--json"]);
    let (json, run) = (run.json(), run.exits(1));
    assert_eq!(json["summary"], json!({ "changed": 1, "unchanged": 1, "skipped": 0, "failed": 1 }));
    assert_eq!((&json["written"], run.err.as_str()), (&json!(["a.json"]), "wrote a.json\n"));
    assert_eq!(json["files"][2]["diagnostics"][0]["code"], "unknown-owner");
    snapshot("migrations", "json", run.text());
}

#[test]
fn check_writes_nothing_and_fails_if_anything_would_change_or_is_refused() {
    let sandbox = one_of_each();
    let run = sandbox.disable(&["a.json", "b.json", "--check"]).exits(1);
    assert_eq!(run.out, sandbox.disable(&["a.json", "b.json"]).exits(0).out);
    assert_eq!(sandbox.text("a.json"), GATE);
    assert_eq!(sandbox.disable(&["b.json", "--check"]).exits(0).text(), "");
    sandbox.disable(&["b.json", "d.json", "--check"]).exits(1);
    sandbox.disable(&["a.json", "--check", "--write"]).exits(2);
    sandbox.disable(&[".", "--stdout"]).exits(2);
}

#[test]
fn a_patch_is_all_or_nothing_too() {
    let sandbox = one_of_each();
    let patch = r#"[{ "op": "test", "path": "/name", "value": "gate" },
                    { "op": "replace", "path": "/name", "value": "door" }]"#;
    sandbox.dhmap(&["patch", "-e", patch, ".", "-w"]).exits(1).says("error[test-failed]");
    assert_eq!(sandbox.text("a.json"), GATE);
    let run = sandbox.dhmap(&["patch", "-e", patch, ".", "-w", "--exclude", "d.json"]);
    run.exits(0).says("3 changed, 0 unchanged, 1 skipped, 0 failed");
    assert_eq!(sandbox.text("a.json"), GATE.replace("gate", "door"));
}

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for number in 0..60 {
        // The early files are the slow ones, and some have a fault.
        let padding = " \n".repeat(if number % 20 == 0 { 30_000 } else { 0 });
        let map = if number % 7 == 0 { GATE.replace(':', "") } else { GATE.to_owned() };
        sandbox.write(format!("{number:02}.dh-map"), map + &padding);
    }
    let runs =
        |jobs| [sandbox.disable(&[".", "-j", jobs]), sandbox.dhmap(&["check", ".", "-j", jobs])];
    let alone = runs("1");
    let names: Vec<_> = alone[0].text().lines().filter(|line| line.starts_with("+++")).collect();
    assert!(names.len() == 51 && names.is_sorted());
    assert_eq!(runs("5"), alone);
}

#[test]
fn a_where_is_a_warning_only_if_it_matches_in_no_map() {
    let sandbox = one_of_each();
    let edits = r#"[{ "op": "disable", "where": { "name": "gaz?" } },
                    { "op": "disable", "where": { "name": "door*" } }]"#;
    let run = sandbox.dhmap(&["apply", "-e", edits, "."]).exits(0);
    assert_eq!(run.err.matches("warning[no-match]").count(), 1);
    snapshot("migrations", "a where that matches nothing", &run.says("in edit 2").err);

    let json = sandbox.dhmap(&["apply", "-e", edits, ".", "--json"]).json();
    assert_eq!(json["diagnostics"][0]["editIndex"], 1);
    assert!(json["files"].as_array().unwrap().iter().all(|file| file["diagnostics"] == json!([])));

    // A map that could not be read may hold the match.
    sandbox.write("f.dh-map", "");
    assert!(!sandbox.dhmap(&["apply", "-e", edits, "."]).exits(1).err.contains("no-match"));
}

#[test]
fn show_previews_the_owners_that_an_edit_then_changes() {
    let (sandbox, map) = (Sandbox::with_sample_maps(), "maps/warehouse.dh-map");
    let shown = |filter: &str| {
        let json = sandbox.dhmap(&["show", map, "--where", filter, "--json"]).exits(0).json();
        json["owners"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Vec<_>>()
    };
    let filter = r#"{ "kind": "brush", "hasCollider": false }"#;
    assert_eq!(shown(filter), ["door-west"]);
    let edit = format!(r#"{{ "op": "disable", "where": {filter} }}"#);
    sandbox.dhmap(&["apply", "-e", &edit, map, "--write"]).exits(0);
    assert_eq!(shown(r#"{ "state": "off" }"#), ["door-west"]);

    sandbox.dhmap(&["show", map, "--where", filter]).exits(0).says("no owner matches");
    let misspelled = sandbox.dhmap(&["show", map, "--where", r#"{ "knd": "brush" }"#]);
    misspelled.exits(1).says("did you mean `kind`?");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_follows_a_few_files_and_not_their_sum() {
    let sandbox = Sandbox::new();
    let padding = format!("\n\n\n\n//{}", "-".repeat(1 << 20));
    (0..40).for_each(|number| sandbox.write(format!("{number}.json"), GATE.to_owned() + &padding));
    let run = sandbox.sh(r#"ulimit -d 24576; dhmap apply -e "$DISABLE" . --write --jobs 2"#);
    run.exits(0).says("40 changed");
    assert!(sandbox.text("39.json") == GATE_OFF.to_owned() + &padding);
}
