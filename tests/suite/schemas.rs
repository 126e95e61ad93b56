//! The JSON Schemas in `grammar/` accept what the code accepts, and nothing else.

use dhmap::{Code, Document, Edit, Layout, Map, Severity};
use serde_json::{Value, json};

use crate::case_file;
use crate::support::read;

fn schema(name: &str) -> Value {
    serde_json::from_str(&read(&format!("grammar/{name}.schema.json"))).unwrap()
}

/// A schema, with the other one that it refers to.
fn bundle(name: &str, other: &str) -> Value {
    let mut bundle = schema(name);
    bundle["$defs"]["bundled"] = schema(other);
    bundle
}

/// `None` for a text that is not plain JSON in meaning, such as one with a repeated key.
fn value_of(text: &str) -> Option<Value> {
    Document::parse(text).ok()?.get("").ok()?
}

/// Every word that means something as a value, and one that does not.
const WORDS: &str = "solid off trigger box sphere capsule hull mesh auto default hulls object brush \
    part set add disable enable remove renameMaterial tidy patch create duplicate delete rename move \
    translate rotate scale mirror snap x other";

/// Each key with a value that is right for it, and one key that is unknown.
fn members() -> Value {
    json!({
        "op": "set", "owner": "a", "part": "p", "where": {}, "compiled": {}, "from": "a", "to": "b",
        "state": "off", "wasTrigger": true, "material": "m", "shapes": [], "generated": true,
        "center": [0, 0, 0], "halfExtents": [1, 1, 1], "rotation": [0, 0, 0], "radius": 1,
        "halfHeight": 1, "points": [], "node": "n", "method": "box", "auto": true, "other": 1,
        "everywhere": true, "patch": [], "value": { "$type": "t" }, "before": "a", "after": "a", "id": "i", "name": "n",
        "into": "a", "by": [1, 1, 1], "about": "a", "axis": "x", "grid": 1, "count": 2, "offset": [0, 0, 0], "source": {},
    })
}

/// Every value that is one slip away: something replaced, left out or added, at any depth.
fn slips(value: &Value) -> Vec<Value> {
    let mut found = vec![json!(null), json!(true), json!(0), json!(-0.5), json!([]), json!({})];
    found.extend([json!(""), json!(" "), json!(1e10), json!(-1e39), json!(1e39)]);
    let words = WORDS.split(' ').rev().take(if value.is_string() { usize::MAX } else { 1 });
    found.extend(words.map(Value::from));
    let mut change = |change: &dyn Fn(&mut Value)| {
        let mut copy = value.clone();
        change(&mut copy);
        found.push(copy);
    };
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        change(&|copy| drop(copy.as_array_mut().unwrap().remove(index)));
        change(&|copy| copy.as_array_mut().unwrap().push(item.clone()));
        slips(item).iter().for_each(|slip| change(&|copy| copy[index] = slip.clone()));
    }
    if let Some(object) = value.as_object() {
        for (key, member) in object {
            change(&|copy| drop(copy.as_object_mut().unwrap().remove(key)));
            slips(member).iter().for_each(|slip| change(&|copy| copy[key] = slip.clone()));
        }
        for (key, member) in members().as_object().unwrap() {
            change(&|copy| copy[key] = member.clone());
        }
    }
    found
}

fn assert_agreement(schema: &Value, samples: &[Value], code_accepts: impl Fn(&Value) -> bool) {
    let validator = jsonschema::validator_for(schema).unwrap();
    for sample in samples {
        assert!(validator.is_valid(sample) && code_accepts(sample), "{sample}");
        let verdicts = slips(sample).into_iter().map(|value| {
            assert_eq!(validator.is_valid(&value), code_accepts(&value), "{value}");
            validator.is_valid(&value)
        });
        let verdicts: Vec<bool> = verdicts.collect();
        assert!(verdicts.contains(&true) && verdicts.contains(&false), "{sample}");
    }
}

fn shapes() -> [Value; 6] {
    [
        json!({ "type": "box", "center": [1, 2, 3], "halfExtents": [1, 2, 3], "rotation": [1, 2, 3] }),
        json!({ "type": "sphere", "radius": 1, "material": "m" }),
        json!({ "type": "capsule", "radius": 1, "halfHeight": 1 }),
        json!({ "type": "hull", "points": [[0, 0, 0]] }),
        json!({ "type": "mesh", "node": "n" }),
        json!({ "type": "auto", "method": "hulls" }),
    ]
}

#[test]
fn the_collider_schema_agrees_with_check() {
    let mut samples =
        shapes().map(|one| json!({ "$type": "dh.collider", "shapes": [one] })).to_vec();
    samples.push(
        json!({ "$type": "dh.collider", "state": "off", "wasTrigger": true, "material": "m" }),
    );
    assert_agreement(&schema("collider"), &samples, |component| {
        let record = json!({ "$type": "object", "id": "a", "components": [component] });
        let map = Map::parse(record.to_string()).unwrap();
        map.check().iter().all(|found| found.severity() == Severity::Warning)
            && map.owner("a").unwrap().collider().unwrap().is_some()
    });
}

#[test]
fn the_edits_schema_agrees_with_the_parser() {
    let bundle = bundle("edits", "collider");
    let [_, sphere, capsule, ..] = shapes();
    let samples = [
        json!({ "op": "set", "owner": "a", "state": "off", "wasTrigger": true, "material": "m" }),
        json!([{ "op": "add", "owner": "a", "part": "p", "shapes": [capsule] }]),
        json!({ "op": "remove", "owner": "a", "compiled": { "generated": true, "shapes": [sphere] } }),
        json!({ "op": "disable", "where": { "kind": "part", "name": "a*", "part": "p*",
            "state": "off", "material": "m", "shape": "box", "hasCollider": true } }),
        json!({ "op": "renameMaterial", "from": "a", "to": "b" }),
        json!({ "op": "tidy", "compiled": null }),
        json!({ "op": "renameMaterial", "from": "a", "to": "b", "everywhere": true }),
        json!({ "op": "patch", "owner": "a", "patch": [{ "op": "add", "path": "/a", "value": 1 }] }),
        json!({ "op": "create", "value": { "$type": "t" }, "after": "a" }),
        json!({ "op": "duplicate", "owner": "a", "id": "i" }),
        json!({ "op": "delete", "where": { "type": "t*", "kind": "part" } }),
        json!({ "op": "rename", "where": { "kind": "brush" }, "name": "n" }),
        json!({ "op": "move", "owner": "a", "before": "b" }),
        json!({ "op": "duplicate", "owner": "a", "count": 3, "offset": [1, 2, 3] }),
        json!({ "op": "rotate", "owner": "a", "by": [1, 2, 3], "about": [1, 2, 3] }),
        json!({ "op": "scale", "where": { "records": ["a"], "fields": { "a": 1 } }, "by": 2 }),
        json!({ "op": "mirror", "where": { "inside": [[0, 0, 0], [1, 1, 1]] }, "axis": "x" }),
        json!({ "op": "snap", "owner": "a", "grid": [1, 2, 3] }),
        json!({ "op": "copy", "owner": "a", "source": [] }),
    ];
    assert_agreement(&bundle, &samples, |edits| Edit::parse_list(edits.to_string()).is_ok());

    let example = Document::parse(read("examples/edits.jsonc")).unwrap().get("").unwrap().unwrap();
    assert!(jsonschema::is_valid(&bundle, &example));
}

#[test]
fn the_layout_schema_agrees_with_the_parser_and_has_its_defaults() {
    let (schema, defaults) = (schema("layout"), json!(Layout::default()));
    let stated = schema["properties"].as_object().unwrap().iter();
    let stated: Value = stated.map(|(key, field)| (key, field["default"].clone())).collect();
    assert_eq!(stated, defaults);
    assert_agreement(&schema, &[defaults], |layout| Layout::parse(layout.to_string()).is_ok());
}

/// The errors that it takes two places of a map to see, which no schema can.
const ACROSS_PLACES: [Code; 3] =
    [Code::UnknownMaterial, Code::DuplicateId, Code::DuplicateOverride];

fn check_accepts(map: &Value) -> bool {
    let found = Map::parse(map.to_string()).unwrap().check();
    found.iter().all(|it| it.severity() == Severity::Warning || ACROSS_PLACES.contains(&it.code()))
}

#[test]
fn the_map_schema_agrees_with_check() {
    let (collider, trigger) =
        (json!({ "$type": "dh.collider", "state": "off" }), json!({ "$type": "dh.trigger" }));
    let one = |shape: Value| json!([{ "$type": "dh.collider", "shapes": [shape] }, trigger]);
    let touch = json!([{ "output": "onStartTouch" }]);
    let samples = [
        json!({ "materials": { "m": "" }, "inherits": "a", "objects": [{ "$type": "sound", "position": [0, 0, 0] }] }),
        json!({ "$type": "boxBrush", "size": [1, 1, 1], "material": "m", "components": [collider, trigger], "connections": touch }),
        json!([{ "$type": "boxBrush", "components": one(json!({ "type": "auto" })) }]),
        json!({ "a": { "b": [[{ "$type": "object", "components": one(json!({ "type": "auto", "method": "box" })) }]] } }),
        json!({ "$type": "object", "components": [collider], "connections": [{ "output": "x" }], "a": [{ "$type": "object" }] }),
        json!({ "$type": "world", "components": [trigger], "children": [
            { "path": "a", "components": [collider] },
            { "target": "b", "components": one(json!({ "type": "box", "halfExtents": [1, 1, 1] })), "connections": touch },
            { "$type": "object", "components": [collider] },
        ] }),
    ];
    assert_agreement(&bundle("map", "collider"), &samples, check_accepts);
}

#[test]
fn a_known_key_in_another_letter_case_is_refused_by_both() {
    let validator = jsonschema::validator_for(&bundle("map", "collider")).unwrap();
    let keys = "$Type ID Name Components CHILDREN Connections Size Material Position Path Target Materials Inherits";
    let places = [
        r#"{ KEY }"#,
        r#"[{ KEY }]"#,
        r#"{ "a": { KEY } }"#,
        r#"[{ "$type": "object", KEY }]"#,
        r#"[{ "$type": "boxBrush", KEY }]"#,
        r#"[{ "$type": "sound", KEY }]"#,
        r#"[{ "$type": "object", "components": [{ KEY }] }]"#,
        r#"[{ "$type": "world", "children": [{ KEY }] }]"#,
        r#"[{ "$type": "world", "children": [{ "path": "a", KEY }] }]"#,
        r#"[{ "$type": "world", "children": [{ "target": "a", KEY }] }]"#,
    ];
    for (place, key) in places.iter().flat_map(|place| keys.split(' ').map(move |key| (place, key)))
    {
        let map = value_of(&place.replace("KEY", &format!("\"{key}\": []"))).unwrap();
        assert_eq!(validator.is_valid(&map), check_accepts(&map), "{map}");
    }
}

#[test]
fn the_schemas_judge_every_case_as_dhmap_does() {
    let [maps, edits] =
        ["map", "edits"].map(|it| jsonschema::validator_for(&bundle(it, "collider")).unwrap());
    let mut verdicts = std::collections::HashSet::new();
    for case in case_file::read_all() {
        for trial in case.trials() {
            let texts = [&*trial.map, &trial.saved].into_iter().chain(case.body("compiled"));
            for map in texts.filter_map(value_of) {
                assert_eq!(maps.is_valid(&map), check_accepts(&map), "{}: {map}", case.name);
                verdicts.insert(("map", check_accepts(&map)));
            }
            if let Some(list) = case.body("edits").and_then(|_| value_of(&trial.edit)) {
                let is_read = Edit::parse_list(trial.edit).is_ok();
                assert_eq!(edits.is_valid(&list), is_read, "{}: {list}", case.name);
                verdicts.insert(("edits", is_read));
            }
        }
    }
    assert_eq!(verdicts.len(), 4);
}

#[test]
fn the_settings_schema_agrees_with_the_reader() {
    let (bundle, sandbox) = (bundle("settings", "layout"), crate::sandbox::Sandbox::new());
    let codes = &bundle["properties"]["codes"]["propertyNames"]["enum"];
    assert_eq!(*codes, Value::from_iter(Code::ALL.iter().map(|code| code.as_str())));
    let samples = ["plain", "native", "aligned"]
        .map(|style| json!({ "$schema": "a", "style": style, "layout": { "partKey": "node" }, "models": "m", "codes": { "zero-scale": "deny" } }));
    assert_agreement(&bundle, &samples, |settings| {
        sandbox.write(".dhmap.jsonc", settings.to_string());
        // A layout file that is not there is no mistake in these settings.
        dhmap::Settings::find(sandbox.root())
            .map_or_else(|error| error.code() == Code::Io, |_| true)
    });
}
