//! Go to definition, references and rename.

use serde_json::json;

use super::client::Client;

const MAP: &str = r#"{ "materials": { "wood": "w", "ice": "i", "material": "wood" }, "objects": [
  { "$type": "boxBrush", "id": "B-1", "name": "gate", "size": [1, 1, 1], "material": "wood" }, // wood
  { "$type": "object", "id": "o-1", "name": "bell", "components": [
    { "$type": "dh.collider", "shapes": [{ "type": "sphere", "radius": 1, "material": "wood" }] },
    { "$type": "dh.renderer", "material": "wood" }
  ], "connections": [
    { "target": "gate" },
    { "target": "b-1" },
    { "target": "Gate" },
    { "target": "twin" }
  ] },
  { "$type": "sound", "id": "s-1", "name": "twin" },
  { "$type": "sound", "id": "s-2", "name": "twin" }
] }"#;

/// Opens the map with the cursor at the mark of `place`, which is a piece of it.
fn at<'c>(client: &'c mut Client, place: &str) -> &'c mut Client {
    client.open(&MAP.replacen(&place.replace('‸', ""), place, 1))
}

/// The line and the text of each place in an answer.
fn found(client: &mut Client, method: &str) -> String {
    let answer = client.ask(method);
    let places = answer.as_array().into_iter().flatten().map(|it| {
        assert_eq!(it["uri"], client.uri);
        format!("{}:{}", it["range"]["start"]["line"], client.slice(&it["range"]))
    });
    Vec::from_iter(places).join(" ")
}

fn renamed(client: &mut Client, name: &str) -> Result<String, String> {
    match client.try_ask("rename", json!({ "newName": name })) {
        Ok(edit) => Ok(client.edited(&edit)),
        Err(error) => Err(error["message"].as_str().unwrap().to_owned()),
    }
}

#[test]
fn a_use_leads_to_its_definition() {
    let client = &mut Client::start();
    for (place, wanted) in [
        (r#""material": "wo‸od" }]"#, r#"0:"wood""#),
        (r#""target": "gate"‸"#, r#"1:"gate""#),
        (r#""target": ‸"b-1""#, r#"1:"B-1""#),
        (r#""target": "tw‸in""#, r#"11:"twin" 12:"twin""#),
        (r#""G‸ate""#, ""),
        (r#""tar‸get""#, ""),
        ("// wo‸od", ""),
    ] {
        assert_eq!(found(at(client, place), "definition"), wanted, "{place}");
    }
}

#[test]
fn a_definition_leads_to_every_use() {
    let client = &mut Client::start();
    assert_eq!(
        found(at(client, r#"{ "w‸ood""#), "references"),
        r#"0:"wood" 1:"wood" 3:"wood" 4:"wood""#
    );
    assert_eq!(found(at(client, r#""g‸ate""#), "references"), r#"1:"gate" 6:"gate" 7:"b-1""#);
    let uses = client.try_ask("references", json!({ "context": { "includeDeclaration": false } }));
    assert_eq!(uses.unwrap().as_array().unwrap().len(), 2);
}

#[test]
fn a_rename_changes_the_name_and_its_uses_and_no_other_byte() {
    let client = &mut Client::start();
    let oak = MAP.replace(r#""wood""#, r#""o\"ak""#).replacen(
        r#""material": "o\"ak""#,
        r#""material": "wood""#,
        1,
    );
    assert_eq!(renamed(at(client, r#""material": "wo‸od" }]"#), "o\"ak"), Ok(oak));
    assert_eq!(renamed(at(client, r#""i‸ce""#), "snow"), Ok(MAP.replace(r#""ice""#, r#""snow""#)));
    for place in [r#""name": "g‸ate""#, r#""target": "g‸ate""#] {
        assert_eq!(renamed(at(client, place), "door"), Ok(MAP.replace("gate", "door")));
    }
    for place in [r#""B‸-1""#, r#""b‸-1""#] {
        assert_eq!(
            renamed(at(client, place), "b-9"),
            Ok(MAP.replace("B-1", "b-9").replace("b-1", "b-9"))
        );
    }
    // The target still leads to the other.
    let one = MAP.replace(r#""s-1", "name": "twin""#, r#""s-1", "name": "one""#);
    assert_eq!(renamed(at(client, r#""name": "tw‸in""#), "one"), Ok(one));

    let range = &at(client, r#""g‸ate""#).ask("prepareRename")["range"];
    assert_eq!(client.slice(range), "gate");
    assert!(at(client, r#""ra‸dius""#).ask("prepareRename").is_null());
}

#[test]
fn a_rename_that_would_break_the_map_is_refused_with_the_reason() {
    let client = &mut Client::start();
    for (place, name, reason) in [
        (r#""g‸ate""#, "bell", "`bell` is the `name` of another record"),
        (r#""B‸-1""#, "O-1", "`O-1` is the `id` of another record"),
        (r#""i‸ce""#, "wood", "the map has a material slot `wood` already"),
        (r#""target": "tw‸in""#, "one", "2 records answer to `twin`"),
    ] {
        assert_eq!(renamed(at(client, place), name), Err(reason.to_owned()));
    }
    client.change(0..1, "{,");
    assert_eq!(renamed(client, "one"), Err("a comma has no item before it".to_owned()));
}
