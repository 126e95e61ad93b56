//! What can be typed at the cursor: the keys that an object lacks, or the values of a key.
//!
//! The word at the cursor is seldom valid yet. An empty string is put in its place, and the text is
//! [mended](super::mend), so that the map can say what such a string would be.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexSet;

use super::cursor::{Cursor, Role};
use super::draft::Draft;
use super::mend::Mended;
use crate::collider::{
    COLLIDER, Field, Method, OwnerKind, ShapeKind, State, TRIGGER, TYPE, Word, read,
};
use crate::map::{AUTO_COLLISION, AUTO_COLLISION_MODES, Record};
use crate::syntax::{Kind, tokens};

pub(super) struct Completions {
    /// What a choice replaces.
    pub(super) range: Range<usize>,
    pub(super) are_keys: bool,
    /// Each word, and the text that is written for it.
    pub(super) choices: Vec<(String, String)>,
}

pub(super) fn complete(draft: &Draft, offset: usize) -> Option<Completions> {
    let text = &**draft.text;
    let range = word_at(text, offset)?;
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let code = |text| tokens(text).map(|(kind, _)| kind).filter(|kind| !kind.is_trivia());
    let has_colon = code(after).next() == Some(Kind::Colon);
    let is_new_key = !has_colon && code(before).last() != Some(Kind::Colon);
    let stand_in = if is_new_key { "\"\":null," } else { "\"\"" };
    let mended = Mended::of(&[before, stand_in, after].concat(), draft.settings.layout())?;
    let at = mended.offset_of(range.start);
    let cursor = Cursor::at(&mended.map, at)?;

    let string = |word: &str| serde_json::Value::from(word).to_string();
    let choices = if cursor.member.key_span().start == at {
        let keys = keys(&cursor).into_iter().filter(|key| cursor.object.get(key).is_none());
        let colon = if has_colon { "" } else { ": " };
        keys.map(|key| (key.to_owned(), string(key) + colon)).collect()
    } else if cursor.member.value.start() != at {
        return None;
    } else if matches!(cursor.role(), Role::Collider) && cursor.member.is(Field::WasTrigger.word())
    {
        [true, false].map(|it| (it.to_string(), it.to_string())).into()
    } else {
        let words = IndexSet::<_>::from_iter(values(&cursor, draft));
        words.into_iter().map(|word| (word.to_string(), string(&word))).collect()
    };
    Some(Completions { range, are_keys: cursor.is_on_key, choices })
}

/// The string or the word that is being typed, which may be empty. `None` where nothing is due.
fn word_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let mut from_here = tokens(text).skip_while(|(_, range)| range.end < offset);
    let (kind, range) = from_here.next()?;
    // A quote that has just been opened takes the start of the next string as its end.
    let is_open = from_here.next().is_some_and(|(next, _)| next == Kind::Error || next.is_scalar());
    match kind {
        Kind::String if is_open => Some(range.start..offset),
        Kind::String => (offset < range.end).then_some(range),
        Kind::Error if text[range.clone()].starts_with('"') => Some(range.start..offset),
        Kind::Error | Kind::True | Kind::False | Kind::Null => Some(range),
        Kind::Number | Kind::LineComment | Kind::CloseBrace | Kind::CloseBracket => None,
        Kind::BlockComment if offset < range.end => None,
        // Just ahead of a string, that string is the word.
        _ => match tokens(&text[offset..]).next() {
            Some((Kind::String, next)) if range.end == offset => Some(offset..offset + next.end),
            _ => Some(offset..offset),
        },
    }
}

fn keys<'a>(cursor: &Cursor<'a>) -> Vec<&'a str> {
    let layout = cursor.map.layout();
    let wiring = [&*layout.components_key, &layout.connections_key];
    match cursor.role() {
        Role::Root => {
            vec![&layout.materials_key, &layout.inherits_key, &layout.objects_key, AUTO_COLLISION]
        }
        Role::Record(record) => {
            let own: &[&str] = match record.kind() {
                Some(OwnerKind::Brush) => &[&layout.size_key, &layout.material_key],
                None if record.is_instance() => {
                    &[&layout.scale_key, &layout.model_key, &layout.children_key]
                }
                _ => &[&layout.scale_key, &layout.model_key],
            };
            let names = [&*layout.id_key, &layout.name_key];
            [&names, &[&*layout.position_key, &layout.rotation_key], own, &wiring].concat()
        }
        Role::Override if layout.path_of(cursor.object).is_some() => wiring.into(),
        Role::Override => {
            cursor.record().map_or(Vec::new(), |it| vec![cursor.map.part_key_for(it), TYPE])
        }
        Role::Entry | Role::Component => vec![TYPE],
        Role::Collider => words::<Field>(),
        Role::Shape => match cursor.object.get_str("type").and_then(|it| Word::from_word(&it)) {
            Some(kind) => read::shape_keys(kind).into_iter().filter(|it| !it.is_empty()).collect(),
            None => vec!["type"],
        },
        Role::Connection => vec![&layout.target_key],
        Role::Materials | Role::Other => Vec::new(),
    }
}

fn values<'a>(cursor: &Cursor<'a>, draft: &Draft) -> Vec<Cow<'a, str>> {
    let (map, layout, key) = (cursor.map, cursor.map.layout(), cursor.member.key());
    let parts = || {
        let model = cursor.record().and_then(|record| draft.models.of(record).ok());
        model.iter().flat_map(|model| model.paths().map(|path| path.to_owned().into())).collect()
    };
    let own = |words: &[&'a str]| words.iter().copied().map(Cow::from).collect();
    let mut found: Vec<Cow<'a, str>> = match (cursor.role(), &*key) {
        _ if cursor.names_slot() => map.some_materials(),
        _ if cursor.is_target() => {
            map.records().filter(|it| !it.is_the_map()).filter_map(Record::label).collect()
        }
        (Role::Record(_), TYPE) => {
            let known = [&layout.object_type, &layout.brush_type].into_iter();
            let known = known.chain(&layout.instance_types).map(Cow::from);
            known.chain(map.records().map(Record::type_name)).collect()
        }
        (Role::Override, _) if key == layout.part_key_in(cursor.object) => parts(),
        (Role::Shape, "node") => parts(),
        (Role::Root | Role::Record(_), AUTO_COLLISION) => own(&AUTO_COLLISION_MODES),
        (Role::Component, TYPE) => own(&[COLLIDER, TRIGGER]),
        (Role::Collider, _) if key == Field::State.word() => own(&words::<State>()),
        (Role::Shape, "type") => own(&words::<ShapeKind>()),
        (Role::Shape, "method") => own(&words::<Method>()),
        _ => Vec::new(),
    };
    // The stand-in is among what the map has.
    found.retain(|word| !word.is_empty());
    found
}

fn words<W: Word>() -> Vec<&'static str> {
    W::ALL.iter().map(|it| it.word()).collect()
}
