//! Each name in a `Layout` takes effect.

use dhmap::{Code, Edit, Layout, Map};
use serde_json::json;

/// Every name of the layout that finding, checking or saving uses matters to this map.
const MAP: &str = r#"{ "materials": { "wood": 1 }, "all": [
  { "$type": "object", "id": "o", "connections": ["onStartTouch"] },
  { "$type": "boxBrush", "name": "b", "size": [2, 4, 6], "material": "wood" },
  { "$type": "instance", "id": "i" },
  { "$type": "world", "id": "w", "children": [
    { "path": "A", "components": [{ "$type": "dh.collider", "material": "oak" }] }
  ] }
] }"#;

const EDITS: &str = r#"[
  { "op": "add", "owner": "o" }, { "op": "add", "owner": "i", "part": "B" },
  { "op": "remove", "owner": "w", "part": "A" }, { "op": "add", "owner": "w", "part": "C" }
]"#;

/// Everything that a user can see of a map under a layout, and the text after the edits.
fn behaviour(text: &str, layout: Layout) -> (String, Result<String, Code>) {
    let mut map = Map::parse(text).unwrap().with_layout(layout);
    let owners: Vec<_> = map.owners().map(|owner| (owner.effective_collider(), owner)).collect();
    let found: Vec<_> = map.check().iter().map(|found| found.code()).collect();
    let seen = format!("{owners:?} {found:?}");
    let saved = map.apply(Edit::parse_list(EDITS).unwrap());
    (seen, saved.map(|_| map.text()).map_err(|error| error.code()))
}

#[test]
fn a_renamed_map_behaves_the_same_under_its_layout_and_otherwise_not() {
    let inheriting = MAP.replacen('{', r#"{ "inherits": "base","#, 1);
    let Ok(serde_json::Value::Object(defaults)) = serde_json::to_value(Layout::default()) else {
        panic!("a layout is an object")
    };
    // Only importing, drawing and comparing use these.
    let is_used_elsewhere = |field: &str| {
        [
            "itemKeys",
            "targetKey",
            "objectsKey",
            "positionKey",
            "rotationKey",
            "scaleKey",
            "modelKey",
        ]
        .contains(&field)
    };

    for (field, default) in defaults.into_iter().filter(|(field, _)| !is_used_elsewhere(field)) {
        let map = if field == "inheritsKey" { &inheriting } else { MAP };
        let (old, new, value) = match field.as_str() {
            "instanceTypes" => (r#""instance""#.into(), r#""other""#, json!(["other"])),
            "materialKey" => (r#""material": "wood""#.into(), r#""other": "wood""#, json!("other")),
            _ => (default.to_string(), r#""other""#, json!("other")),
        };
        let layout = Layout::parse(json!({ &field: value }).to_string()).unwrap();
        let renamed = map.replace(&old, new);

        let (seen, saved) = behaviour(map, Layout::default());
        let wanted = (seen, Ok(saved.unwrap().replace(&old, new)));
        assert_eq!(behaviour(&renamed, layout), wanted, "{field}");
        assert_ne!(behaviour(&renamed, Layout::default()), wanted, "{field}");
    }
}

#[test]
fn a_layout_file_is_jsonc_and_names_its_faults() {
    let layout: Layout = r#"{ /* ours */ "scaleKey": "zoom", }"#.parse().unwrap();
    assert_eq!((layout.scale_key.as_str(), layout.part_key.as_str()), ("zoom", "path"));

    let error = Layout::parse(r#"{ "pathKey": "p", "idKey": 1 }"#).unwrap_err();
    let codes: Vec<_> = error.diagnostics().iter().map(|found| found.code()).collect();
    assert_eq!(codes, [Code::UnknownField, Code::WrongType]);
}

#[test]
fn a_save_that_could_not_be_found_again_is_refused() {
    let layout = Layout::parse(r#"{ "partKey": "$type" }"#).unwrap();
    assert_eq!(behaviour(MAP, layout).1, Err(Code::ReadBack));
}
