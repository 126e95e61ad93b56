//! What is offered at the cursor, in a text that is seldom valid.

use serde_json::json;

use super::client::{Client, each, gate_with, map_of};
use crate::support::root;

fn assert_offers(client: &mut Client, cases: &[(String, &str)]) {
    for (marked, wanted) in cases {
        assert_eq!(
            each(&client.open(marked).ask("completion"), "label").join(" "),
            *wanted,
            "{marked}"
        );
    }
}

fn collider(members: &str) -> String {
    gate_with(&format!(r#"{{ "$type": "dh.collider", {members} }}"#))
}

fn shape(members: &str) -> String {
    collider(&format!(r#""shapes": [{{ {members} }}]"#))
}

#[test]
fn the_keys_are_those_that_the_object_can_have_and_lacks() {
    assert_offers(
        &mut Client::start(),
        &[
            (collider("‸"), "state wasTrigger material shapes"),
            (collider(r#""state": "off", "‸""#), "wasTrigger material shapes"),
            (collider(r#""st‸ate": "off""#), "state wasTrigger material shapes"),
            (shape("‸"), "type"),
            (shape(r#""type": "capsule", "radius": 1, ‸"#), "center halfHeight rotation material"),
            (shape(r#"‸ "type": "sphere""#), "center radius material"),
            (gate_with("{ ‸ }"), "$type"),
            (gate_with(r#"{ "$type": "dh.light", "shapes": [{ ‸ }] }"#), ""),
            (map_of("{ ‸ }"), "$type"),
            (
                map_of(r#"{ "$type": "boxBrush", "id": "a", ‸ }"#),
                "name position rotation size material components connections",
            ),
            (
                map_of(r#"{ "$type": "world", "id": "a", "name": "a", ‸ }"#),
                "position rotation scale model children components connections",
            ),
            (map_of(r#"{ "$type": "world", "children": [{ ‸ }] }"#), "path $type"),
            (
                map_of(
                    r#"{ "$type": "world", "children": [{ "target": "a" }, { "path": "b", ‸ }] }"#,
                ),
                "components connections",
            ),
            (map_of(r#"{ "$type": "object", "connections": [{ ‸ }] }"#), "target"),
            (r#"{ "materials": {}, ‸ }"#.to_owned(), "inherits objects autoCollision"),
        ],
    );
}

#[test]
fn the_values_are_the_words_slots_and_targets_that_check_accepts() {
    let wired = r#"{ "$type": "sound", "id": "s-1" }, { "$type": "object", "id": "o-1", "name": "door", "connections": [{ "target": "‸" }] }"#;
    assert_offers(
        &mut Client::start(),
        &[
            (collider(r#""state": "‸""#), "solid off trigger"),
            (collider(r#""wasTrigger": ‸"#), "true false"),
            (collider(r#""material": "‸""#), "wood ice"),
            (shape(r#""type": ‸"#), "box sphere capsule hull mesh auto"),
            (shape(r#""type": "auto", "method": "h‸""#), "default box hulls mesh"),
            (shape(r#""type": "box", "material": "‸""#), "wood ice"),
            (gate_with(r#"{ "$type": "‸" }"#), "dh.collider dh.trigger"),
            (map_of(r#"{ "$type": "boxBrush", "material": "‸" }"#), "wood ice"),
            (
                map_of(r#"{ "$type": "sound" }, { "$type": "‸" }"#),
                "object boxBrush instance world sound",
            ),
            (map_of(wired), "s-1 door"),
            (r#"{ "autoCollision": "‸" }"#.to_owned(), "default box hulls mesh none off"),
        ],
    );
}

#[test]
fn a_half_typed_text_gets_them_too() {
    assert_offers(
        &mut Client::start(),
        &[
            (collider(r#""state": "o‸"#), "solid off trigger"),
            (collider(r#""material": "‸, "state": "off""#), "wood ice"),
            (collider(r#""state": tr‸"#), "solid off trigger"),
            (collider(r#""state": "off" "ma‸"#), "wasTrigger material shapes"),
            (collider("\"sh‸\n\"state\": \"off\""), "wasTrigger material shapes"),
            (collider(r#""state": "‸""#).replace("[2, 4, 6],", "[2, x 6]"), "solid off trigger"),
            (
                r#"{ "materials": { "ice": 1 }, "objects": [{ "$type": "boxBrush", "material": "‸"#
                    .to_owned(),
                "ice",
            ),
        ],
    );
}

#[test]
fn nothing_is_offered_where_no_word_is_due() {
    let places = [
        "// ‸\n",
        "/* ‸ */",
        r#""state": "off"‸"#,
        r#""shapes": [‸]"#,
        r#""other": ‸"#,
        r#""state": 1‸"#,
    ];
    let mut cases = Vec::from_iter(places.map(|it| (collider(it), "")));
    cases.push(("‸".to_owned(), ""));
    assert_offers(&mut Client::start(), &cases);
}

#[test]
fn parts_come_from_the_model_and_names_from_the_layout() {
    let mut client = Client::start();
    client.sandbox.write(
        "my maps/tavern.glb",
        std::fs::read(root().join("examples/models/tavern.glb")).unwrap(),
    );
    client.sandbox.write(".dhmap.jsonc", r#"{ "layout": { "partKey": "piece" } }"#);
    let model = dhmap::Model::open(client.sandbox.path("my maps/tavern.glb")).unwrap();
    let parts = Vec::from_iter(model.paths()).join(" ");
    assert!(parts.contains("Bar/Barrel"));
    let part = |it: &str| {
        map_of(&format!(
            r#"{{ "$type": "world", "model": "tavern.dh-model", "children": [{{ {it} }}] }}"#
        ))
    };
    let mesh = r#""piece": "Table", "components": [{ "$type": "dh.collider", "shapes": [{ "type": "mesh", "node": "‸" }] }]"#;
    assert_offers(
        &mut client,
        &[(part("‸"), "piece $type"), (part(r#""piece": "‸""#), &parts), (part(mesh), &parts)],
    );
}

#[test]
fn a_choice_replaces_the_word_that_is_being_typed() {
    let mut client = Client::start();
    for (marked, wanted) in [
        (r#""st‸""#, r#""state": "#),
        (r#"st‸"#, r#""state": "#),
        (r#""s‸x": "off""#, r#""state": "off""#),
        (r#""state": "s‸, "material": "ice""#, r#""state": "solid", "material": "ice""#),
        (r#""state": ‸"off""#, r#""state": "solid""#),
    ] {
        let first = &client.open(&collider(marked)).ask("completion")[0];
        assert_eq!(client.edited(&json!([first["textEdit"]])), collider(wanted));
    }
    let first = &client
        .open(r#"{ "materials": { "a\"b": 1 }, "a": [{ "material": ‸ }] }"#)
        .ask("completion")[0];
    assert_eq!(first["textEdit"]["newText"], r#""a\"b""#);
}
