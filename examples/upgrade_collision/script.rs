//! The older form is `"collision": { "trigger": true, "surface": "wood", "shapes": [...] }`.

use std::path::Path;

use dhmap::migrate::ScriptResult;
use dhmap::{Document, Filter, Map};
use serde_json::{Value, json};

pub(crate) fn upgrade_collision(map: &mut Map, _path: &Path) -> ScriptResult {
    let has_collider = Filter::new().with_has_collider(true);
    let mut outdated = Vec::new();
    for owner in map.owners() {
        let Some(pointer) = owner.pointer() else { continue };
        let Some(old) = map.document().get(&format!("{pointer}/collision"))? else { continue };
        if owner.matches(&has_collider) {
            return Err(format!("{pointer} has both `collision` and a `dh.collider`").into());
        }
        outdated.push((pointer, old));
    }
    // Each edit stays inside its owner, so the other owners' pointers hold.
    outdated.iter().try_for_each(|(owner, old)| upgrade(map.document_mut(), owner, old))
}

fn upgrade(document: &mut Document, owner: &str, old: &Value) -> ScriptResult {
    let collision = format!("{owner}/collision");
    let member = |key: &str| format!("{collision}/{key}");
    let members = old.as_object().ok_or_else(|| format!("{collision} is not an object"))?;
    for (key, value) in members {
        // A move within one object renames the member where it stands, beside its comments.
        match (key.as_str(), value) {
            ("shapes", _) => {}
            ("surface", _) => drop(document.move_value(&member(key), &member("material"))?),
            ("trigger", &Value::Bool(is_trigger)) => {
                document.move_value(&member(key), &member("state"))?;
                document.set(&member("state"), if is_trigger { "trigger" } else { "solid" })?;
            }
            _ => return Err(format!("{} has no meaning in a `dh.collider`", member(key)).into()),
        }
    }
    document.insert_member(&member("$type"), 0, "dh.collider")?;

    let components = format!("{owner}/components");
    if document.get(&components)?.is_none() {
        document.set(&components, &json!([]))?;
    }
    document.move_with_comments(&collision, &format!("{components}/-"))?;
    Ok(())
}
