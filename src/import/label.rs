//! The comment that names a shape's source: `imported from "NAME"`.
//!
//! Only the name between the quotes is the import's. So it can be kept true while whatever a person
//! wrote around it stays. Maps keep these comments, so their form can never change.

use std::ops::Range;

use serde_json::{Deserializer, Value};

const LEAD: &str = "imported from ";

/// What a shape's comment should become, if it should change. With `add`, one is made.
pub(super) fn updated(comment: Option<&str>, source: &str, add: bool) -> Option<String> {
    let Some(comment) = comment else { return add.then(|| format!("{LEAD}{}", spelled(source))) };
    let (range, name) = name_in(comment)?;
    let (before, after) = (&comment[..range.start], &comment[range.end..]);
    (name != source).then(|| format!("{before}{}{after}", spelled(source)))
}

/// Whether a whole comment, with its `//`, holds nothing of a person's.
pub(super) fn is_bare(comment: &str) -> bool {
    let words = comment.trim_start_matches(['/', '*']).trim_end_matches(['/', '*']).trim();
    name_in(words).is_some_and(|(range, _)| range == (LEAD.len()..words.len()))
}

/// Where the name stands with its quotes, and the name.
fn name_in(comment: &str) -> Option<(Range<usize>, String)> {
    let mut starts = comment.match_indices(LEAD).map(|(at, _)| at + LEAD.len());
    let start = starts.find(|&start| comment[start..].starts_with('"'))?;
    let mut strings = Deserializer::from_str(&comment[start..]).into_iter();
    let name = strings.next()?.ok()?;
    Some((start..start + strings.byte_offset(), name))
}

/// A JSON string, with nothing in it that ends a line or a comment, or turns text around.
fn spelled(name: &str) -> String {
    let escaped = |c: char| match c {
        '\u{7f}'..='\u{9f}'
        | '\u{61c}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    Value::from(name).to_string().replace("*/", "*\\/").chars().map(escaped).collect()
}
