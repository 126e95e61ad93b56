//! What must hold for any bytes and any text.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::file::Encoding;
use crate::syntax::{Kind, Tree};
use crate::testing::model::{owners::owners, pointer, same};
use crate::testing::reading::{Reading, Spot, blanked};
use crate::testing::violation::guarded;
use crate::testing::{Invariant, Violation};
use crate::{Code, Edit, Error, Filter, Layout, Map, Patch};

/// Checks that any bytes are refused cleanly or decode, and then checks their text.
///
/// # Errors
/// The first violation.
pub fn check_bytes(bytes: &[u8]) -> Result<(), Violation> {
    let text = guarded(|| decoded(bytes, Encoding::decode(bytes.to_vec())));
    text.and_then(|text| text.as_deref().map_or(Ok(()), check_text))
        .map_err(|violation| violation.with_input(bytes))
}

/// Checks that every reader agrees on any text, valid or not, and that none panics on it as a map,
/// an edits file, a patch, a layout or a `where`.
///
/// ```
/// dhmap::testing::check_text("{ 'not': JSON /* at all")?;
/// # Ok::<(), dhmap::testing::Violation>(())
/// ```
///
/// # Errors
/// The first violation.
pub fn check_text(text: &str) -> Result<(), Violation> {
    let check = || {
        drop((Edit::parse_list(text), Patch::parse(text), Layout::parse(text)));
        drop(Filter::parse(text));
        if let Ok(map) = Map::parse(text) {
            drop(map.check());
            map.owners().for_each(|owner| drop(owner.effective_collider()));
        }
        read(text).map(drop)
    };
    guarded(check).map_err(|violation| violation.with_input(text))
}

pub(super) fn decoded(
    bytes: &[u8],
    outcome: Result<(String, Encoding), Error>,
) -> Result<Option<String>, Violation> {
    match outcome {
        Ok((text, encoding)) => Invariant::Decoding
            .demand(*encoding.encode(&text) == *bytes, || "the text encodes to other bytes")
            .map(|()| Some(text)),
        Err(error) => {
            let is_plain_text = !bytes.contains(&0) && str::from_utf8(bytes).is_ok();
            let is_clean = matches!(error.code(), Code::Encoding | Code::CutOff | Code::TooLarge);
            Invariant::Decoding
                .demand(is_clean && !is_plain_text, || format!("refused with: {error}"))
                .map(|()| None)
        }
    }
}

/// Checks the readers, and returns the reading of a valid text.
pub(super) fn read(text: &str) -> Result<Option<Reading>, Violation> {
    agree(text, &Tree::parse(text), Map::parse(text))
}

pub(super) fn agree(
    text: &str,
    tree: &Tree,
    map: Result<Map, Error>,
) -> Result<Option<Reading>, Violation> {
    let errors = map.as_ref().err().map_or(&[][..], Error::diagnostics);
    let has = |code: Code| errors.iter().any(|found| found.code() == code);
    let printed = tree.to_string();
    Invariant::Lossless
        .demand(printed == text || has(Code::TooLarge), || "the tree prints another text")
        .map_err(|violation| violation.with_result(&printed))?;

    // Skipping a value, serde_json has no limits on depth, numbers or surrogates.
    let stock = serde_json::from_slice::<IgnoredAny>(&blanked(text).0);
    let reading = Reading::from_tree(text, tree);
    let agrees = tree.errors() == errors
        && reading.is_some() == map.is_ok()
        && (stock.is_ok() == map.is_ok() || has(Code::TooDeep) || has(Code::TooLarge));
    Invariant::Validity.demand(agrees, || {
        format!("the tree finds {:?}, the map {errors:?}, serde_json {stock:?}", tree.errors())
    })?;

    if let (Ok(map), Some(reading @ Reading { value: Some(value), .. })) = (&map, &reading) {
        let found = map.document().get("");
        let agrees = found.as_ref().is_ok_and(|it| it.as_ref().is_some_and(|it| same(it, value)));
        Invariant::Value.demand(agrees && holds(reading, &reading.root, value), || {
            format!("serde_json reads {value}, and the tree or the document does not: {found:?}")
        })?;
        same_owners(reading, value, map)?;
    }
    Ok(reading)
}

/// Whether the tree has this value at a spot.
fn holds(reading: &Reading, spot: &Spot, value: &Value) -> bool {
    let all =
        |values: Vec<(Option<&String>, &Value)>| {
            values.len() == spot.items.len()
                && spot.items.iter().zip(values).all(|(item, (key, value))| {
                    item.key.as_ref() == key && holds(reading, item, value)
                })
        };
    match (spot.kind, value) {
        (Kind::Object, Value::Object(members)) => {
            all(members.iter().map(|(key, value)| (Some(key), value)).collect())
        }
        (Kind::Array, Value::Array(elements)) => {
            all(elements.iter().map(|it| (None, it)).collect())
        }
        _ => serde_json::from_str::<Value>(reading.slice(&spot.span)).is_ok_and(|it| it == *value),
    }
}

fn same_owners(reading: &Reading, value: &Value, map: &Map) -> Result<(), Violation> {
    let expected = owners(value).into_iter().map(|owner| {
        let path = owner.holder.map(|(path, _)| path).unwrap_or_default();
        let span = reading.root.at(&path).map(|spot| spot.span.clone());
        (owner.kind.word().to_owned(), Some(pointer(&path)), span)
    });
    let found = map.owners().map(|owner| {
        (owner.kind().to_string(), owner.pointer(), owner.holder.map(|holder| holder.span()))
    });
    let (expected, found) = (Vec::from_iter(expected), Vec::from_iter(found));
    Invariant::Owners
        .demand(expected == found, || format!("the tree has {expected:?}, and the map {found:?}"))
}
