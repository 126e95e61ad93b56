//! `rename`: a record's name, and the connections that go by it.

use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::jsonc::literal;
use crate::map::{Holder, Map};
use crate::value::Slot;
use crate::writer::member::set_text;
use crate::writer::{Writer, read_back};

impl Map {
    /// A name that is another record's id would lead to that one.
    pub(crate) fn check_name_is_free(
        &self,
        name: &str,
        is_own: impl Fn(Holder) -> bool,
    ) -> Result<(), Diagnostic> {
        let others = self.records_called(name).filter(|other| !is_own(other.holder()));
        let Some(other) = others.min_by_key(|other| other.node.start()) else { return Ok(()) };
        let layout = self.layout();
        let key = if other.name().is_some_and(|it| it == name) {
            &layout.name_key
        } else {
            &layout.id_key
        };
        let message = format!("{} is the {} of another record", quoted(name), quoted(key));
        let found = Diagnostic::new(Code::NameTaken, message).with_hint("give another name");
        self.refuse_unless_forced(found.at(other.node.get(key).unwrap_or(other.node).span()))
    }
}

impl Writer<'_> {
    pub(super) fn rename(&mut self, record: Holder, name: &str) -> Result<(), Error> {
        let (layout, old) = (self.map.layout.clone(), self.map.record_of(record.node).name());
        let old = old.map(String::from);
        if old.as_deref() == Some(name) {
            return Ok(());
        }
        let is_the_map = self.map.record_of(record.node).is_the_map();
        if !is_the_map {
            self.map.check_name_is_free(name, |other| other == record)?;
        }
        set_text(self.map, record.node, &layout.name_key, name)?;

        // A target that still leads to some record may have meant that one.
        let is_lost = |old: &String| !is_the_map && self.map.records_called(old).next().is_none();
        let Some(old) = old.filter(is_lost) else { return Ok(()) };
        let targets = self.map.connections_to(&old).into_iter().filter(|(_, it)| it.is_str(&old));
        for slot in Vec::from_iter(targets.map(|(slot, _)| slot)) {
            self.set_string(slot, name)?;
        }
        Ok(())
    }

    /// Gives a target or a material another name.
    pub(in crate::writer) fn set_string(&mut self, slot: Slot, label: &str) -> Result<(), Error> {
        let label = literal(label)?;
        self.map.edit_item(slot, |text| text.assign(Some(slot), label.root()))?;
        Ok(read_back::value(self.map.document().value_at(Some(slot)).ok(), label.root())?)
    }

    /// A name that no record has: `door 2` for `door`, and `door 3` for that.
    pub(super) fn free_name(&self, name: &str) -> String {
        /// After so many numbers in a row, a free one is sought by halving.
        const IN_A_ROW: u64 = 64;
        let numbered = name.rsplit_once(' ').and_then(|(stem, digits)| {
            digits.parse::<u32>().ok().filter(|it| it.to_string() == digits).map(|it| (stem, it))
        });
        let (stem, own) = numbered.map_or((name, 1), |(stem, own)| (stem, u64::from(own)));
        let with = |number: u64| format!("{stem} {number}");
        let is_taken = |number| self.map.records_called(&with(number)).next().is_some();
        let (mut taken, mut free) = (own, own + 1);
        while is_taken(free) {
            (taken, free) = (free, if free - own < IN_A_ROW { free + 1 } else { 2 * free - own });
        }
        while free - taken > 1 {
            let middle = taken.midpoint(free);
            if is_taken(middle) { taken = middle } else { free = middle }
        }
        with(free)
    }
}
