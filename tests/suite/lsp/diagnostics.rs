//! The findings that follow the typing are those of `check`, under the project's settings.

use serde_json::{Value, json};

use super::client::{Client, gate_with, map_of, uri_of};
use crate::sandbox::Sandbox;
use crate::support::{read, root};

const SIZELESS: &str = r#"{ "$type": "boxBrush", "name": "gate" }"#;

#[test]
fn they_are_those_that_check_prints() {
    let mut client = Client::start();
    client.sandbox.write(
        "my maps/models/tavern.glb",
        std::fs::read(root().join("examples/models/tavern.glb")).unwrap(),
    );
    client
        .sandbox
        .write(".dhmap.jsonc", r#"{ "codes": { "unknown-part": "deny", "zero-scale": "allow" } }"#);
    let text = read("examples/tavern.dh-map")
        .replace("\"Table\"", "\"Tabel\"")
        .replace("\"stone\" }", "\"ston\" }");
    let text = text.replace("\"model\":", "\"scale\": [0, 1, 1], \"model\":");
    client.sandbox.write("my maps/café.dh-map", &text);
    let printed = client.sandbox.dhmap(&["check", "my maps", "--json"]).exits(1).json();

    let as_printed = |it: &Value| {
        let (start, severity) = (
            &it["range"]["start"],
            ["", "error", "warning"][it["severity"].as_u64().unwrap() as usize],
        );
        let [line, column] = ["line", "character"].map(|key| start[key].as_u64().unwrap() + 1);
        json!([it["code"], severity, line, column, it["message"]])
    };
    let wanted = printed["diagnostics"].as_array().unwrap().iter().map(|it| {
        let message =
            format!("{}\n{}", it["message"].as_str().unwrap(), it["hint"].as_str().unwrap());
        json!([it["code"], it["severity"], it["line"], it["column"], message])
    });
    let (mut shown, mut wanted) = (
        Vec::from_iter(client.open(&text).diagnostics().iter().map(as_printed)),
        Vec::from_iter(wanted),
    );
    [&mut shown, &mut wanted].into_iter().for_each(|list| list.sort_by_key(Value::to_string));
    assert_eq!((shown.len(), &shown), (3, &wanted));
}

#[test]
fn they_follow_each_keystroke_and_go_when_the_file_is_closed() {
    let mut client = Client::with(&gate_with(r#"{ "$type": "dh.collider"‸ }"#));
    assert_eq!(client.underlined(), [""; 0]);
    let steps = [(r#" "state": "of""#, "syntax "), (",", r#"unknown-value "of""#)];
    for (typed, wanted) in steps {
        client.change(client.cursor..client.cursor, typed);
        assert_eq!(client.underlined(), [wanted]);
    }
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri } }));
    let news = client.wait_for(|it| it["params"]["diagnostics"] == json!([]));
    assert_eq!(news["params"], json!({ "uri": client.uri, "diagnostics": [] }));
}

#[test]
fn new_settings_count_at_once_and_their_mistakes_are_shown() {
    let mut client = Client::with(&map_of(SIZELESS));
    assert_eq!(client.diagnostics()[0]["severity"], 2);
    let mut under = |settings: &str| {
        client.sandbox.write("my maps/.dhmap.jsonc", settings);
        client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
        client.diagnostics()
    };
    assert_eq!(under(r#"{ "codes": { "missing-size": "deny" } }"#)[0]["severity"], 1);
    assert_eq!(under(r#"{ "layout": { "brushType": "block" } }"#), [Value::Null; 0]);
    assert_eq!(
        under("{\n\"styl\": 1 }")[0]["message"],
        "in `.dhmap.jsonc`, line 2: `styl` is not a field of a settings file\ndid you mean `style`?"
    );
}

#[test]
fn the_settings_are_found_however_the_editor_spells_the_path() {
    let mut client = Client::start();
    client.sandbox.write("my maps/.dhmap.jsonc", r#"{ "codes": { "missing-size": "allow" } }"#);
    let escaped = uri_of(&client.sandbox.path("my maps/a.dh-map"));
    let others = [
        escaped.replace("%3A", ":"),
        escaped.to_lowercase().replace("file://", "FILE://localhost"),
    ];
    let is_case_blind = cfg!(windows);
    let others = others.into_iter().take(1 + usize::from(is_case_blind));
    for uri in others.chain([escaped.replace("file://", "file://localhost"), escaped]) {
        client.uri = uri;
        assert_eq!(client.open(&map_of(SIZELESS)).underlined(), [""; 0], "{}", client.uri);
    }
    // A text that has never been saved is in no project, wherever the server was started.
    client.sandbox.write(".dhmap.jsonc", r#"{ "codes": { "missing-size": "allow" } }"#);
    client.uri = "untitled:Untitled-1".to_owned();
    assert_eq!(client.open(&map_of(SIZELESS)).underlined(), [r#"missing-size "gate""#]);
}

#[test]
fn a_layout_file_wins_over_the_settings() {
    let sandbox = Sandbox::new();
    sandbox.write("layout.jsonc", r#"{ "brushType": "block" }"#);
    let mut client = Client::spawn(&["--layout", "layout.jsonc"], sandbox).initialized();
    let text = map_of(&SIZELESS.replace("boxBrush", "block"));
    assert_eq!(client.open(&text).underlined(), [r#"missing-size "gate""#]);
}

#[test]
fn of_too_many_the_errors_come_first_and_the_rest_are_counted() {
    let records =
        format!("{SIZELESS},\n").repeat(1005) + r#"{ "$type": "object", "components": 1 }"#;
    let found = Client::with(&map_of(&records)).diagnostics();
    assert_eq!((found.len(), &found[0]["code"]), (1001, &json!("wrong-type")));
    assert_eq!(found[1000]["message"], "6 more findings are not shown");
}
