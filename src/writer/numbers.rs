//! Writes the numbers of a transform. Only those that change are touched.
//!
//! A new number keeps the decimals of the old one where those are a habit, as in `0.50`, and not
//! where the old number needed them. So `4` that becomes `4.5` comes back as `4`.

use super::read_back;
use crate::collider::number;
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::jsonc::{Content, Document, literal};
use crate::style::{self, order};
use crate::value::{Node, NodeId, Slot};

/// A member of a record or a shape.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'k> {
    pub(super) object: NodeId,
    pub(super) key: &'k str,
    /// The order of a shape's keys. A record's follow the file's habits.
    pub(super) order: Option<[&'static str; 6]>,
}

impl Numbers<'_> {
    /// Changes a vector, or adds it. `old` is what it counts as now.
    pub(super) fn put(
        self,
        text: &mut Document,
        old: [f64; 3],
        new: [f64; 3],
    ) -> Result<(), Error> {
        let object = text.node(self.object);
        match object.get(self.key) {
            _ if old == new => Ok(()),
            Some(list) => self.put_in(text, list.id(), new),
            None => {
                self.check_range(text, &new)?;
                let slot = object.slot(self.place_in(object));
                let new = literal(&new)?;
                let id = text.insert_item(slot, Some(self.key), Content::Value(new.root()))?;
                Ok(read_back::value(Some(text.node(id)), new.root())?)
            }
        }
    }

    /// As `put`, but the member goes if it comes to be the `default`, unless a neighbour spells that.
    pub(super) fn put_or_drop(
        self,
        text: &mut Document,
        [old, new, default]: [[f64; 3]; 3],
    ) -> Result<(), Error> {
        let is_default = |it: Node<'_>| it.elements().map(Node::as_f64).eq(default.map(Some));
        let is_idle = old != new && new == default && !self.in_neighbours(text).any(is_default);
        match text.node(self.object).field(self.key)? {
            Some((slot, list))
                if is_idle && !list.has_comments() && !text.has_own_comments(slot) =>
            {
                Ok(text.remove_item(slot)?)
            }
            _ => self.put(text, old, new),
        }
    }

    /// Changes the vector `list`, which is the member's value or lies in it.
    pub(super) fn put_in(
        self,
        text: &mut Document,
        list: NodeId,
        new: [f64; 3],
    ) -> Result<(), Error> {
        self.replace(text, &[0, 1, 2].map(|index| Slot { list, index }), &new)
    }

    /// Changes a member that is one number.
    pub(super) fn put_one(self, text: &mut Document, new: f64) -> Result<(), Error> {
        let slot = text.node(self.object).field(self.key)?.map(|(slot, _)| slot);
        self.replace(text, slot.as_slice(), &[new])
    }

    fn place_in(self, object: Node<'_>) -> usize {
        let Some(keys) = self.order else { return order::of_key(object, self.key) };
        let ahead = keys.iter().take_while(|key| **key != self.key);
        let after = ahead.filter_map(|key| object.members().position(|member| member.is(key)));
        after.max().map_or(0, |index| index + 1)
    }

    fn replace(self, text: &mut Document, slots: &[Slot], new: &[f64]) -> Result<(), Error> {
        self.check_range(text, new)?;
        let (mut spelled, mut changed) = (String::from("["), Vec::new());
        for (slot, new) in slots.iter().zip(new) {
            let old = text.value_at(Some(*slot))?;
            if old.as_f64().map(number) != Some(number(*new)) {
                spelled += &self.spell(text, *slot, old.spelling(), *new);
                spelled.push(',');
                changed.push((*slot, *new));
            }
        }
        if changed.is_empty() {
            return Ok(());
        }
        let spelled = Document::parse(spelled + "]")?;
        for ((slot, new), number) in changed.into_iter().zip(spelled.root().items()) {
            text.replace_value(Some(slot), Content::Clipboard(&spelled.copy_value(number)))?;
            read_back::number(text.value_at(Some(slot))?, new)?;
        }
        Ok(())
    }

    /// The engine holds numbers in 32 bits.
    fn check_range(self, text: &Document, new: &[f64]) -> Result<(), Diagnostic> {
        if new.iter().all(|number| (*number as f32).is_finite()) {
            return Ok(());
        }
        let object = text.node(self.object);
        let found =
            Diagnostic::new(Code::BadNumber, format!("{} would be too large", quoted(self.key)));
        Err(found
            .with_hint("give smaller numbers")
            .at(object.get(self.key).unwrap_or(object).span()))
    }

    fn spell(self, text: &Document, slot: Slot, old: &str, new: f64) -> String {
        let (shortest, count) = (new.to_string(), decimals(old));
        let is_padded = |it: &str| decimals(it) == count && it.ends_with('0');
        let is_habit = || {
            let list = text.node(slot.list);
            let column = self.in_neighbours(text).filter_map(|it| match list.is_array() {
                true => it.item(slot.index),
                false => Some(it),
            });
            let column = Vec::from_iter(column.filter_map(spelling));
            let row = Vec::from_iter(list.elements().filter_map(spelling));
            let is_even = |numbers: &[&str]| numbers.iter().all(|it| decimals(it) == count);
            // Whole numbers that were moved together have as many decimals too, but the same ones.
            let is_apart = |it: &&str| {
                let gap = it.parse::<f64>().ok().zip(old.parse::<f64>().ok()).map(|(a, b)| a - b);
                gap.is_some_and(|gap| (gap - gap.round()).abs() > 1e-6)
            };
            column.iter().any(|it| is_padded(it))
                || (is_even(&row) && row.iter().any(|it| is_padded(it)))
                || (count == 2 && is_even(&column) && column.iter().any(is_apart))
        };
        match decimals(&shortest) < count && (is_padded(old) || is_habit()) {
            true => style::decimals::padded(shortest.into(), count).into_owned(),
            false => shortest,
        }
    }

    /// The same member of the objects before and after this one.
    fn in_neighbours<'d>(self, text: &'d Document) -> impl Iterator<Item = Node<'d>> {
        let slots = text.node(self.object).slot_in_parent().into_iter();
        let beside = slots.flat_map(|Slot { list, index }| {
            [index.wrapping_sub(1), index + 1].map(|index| text.node(list).item(index))
        });
        beside.filter_map(move |it| it?.get(self.key))
    }
}

fn spelling<'a>(number: Node<'a>) -> Option<&'a str> {
    number.as_f64().map(|_| number.spelling())
}

fn decimals(number: &str) -> usize {
    style::decimals::count(number).unwrap_or(0)
}
