//! The shape of a map for the editor's margin and side bar: its records, and what can be folded.
//!
//! Both are read from the [mended](super::mend) text, so they stay while a line is half typed.

use std::ops::Range;

use super::mend::Mended;
use crate::diagnostic::printable;
use crate::map::Holder;
use crate::value::Node;

/// A record or an override, with those inside it.
pub(super) struct Symbol {
    pub(super) name: String,
    /// A record's `$type`. An override has none.
    pub(super) type_name: Option<String>,
    pub(super) range: Range<usize>,
    pub(super) name_range: Range<usize>,
    pub(super) children: Vec<Symbol>,
}

pub(super) fn symbols(mended: &Mended) -> Vec<Symbol> {
    let map = &mended.map;
    let holders = map.records().flat_map(|record| record.holders());
    let holders = holders.filter(|it| !it.is_record() || !map.record_of(it.node).is_the_map());
    let mut all = Vec::from_iter(holders.map(|holder| symbol(mended, holder)));
    all.sort_by_key(|symbol| symbol.range.start);
    // From the back, each takes those that follow it and lie inside it.
    let mut later: Vec<Symbol> = Vec::new();
    for mut symbol in all.into_iter().rev() {
        while let Some(inner) = later.pop_if(|next| next.range.start < symbol.range.end) {
            symbol.children.push(inner);
        }
        later.push(symbol);
    }
    later.reverse();
    later
}

fn symbol(mended: &Mended, holder: Holder) -> Symbol {
    let (map, layout) = (&mended.map, mended.map.layout());
    let (node, record) = (map.document().node(holder.node), map.record_of(holder.record));
    let keys = match holder.is_record() {
        true => vec![&*layout.name_key, &layout.id_key, crate::collider::TYPE],
        false => vec![layout.part_key_in(node)],
    };
    // An editor refuses a symbol whose name is blank.
    let mut labels = keys.iter().filter_map(|key| node.get(key).zip(node.get_str(key)));
    let (label, name) =
        labels.find(|(_, name)| !name.trim().is_empty()).unwrap_or((node, "?".into()));
    Symbol {
        name: printable(&name).into_owned(),
        type_name: holder.is_record().then(|| printable(&record.type_name()).into_owned()),
        range: mended.typed(node.span()),
        name_range: mended.typed(label.span()),
        children: Vec::new(),
    }
}

/// The objects and arrays of `typed` that take several lines, the outer ones first.
pub(super) fn folds(mended: &Mended, typed: &str) -> Vec<Range<usize>> {
    let (mut found, mut due) = (Vec::new(), vec![mended.map.document().root()]);
    while let Some(list) = due.pop() {
        let range = mended.typed(list.span());
        let text = typed.as_bytes().get(range.clone()).unwrap_or_default();
        if list.is_container() && memchr::memchr2(b'\n', b'\r', text).is_some() {
            due.extend(list.items().filter(|item| Node::is_container(*item)));
            found.push(range);
        }
    }
    found.sort_by_key(|range| range.start);
    found
}
