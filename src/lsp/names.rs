//! The names of a map, which are ids, records' names and material slots: where each is declared, where
//! it is used, and what renaming it changes.

use std::ops::Range;

use serde_json::json;

use super::cursor::{Cursor, Role};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::Edit;
use crate::jsonc::{Changes, Patch};
use crate::map::{Map, Record};
use crate::value::{Member, Node};

/// A name as it stands at the cursor.
pub(super) struct Name<'a> {
    map: &'a Map,
    pub(super) text: String,
    /// Its string, with the quotes.
    pub(super) span: Range<usize>,
    pub(super) referent: Referent<'a>,
}

pub(super) enum Referent<'a> {
    Slot,
    /// A target may lead to several, or to none.
    Records(Vec<Record<'a>>),
}

impl<'a> Name<'a> {
    pub(super) fn at(map: &'a Map, offset: usize) -> Option<Self> {
        let cursor = Cursor::at(map, offset)?;
        let (member, layout) = (cursor.member, map.layout());
        if matches!(cursor.role(), Role::Materials) && cursor.is_on_key {
            let (text, span) = (member.key().into_owned(), member.key_span());
            return Some(Self { map, text, span, referent: Referent::Slot });
        }
        let text = member.value.as_str().filter(|_| !cursor.is_on_key)?.into_owned();
        let referent = match cursor.role() {
            _ if cursor.names_slot() => Referent::Slot,
            _ if cursor.is_target() => {
                let called = map.records_called(&text).map(|it| map.record_of(it.node.id()));
                let mut records = Vec::from_iter(called);
                records.sort_by_key(|record| record.node.start());
                records.dedup_by_key(|record| record.node.id());
                Referent::Records(records)
            }
            Role::Record(record) if member.is(&layout.id_key) || member.is(&layout.name_key) => {
                Referent::Records(vec![record])
            }
            _ => return None,
        };
        Some(Self { map, text, span: member.value.span(), referent })
    }

    pub(super) fn declarations(&self) -> Vec<Range<usize>> {
        match &self.referent {
            Referent::Slot => self.slot(&self.text).map(Member::key_span).into_iter().collect(),
            Referent::Records(records) => {
                records.iter().filter_map(|it| Some(self.label_of(*it)?.value.span())).collect()
            }
        }
    }

    /// A record is used by its id and by its name alike.
    pub(super) fn uses(&self) -> Vec<Range<usize>> {
        let mut spans: Vec<_> = match &self.referent {
            Referent::Slot => {
                self.map.uses_of_slot(&self.text).iter().map(|it| it.span()).collect()
            }
            Referent::Records(records) => {
                records.iter().flat_map(|it| self.targets_of(*it)).map(Node::span).collect()
            }
        };
        spans.sort_by_key(|span| span.start);
        spans.dedup();
        spans
    }

    /// `copy` is a copy of the map, which this edits.
    pub(super) fn rename(&self, copy: &mut Map, new: &str) -> Result<Changes, Error> {
        let records = match &self.referent {
            Referent::Slot => return self.rename_slot(copy, new),
            Referent::Records(records) => records,
        };
        let [record] = records[..] else {
            let message = format!("{} records answer to {}", records.len(), quoted(&self.text));
            return Err(Diagnostic::new(Code::AmbiguousOwner, message).into());
        };
        match self.label_of(record).filter(|it| it.is(&record.layout.id_key)) {
            None => {
                let label = record.sole_name().unwrap_or(self.text.as_str().into());
                copy.apply([Edit::rename(&*label, new)])
            }
            Some(id) => {
                let is_by_id = |it: &Node<'_>| record.name().is_none_or(|name| !it.is_str(&name));
                let targets = self.targets_of(record).into_iter().filter(is_by_id);
                copy.check_name_is_free(new, |other| other == record.holder())?;
                copy.patch(&replacing(targets.chain([id.value]), new)?)
            }
        }
    }

    fn rename_slot(&self, copy: &mut Map, new: &str) -> Result<Changes, Error> {
        // The edit would merge the two, and one's material would be lost.
        if new != self.text && self.slot(new).is_some() {
            let message = format!("the map has a material slot {} already", quoted(new));
            return Err(Diagnostic::new(Code::NameTaken, message).into());
        }
        copy.apply([Edit::rename_material_everywhere(&self.text, new)])
    }

    pub(super) fn slot(&self, name: &str) -> Option<Member<'a>> {
        self.map.document().root().get(&self.map.layout().materials_key)?.member(name)
    }

    /// The record's id or its name, whichever this is.
    fn label_of(&self, record: Record<'a>) -> Option<Member<'a>> {
        let [name, id] =
            [&record.layout.name_key, &record.layout.id_key].map(|it| record.node.member(it));
        let is_on_id = id.is_some_and(|id| id.value.span() == self.span);
        name.filter(|name| !is_on_id && name.value.is_str(&self.text)).or(id)
    }

    fn targets_of(&self, record: Record<'_>) -> Vec<Node<'a>> {
        let leads_here =
            |text: &str| self.map.records_called(text).any(|it| it.holder() == record.holder());
        let labels = [record.id(), record.name()].into_iter().flatten();
        let targets = labels.flat_map(|label| self.map.connections_to(&label)).map(|(_, it)| it);
        targets.filter(|target| target.as_str().is_some_and(|text| leads_here(&text))).collect()
    }
}

/// The patch that gives each of `strings` the text `new`.
fn replacing<'a>(strings: impl IntoIterator<Item = Node<'a>>, new: &str) -> Result<Patch, Error> {
    let step = |it: Node<'_>| json!({ "op": "replace", "path": it.pointer(), "value": new });
    Patch::parse(serde_json::Value::from_iter(strings.into_iter().map(step)).to_string())
}
