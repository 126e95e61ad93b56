//! The same edits, made with the jsonc-parser crate's CST.

use std::collections::HashMap;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use crate::maps::FieldEdit;

pub(crate) fn parse(text: &str) -> CstRootNode {
    CstRootNode::parse(text, &ParseOptions::default()).expect("the sample parses")
}

/// The new text, and the tree, so that dropping it is not timed.
pub(crate) fn edit(text: &str, edits: &[FieldEdit]) -> (String, CstRootNode) {
    let root = parse(text);
    let mut list =
        root.object_value().and_then(|map| map.array_value("objects")).expect("a map has objects");
    let mut key = "id";
    if edits[0].owner.part().is_some() {
        let instance = objects(&list).next();
        (list, key) = (
            instance
                .and_then(|instance| instance.array_value("children"))
                .expect("it has children"),
            "path",
        );
    }
    // One edit searches, and many share an index: whichever is faster.
    let mut owners = objects(&list).filter_map(|owner| Some((string(&owner, key)?, owner)));
    let address = |edit: &FieldEdit| edit.owner.part().unwrap_or(edit.owner.record()).to_owned();
    let index: HashMap<String, CstObject> = match edits {
        [only] => {
            let wanted = address(only);
            owners.find(|(found, _)| *found == wanted).into_iter().collect()
        }
        _ => owners.collect(),
    };
    edits.iter().for_each(|edit| set(&index[&address(edit)], edit));
    (root.to_string(), root)
}

fn objects(list: &CstArray) -> impl Iterator<Item = CstObject> + use<> {
    list.elements().into_iter().filter_map(|element| element.as_object())
}

fn string(object: &CstObject, key: &str) -> Option<String> {
    object.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn set(owner: &CstObject, edit: &FieldEdit) {
    let components = owner.array_value_or_set("components");
    let collider = objects(&components)
        .find(|component| string(component, "$type").as_deref() == Some("dh.collider"));
    match (collider.as_ref().and_then(|collider| collider.get(edit.key)), collider) {
        (Some(field), _) => field.set_value(edit.value.into()),
        (None, Some(collider)) => drop(collider.append(edit.key, edit.value.into())),
        (None, None) => {
            let members = [("$type", "dh.collider"), (edit.key, edit.value)];
            components.append(CstInputValue::Object(
                members.map(|(key, value)| (key.into(), value.into())).into(),
            ));
        }
    }
}

/// Panics unless two edited texts mean the same as each other, and not the same as before.
pub(crate) fn assert_same_meaning(ours: &str, theirs: &str, before: &str) {
    let meaning = |text: &str| -> Value {
        jsonc_parser::parse_to_serde_value(text, &ParseOptions::default())
            .expect("an edited text parses")
    };
    assert!(
        ours != before && meaning(ours) == meaning(theirs),
        "dhmap and jsonc-parser made different edits"
    );
}
