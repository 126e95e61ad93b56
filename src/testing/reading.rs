//! A text as the invariants see it: its value by serde_json, and its places by the whole-file tree.
//! Neither comes from the outline, which is what edits work on.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use super::model::items;
use crate::syntax::{Element, Kind, Tree};

/// A valid text.
pub(super) struct Reading {
    pub(super) text: String,
    /// `None` if a key is repeated, or if serde_json cannot hold it.
    pub(super) value: Option<Value>,
    pub(super) comments: Vec<Range<usize>>,
    pub(super) root: Spot,
}

/// Where a value is.
pub(super) struct Spot {
    /// Where it starts with its key, if it has one.
    pub(super) start: usize,
    pub(super) key: Option<String>,
    pub(super) span: Range<usize>,
    pub(super) kind: Kind,
    pub(super) items: Vec<Spot>,
}

/// A value, and where it is.
pub(super) type Item<'a> = (&'a Spot, &'a Value);

pub(super) fn inside((spot, value): Item<'_>) -> Vec<Item<'_>> {
    spot.items.iter().zip(items(value).into_iter().map(|(_, item)| item)).collect()
}

impl Reading {
    pub(super) fn of(text: &str) -> Option<Self> {
        Self::from_tree(text, &Tree::parse(text))
    }

    pub(super) fn from_tree(text: &str, tree: &Tree) -> Option<Self> {
        let root = tree.root().children().find(is_value).filter(|_| tree.errors().is_empty())?;
        let root = Spot::of(root)?;
        let (json, comments) = blanked(text);
        let value = serde_json::from_slice(&json).ok().filter(|_| !root.repeats_a_key());
        Some(Self { text: text.to_owned(), value, comments, root })
    }

    pub(super) fn slice(&self, range: &Range<usize>) -> &str {
        self.text.get(range.clone()).unwrap_or_default()
    }

    pub(super) fn comments_in(&self, range: Range<usize>) -> &[Range<usize>] {
        let before = |at: usize| self.comments.partition_point(|comment| comment.start < at);
        self.comments.get(before(range.start)..before(range.end)).unwrap_or_default()
    }

    /// Whether it is the edit `patch`.
    pub(super) fn is_record_patch(&self) -> bool {
        self.root.at(&["op".to_owned()]).is_some_and(|op| {
            serde_json::from_str::<Value>(self.slice(&op.span)).is_ok_and(|op| op == "patch")
        })
    }

    /// Whether a line ends between two offsets.
    pub(super) fn breaks(&self, range: Range<usize>) -> bool {
        self.slice(&range).contains(['\n', '\r'])
    }
}

impl Spot {
    fn of(item: Element<'_>) -> Option<Self> {
        let (mut value, mut key) = (item, None);
        if item.kind() == Kind::Member {
            let mut parts = item.children().filter(is_value);
            let spelling = parts.next()?.to_string();
            key = Some(serde_json::from_str(&spelling).unwrap_or(spelling));
            value = parts.next()?;
        }
        let items = value.children().filter(is_value).map(Self::of).collect::<Option<_>>()?;
        let start = item.range().start;
        Some(Self { start, key, span: value.range(), kind: value.kind(), items })
    }

    fn repeats_a_key(&self) -> bool {
        let mut keys = HashSet::new();
        self.items.iter().any(|item| {
            item.key.as_ref().is_some_and(|key| !keys.insert(key)) || item.repeats_a_key()
        })
    }

    /// The steps of a script, which is a list of them or only one.
    pub(super) fn steps(&self) -> &[Self] {
        if self.kind == Kind::Array { &self.items } else { std::slice::from_ref(self) }
    }

    /// The stretches around its items. The first and the last take in its brackets.
    pub(super) fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [self.span.start].into_iter().chain(self.items.iter().map(|it| it.span.end));
        let ends = self.items.iter().map(|item| item.start).chain([self.span.end]);
        starts.zip(ends).map(|(start, end)| start..end)
    }

    pub(super) fn at(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |spot, step| match spot.kind {
            Kind::Object => spot.items.iter().find(|item| item.key.as_ref() == Some(step)),
            _ => spot.items.get(step.parse::<usize>().ok()?),
        })
    }
}

fn is_value(element: &Element<'_>) -> bool {
    let kind = element.kind();
    kind.is_scalar() || matches!(kind, Kind::Object | Kind::Array | Kind::Member)
}

/// Where a text's lines are, without their endings.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = text[start..].find(['\n', '\r']).map(|len| start + len);
        next = end.map(|end| end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
        Some(start..end.unwrap_or(text.len()))
    })
}

/// The text as plain JSON, with spaces for its byte order mark, comments and trailing commas, and
/// where the comments were. It shares nothing with the lexer.
pub(super) fn blanked(text: &str) -> (Vec<u8>, Vec<Range<usize>>) {
    let (mut json, mut comments) = (text.as_bytes().to_vec(), Vec::new());
    let mut at = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    json[..at].fill(b' ');
    let (mut previous, mut comma) = (b'[', None);
    while let Some(&byte) = json.get(at) {
        let comment_len = match json[at..] {
            [b'/', b'/', ..] => text[at..].find(['\n', '\r']).or(Some(text.len() - at)),
            [b'/', b'*', ..] => text[at + 2..].find("*/").map(|inner| inner + 4),
            _ => None,
        };
        if let Some(len) = comment_len {
            json[at..at + len].fill(b' ');
            comments.push(at..at + len);
            at += len;
            continue;
        }
        if !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
            if let (b']' | b'}', Some(comma)) = (byte, comma) {
                json[comma] = b' ';
            }
            comma = (byte == b',' && !matches!(previous, b'[' | b'{')).then_some(at);
            previous = byte;
        }
        at += 1;
        while byte == b'"' && at < json.len() {
            let inner = json[at];
            at += if inner == b'\\' { 2 } else { 1 };
            if inner == b'"' {
                break;
            }
        }
    }
    (json, comments)
}
