//! Edits of two sides that touch no record or field in common.

use arbitrary::Unstructured;
use serde_json::{Value, json};

use crate::Document;
use crate::testing::reading::Reading;

/// These say what an object is, or go together, so a change of one is more than a field's.
const BOUND_KEYS: [&str; 6] = ["id", "name", "path", "$type", "state", "wasTrigger"];
/// Each of these tells the items of some list apart.
const NAMING_KEYS: [&str; 3] = ["id", "path", "$type"];

/// A step to a value, which stays true when the values around it change.
#[derive(Debug, Clone, PartialEq)]
enum Segment {
    Key(String),
    /// The element that has this string under this key.
    Named(&'static str, String),
}

type Path = Vec<Segment>;

#[derive(Debug, Clone, Copy)]
enum Action {
    Set,
    Remove,
    /// Puts a new member into the object, or a new record ahead of the element.
    Add,
    MoveToFront,
}

/// Our text and theirs, and what the one's edits after the other's mean.
pub(super) fn edit(base: &str, data: &mut Unstructured<'_>) -> Option<([String; 2], Value)> {
    let (mut paths, root) = (Vec::new(), Reading::of(base)?.value?);
    collect(&root, &mut Vec::new(), &mut paths);
    let mut sides = [Document::parse(base).ok()?, Document::parse(base).ok()?];
    let (mut both, mut taken) = (Document::parse(root.to_string()).ok()?, Vec::<&Path>::new());
    for turn in 0..data.int_in_range(2..=8).unwrap_or(2) {
        let Ok(path) = data.choose(&paths) else { break };
        if taken.iter().any(|other| other.starts_with(path) || path.starts_with(other)) {
            continue;
        }
        taken.push(path);
        // Two sides' moves in one list can clash, so only ours moves.
        let actions =
            &[Action::Set, Action::Add, Action::Remove, Action::MoveToFront][..4 - turn % 2];
        let action = *data.choose(actions).unwrap_or(&Action::Set);
        for document in [&mut sides[turn % 2], &mut both] {
            apply(document, path, action, &format!("new-{turn}"))?;
        }
    }
    Some((sides.map(|side| side.text()), both.get("").ok()??))
}

fn collect(value: &Value, path: &mut Path, paths: &mut Vec<Path>) {
    let members = value.as_object().into_iter().flatten();
    let members = members.filter(|(key, _)| !BOUND_KEYS.contains(&key.as_str()));
    let elements = value.as_array().map_or(&[][..], Vec::as_slice);
    let named = elements.iter().filter_map(|element| {
        let (key, name) =
            NAMING_KEYS.into_iter().find_map(|key| Some((key, element[key].as_str()?)))?;
        let has_it =
            |other: &&Value| other[key].as_str().is_some_and(|it| it.eq_ignore_ascii_case(name));
        (elements.iter().filter(has_it).count() == 1)
            .then(|| (Segment::Named(key, name.into()), element))
    });
    for (step, item) in members.map(|(key, item)| (Segment::Key(key.clone()), item)).chain(named) {
        path.push(step);
        paths.push(path.clone());
        collect(item, path, paths);
        path.pop();
    }
}

fn apply(document: &mut Document, path: &Path, action: Action, fresh: &str) -> Option<()> {
    let (mut parent, mut pointer) = (String::new(), String::new());
    for step in path {
        let last = match step {
            Segment::Key(key) => key.replace('~', "~0").replace('/', "~1"),
            Segment::Named(key, name) => {
                let list = document.get(&pointer).ok()??;
                list.as_array()?.iter().position(|it| it[key] == **name)?.to_string()
            }
        };
        let next = format!("{pointer}/{last}");
        parent = std::mem::replace(&mut pointer, next);
    }
    let changes = match (action, path.last()?) {
        (Action::Remove, _) => document.remove(&pointer),
        (Action::Add, Segment::Key(_)) => document.set(&format!("{parent}/{fresh}"), &[1, 2]),
        (Action::Add, _) => document.insert(&pointer, &json!({ "id": fresh, "$type": fresh })),
        (_, Segment::Key(_)) => document.set(&pointer, fresh),
        (Action::Set, _) => document.set(&format!("{pointer}/{fresh}"), &true),
        (Action::MoveToFront, _) => document.move_with_comments(&pointer, &format!("{parent}/0")),
    };
    changes.ok().map(drop)
}
