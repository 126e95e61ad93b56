//! `dhmap show` and `dhmap check`

use serde_json::json;

use super::{Folder, MAP};
use crate::support::{read, snapshot};

#[test]
fn show_lists_stated_and_implied_colliders() {
    let run = Folder::new().feed(&read("examples/harbor.dh-map"), &["show", "-"]);
    assert!(run.out.contains("\npier (brush b-01)  implied: solid, wood\n"), "{}", run.out);
    snapshot("command-line", "show the example", &run.transcript());
}

#[test]
fn show_json_fills_in_every_default() {
    let exact = json!({ "type": "box", "center": [0, 0, 0], "halfExtents": [1, 2, 0.5] });
    let collider =
        json!({ "state": "trigger", "wasTrigger": false, "material": null, "shapes": [exact] });
    assert_eq!(
        Folder::new().run(&["show", "a.dh-map", "--json"]).json(),
        json!({ "owners": [
            { "kind": "brush", "id": "b1", "name": "gate", "part": null, "enabled": true, "source": "stated", "collider": collider },
            { "kind": "object", "id": null, "name": "gull", "part": null, "enabled": true, "source": "none", "collider": null },
        ], "diagnostics": [] })
    );
}

#[test]
fn show_says_that_a_part_is_left_out() {
    let map =
        r#"{ "$type": "world", "name": "w", "children": [{ "path": "Lamp", "enabled": false }] }"#;
    let show = |more: &[&str]| Folder::new().feed(map, &[&["show", "-"], more].concat());
    assert!(show(&[]).out.ends_with("; left out of the cook (`enabled: false`)\n"));
    assert_eq!(show(&["--json"]).json()["owners"][0]["enabled"], false);
}

#[test]
fn show_where_previews_a_selection() {
    let show = |filter| {
        let run = Folder::new().run(&["show", "a.dh-map", "--where", filter]);
        (run.status, run.out, run.err)
    };
    assert_eq!(
        show(r#"{ "name": "gu*" }"#),
        (0, "gull (object)  no collider\n".into(), String::new())
    );
    assert_eq!(show(r#"{ "kind": "part" }"#), (0, String::new(), "no owner matches\n".into()));
    assert_eq!(show(r#"{ "kind": "wall" }"#).0, 1);
}

#[test]
fn show_owner_takes_ids_and_names_as_draw_does() {
    let show = |options: &[&str]| Folder::new().run(&[&["show", "a.dh-map"], options].concat());
    assert_eq!(show(&["--owner", "gull"]).out, "gull (object)  no collider\n");
    assert_eq!(show(&["--owner", "gull", "--owner", "B1"]), show(&[]));
    let neither = show(&["--owner", "gull", "--where", r#"{ "kind": "brush" }"#]);
    assert_eq!((neither.out.as_str(), neither.err.as_str()), ("", "no owner matches\n"));
    let unknown = show(&["--owner", "gat"]);
    assert!(unknown.status == 1 && unknown.err.contains("did you mean `gate`?"), "{unknown:?}");
}

#[test]
fn show_goes_on_past_a_collider_that_it_cannot_read() {
    let run = Folder::new().feed(&MAP.replace("trigger", "triger"), &["show", "-"]);
    assert_eq!(
        run.out,
        "gate (brush b1)  its collider cannot be read\ngull (object)  no collider\n"
    );
    assert!(run.status == 1 && run.err.contains("<stdin>:3:41"), "{run:?}");
}

#[test]
fn show_and_check_follow_a_layout() {
    let folder = Folder::new().with("layout", r#"{ "brushType": "wall" }"#);
    let run = |command| folder.run(&[command, "a.dh-map", "--layout", "layout"]);
    assert_eq!(run("show").out, "gull (object)  no collider\n");
    assert!(run("check").err.starts_with("error[not-an-owner]"));
}

#[test]
fn check_passes_a_sound_map() {
    let model = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [
        { "name": "Dock", "children": [1, 2, 3] }, { "name": "Lamp" }, { "name": "Rope" },
        { "name": "Crane", "children": [4] }, { "name": "Tower" }] }"#;
    let folder = Folder::new().with("models/harbor.gltf", model);
    let run = folder.feed(&read("examples/harbor.dh-map"), &["check", "-"]);
    assert_eq!((run.status, run.out.as_str()), (0, ""));
    assert!(run.err.ends_with("0 errors, 0 warnings\n"), "{}", run.err);
}

#[test]
fn check_reports_every_syntax_error_in_one_run() {
    let text = "{\n  'a': 1,\n  \"b\": 1,5,\n  \"c\": [1 2],\n  d: True\n}\n";
    let run = Folder::new().feed(text, &["check", "-"]);
    assert_eq!((run.status, run.err.matches("error[syntax]").count()), (1, 4), "{}", run.err);
    snapshot("command-line", "check finds several syntax errors", &run.transcript());
}

#[test]
fn check_json_has_every_field_of_a_diagnostic() {
    let text = r#"{ "$type": "world", "id": "w", "children": [
  { "path": "Crane", "components": [{ "$type": "dh.collider", "state": "soild" }] }] }"#;
    let run = Folder::new().with("a.dh-map", text).run(&["check", "a.dh-map", "--json"]);
    let wanted = json!({
        "diagnostics": [{
            "severity": "error", "code": "unknown-value", "message": "`soild` is not a valid `state`",
            "hint": "did you mean `solid`?", "file": "a.dh-map", "line": 2, "column": 72,
            "owner": "w", "part": "Crane", "editIndex": null,
        }],
        "summary": { "checked": 1, "skipped": 0, "failed": 1, "errors": 1, "warnings": 0 },
    });
    assert_eq!((run.status, run.json()), (1, wanted));
}

#[test]
fn the_cap_on_diagnostics_leaves_out_warnings_first_and_counts_all() {
    let text = MAP.replace(r#""trigger""#, r#""solid", "wasTrigger": true, "a": 1, "b": 2"#);
    let check = |cap| Folder::new().feed(&text, &["check", "-", "--max-diagnostics", cap]).err;
    let shown = |cap| ["error[", "warning["].map(|level| check(cap).matches(level).count());
    assert_eq!(["1", "2", "3", "0"].map(shown), [[1, 0], [2, 0], [2, 1], [2, 1]]);
    let err = check("1");
    assert!(
        err.contains("2 more are not shown") && err.ends_with("2 errors, 1 warning\n"),
        "{err}"
    );
}
