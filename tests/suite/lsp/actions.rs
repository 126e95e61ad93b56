//! Code actions and formatting.

use serde_json::json;

use super::client::{Client, each, gate_with, map_of};
use crate::support::{read, root};

fn after(client: &mut Client, title: &str) -> String {
    let offered = client.ask("codeAction");
    let action = offered.as_array().unwrap().iter().find(|it| it["title"] == title);
    client.edited(&action.unwrap_or_else(|| panic!("no `{title}` in {offered}"))["edit"])
}

#[test]
fn what_check_suggests_is_a_fix() {
    let client = &mut Client::start();
    client.sandbox.write(
        "my maps/tavern.glb",
        std::fs::read(root().join("examples/models/tavern.glb")).unwrap(),
    );
    let collider =
        |it: &str| gate_with(&format!(r#"{{ "$type": "dh.collider", {it} }} /* stays */"#));
    let wired = |it: &str| {
        map_of(&format!(
            r#"{{ "$type": "boxBrush", "name": "door", "size": [1, 1, 1], "connections": [{it}] }}"#
        ))
    };
    let part = |it: &str| {
        map_of(&format!(
            r#"{{ "$type": "world", "model": "tavern", "children": [{{ "path": {it} }}] }}"#
        ))
    };
    let mode = |it: &str| format!(r#"{{ "autoCollision": {it} }}"#);
    type Around<'a> = &'a dyn Fn(&str) -> String;
    let cases: [(Around<'_>, _, _, _); 12] = [
        (&collider, r#""material":   "wo‸d""#, "Change to `wood`", r#""material":   "wood""#),
        (&collider, r#""state": "soild"‸"#, "Change to `solid`", r#""state": "solid""#),
        (
            &collider,
            r#""sta‸et": "off", "shapes": []"#,
            "Change to `state`",
            r#""state": "off", "shapes": []"#,
        ),
        (&collider, r#""St‸ate": "off""#, "Change to `state`", r#""state": "off""#),
        (&collider, r#""gene‸rated": true, "state": "off""#, "Take it out", r#""state": "off""#),
        (
            &collider,
            r#""state": "trigger", "was‸Trigger": true"#,
            "Take it out",
            r#""state": "trigger""#,
        ),
        (
            &collider,
            r#""state": "off"‸ "shapes": []"#,
            "Add the comma",
            r#""state": "off", "shapes": []"#,
        ),
        (
            &gate_with,
            r#"{ "$type": "dh.col‸ider" }"#,
            "Change to `dh.collider`",
            r#"{ "$type": "dh.collider" }"#,
        ),
        (&wired, r#"{ "target": "d‸or" }"#, "Change to `door`", r#"{ "target": "door" }"#),
        (
            &wired,
            r#""onStart‸Touch""#,
            "Add a `dh.trigger` component",
            "\"onStartTouch\"], \"components\": [\n  { \"$type\": \"dh.trigger\" }\n",
        ),
        (&part, r#""Bar‸rel""#, "Change to `Bar/Barrel`", r#""Bar/Barrel""#),
        (&mode, r#""hul‸s""#, "Change to `hulls`", r#""hulls""#),
    ];
    for (map, marked, title, wanted) in cases {
        let fixed = after(client.open(&map(marked)), title);
        assert_eq!(fixed, map(wanted));
        assert_eq!(client.open(&fixed).underlined(), [""; 0], "{fixed}");
    }
    let no_trigger = read("examples/harbor.dh-map")
        .replace("        { \"$type\": \"dh.trigger\" }\n", "")
        .replace("\"trigger\" },", "\"trigger\" }");
    let fixed = after(
        client.open(&no_trigger.replace("onStart", "on‸Start")),
        "Add a `dh.trigger` component",
    );
    assert_eq!(dhmap::Map::parse(fixed).unwrap().check(), []);
}

#[test]
fn a_key_is_not_changed_to_one_that_the_object_has() {
    let text = gate_with(r#"{ "$type": "dh.collider", "state": "off", "St‸ate": "solid" }"#);
    assert_eq!(Client::with(&text).ask("codeAction"), json!([]));
}

#[test]
fn a_collider_is_switched_and_tidied_by_the_writers_own_splices() {
    let collider = |it: &str| gate_with(&format!(r#"{{ "$type": "dh.collider", {it} }}"#));
    let client = &mut Client::with(&collider(r#""state":  "tri‸gger""#));
    let offered = client.ask("codeAction");
    assert_eq!(each(&offered, "title"), ["Disable the collider"]);
    assert_eq!(client.slice(&offered[0]["edit"]["changes"][&client.uri][0]["range"]), "trigger\"");
    let off = after(client, "Disable the collider");
    assert_eq!(off, collider(r#""state":  "off", "wasTrigger": true"#));
    assert_eq!(
        after(client.open(&off.replace("gate", "ga‸te")), "Enable the collider"),
        collider(r#""state":  "trigger""#)
    );

    client.open(&collider(r#""state": "solid", ‸"material": "ice""#));
    for title in ["Remove the collider's default values", "Remove all default values"] {
        assert_eq!(after(client, title), collider(r#""material": "ice""#));
    }
    let only = client
        .try_ask("codeAction", json!({ "context": { "diagnostics": [], "only": ["source"] } }));
    assert_eq!(each(&only.unwrap(), "title"), ["Remove all default values"]);
    let unasked = json!({ "context": { "diagnostics": [], "triggerKind": 2 } });
    let offered = client.try_ask("codeAction", unasked).unwrap();
    assert_eq!(each(&offered, "kind"), ["refactor.rewrite"; 2]);
}

#[test]
fn an_action_that_drops_a_comment_says_so() {
    let text = gate_with(
        r#"{ "$type": "dh.collider", "state": "off", "shapes": [{ "type": /* why */ "auto" }] }"#,
    );
    let offered = Client::with(&text).ask("codeAction");
    assert_eq!(
        each(&offered, "title"),
        ["Remove all default values (the comment `/* why */` is dropped)"]
    );
}

#[test]
fn formatting_is_align() {
    let harbor = crate::align::straight_harbor().replace('\n', "\r\n");
    let client = &mut Client::with(&harbor);
    assert_eq!(client.ask("formatting"), json!([]));
    let edits = client
        .open(&harbor.replace("\"pier\",  ", "\"pier\", ").replace(":     \"mat", ": \"mat"))
        .ask("formatting");
    assert_eq!((edits.as_array().unwrap().len(), client.edited(&edits)), (3, harbor));
    client.change(0..0, "x");
    assert!(client.ask("formatting").is_null());
}
