//! Hover, the outline, folding and the picture.

use serde_json::{Value, json};

use super::client::{Client, gate_with, map_of};
use crate::support::read;

fn hover(client: &mut Client, marked: &str) -> String {
    client.open(marked).ask("hover")["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_hover_shows_the_collider_in_effect_and_where_each_field_comes_from() {
    let client = &mut Client::start();
    let plain = map_of(
        r#"{ "$type": "boxBrush", "name": "pi‸er", "size": [2, 4, 6], "material": "wood" }"#,
    );
    assert_eq!(
        hover(client, &plain),
        "**pier** (brush)\n\n| Field | In effect | From |\n|---|---|---|\n| `state` | solid | the default |\n\
         | `material` | wood | the brush |\n| `shapes` | 1 | the brush |\n\n\
         ```json\n{\"type\":\"box\",\"center\":[0.0,0.0,0.0],\"halfExtents\":[1.0,2.0,3.0]}\n```"
    );
    let stated = gate_with(
        r#"{ "$type": "dh.collider", "st‸ate": "off", "wasTrigger": true, "shapes": [] }"#,
    );
    assert_eq!(
        hover(client, &stated),
        "**gate** (brush)\n\n| Field | In effect | From |\n|---|---|---|\n| `state` | off | stated |\n\
         | `wasTrigger` | true | stated |\n| `material` | the world's | the default |\n| `shapes` | 0 | stated |\n"
    );
    for (records, wanted) in [
        (r#"{ "$type": "obj‸ect" }"#, "**no name** (object)\n\nIt has no collider."),
        (
            r#"{ "$type": "object", "id": "a", "connections": [{ "target": "‸b" }] }, { "$type": "object", "id": "b" }"#,
            "**b** (object)\n\nIt has no collider.",
        ),
        (
            r#"{ "$type": "world", "children": [{ "path": "La‸mp", "enabled": false }] }"#,
            "**Lamp** (part)\n\nIt is not enabled, so it is left out.\n\nIt gets whatever `autoCollision` builds.",
        ),
        (r#"{ "$type": "boxBrush", "material": "i‸ce" }"#, r#"Slot **ice**: \"i\.dh\-mat\""#),
        (r#"{ "$type": "object", "posi‸tion": [0, 0, 0] }"#, ""),
        (r#"{ "$type": "sound", "name": "b‸ell" }"#, ""),
    ] {
        assert_eq!(hover(client, &map_of(records)), wanted);
    }
    assert!(
        hover(client, &gate_with(r#"{ "$type": "dh.collider", "state": ‸1 }"#))
            .contains("cannot be read")
    );
}

#[test]
fn the_text_of_a_map_stays_text_in_a_hover() {
    let shown = hover(
        &mut Client::start(),
        &map_of(r#"{ "$type": "object", "name": "‸![a](b) <i>\n# |" }"#),
    );
    assert!(shown.starts_with(r"**\!\[a\]\(b\) \<i\>\\n\# \|** (object)"), "{shown}");
}

fn outline(symbols: &Value, client: &Client) -> String {
    let lines = symbols.as_array().unwrap().iter().map(|it| {
        let name = it["name"].as_str().unwrap();
        assert_eq!(client.slice(&it["selectionRange"]), json!(name).to_string());
        assert!(client.slice(&it["range"]).starts_with('{'));
        format!("{name}[{}]", outline(&it["children"], client)).replace("[]", "")
    });
    Vec::from_iter(lines).join(" ")
}

#[test]
fn the_outline_has_the_records_even_of_a_half_typed_text() {
    let (harbor, client) = (read("examples/harbor.dh-map"), &mut Client::start());
    let wanted = "world[Dock/Lamp Dock/Crane Dock/Rope] pier steps gate quay buoy bollard bell";
    let cut = &harbor[..harbor.find(", \"clip\"").unwrap()];
    for text in
        [&harbor, &harbor.replace("\"size\": [3,", "siz [3"), &harbor.replace("},\n", "}\n"), cut]
    {
        assert_eq!(outline(&client.open(text).ask("documentSymbol"), client), wanted);
    }
    let blank = map_of(r#"{ "$type": "light", "name": " " }, { "$type": "light", "id": "l-1" }"#);
    assert_eq!(outline(&client.open(&blank).ask("documentSymbol"), client), "light l-1");
}

#[test]
fn a_list_of_several_lines_folds_up_to_its_closing_bracket() {
    let client = &mut Client::start();
    for text in [
        "{ \"a\": [\n{\n\"b\": [1, 2]\n},\n[3,\n4]\n] }",
        "{ \"a\": [\n{\n\"b\" [1, 2]\n}\n[3,\n4]\n] }",
    ] {
        let folds = json!([{ "startLine": 0, "endLine": 5 }, { "startLine": 1, "endLine": 2 }]);
        assert_eq!(client.open(text).ask("foldingRange"), folds);
    }
}

#[test]
fn the_picture_is_that_of_draw() {
    let client = &mut Client::with(&read("examples/harbor.dh-map"));
    client.sandbox.write("my maps/café.dh-map", &client.text);
    let drawn = client.sandbox.dhmap(&["draw", "my maps/café.dh-map", "-o", "-"]).exits(0);
    let file = json!({ "textDocument": { "uri": client.uri } });
    assert_eq!(client.request("dhmap/draw", file.clone()).unwrap(), drawn.text());
    assert_eq!(
        client.open("[1 2]").request("dhmap/draw", file).unwrap_err()["message"],
        "a comma is missing"
    );
}
