//! Gives a value a new meaning by writing only the differences.

use std::borrow::Cow;

use super::bookmark::LiftedBookmarks;
use super::list::Clipboard;
use super::{Content, Document};
use crate::diagnostic::Diagnostic;
use crate::matching::{Arrays, MatchBy, Origin, are_different_things};
use crate::style::order;
use crate::value::{Node, NodeId, Slot, members_by_key, same};

/// A value to be written.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) value: Node<'a>,
    /// The document that it is a value of, if its comments are to come along.
    pub(super) commented_in: Option<&'a Document>,
}

impl<'a> From<Node<'a>> for Wanted<'a> {
    fn from(value: Node<'a>) -> Self {
        Self { value, commented_in: None }
    }
}

impl<'a> Wanted<'a> {
    fn inner(self, value: Node<'a>) -> Self {
        Self { value, ..self }
    }

    /// A value that has comments to keep is written as it was given, and not spelled anew.
    pub(super) fn as_given(self) -> Option<Clipboard> {
        self.commented_in?.commented(self.value)
    }

    pub(super) fn content<'c>(self, as_given: Option<&'c Clipboard>) -> Content<'c>
    where
        'a: 'c,
    {
        as_given.map_or(Content::Value(self.value), Content::Clipboard)
    }
}

impl Document {
    /// Makes the value at `slot`, or the root, mean what `wanted` does.
    pub(crate) fn assign(
        &mut self,
        slot: Option<Slot>,
        wanted: Node<'_>,
    ) -> Result<(), Diagnostic> {
        self.assign_wanted(slot, wanted.into())
    }

    pub(super) fn assign_wanted(
        &mut self,
        slot: Option<Slot>,
        mut wanted: Wanted<'_>,
    ) -> Result<(), Diagnostic> {
        let (old, new) = (self.value_at(slot)?, wanted.value);
        wanted.commented_in = wanted.commented_in.filter(|_| new.has_comments());
        if wanted.commented_in.is_none() && same(old, new) {
            return Ok(());
        }
        let list = old.id;
        let has_text_inside = old.is_container() && old.span().len() > 2;
        // The file may have a way of writing an empty list. A repeated key is refused in any style.
        let is_emptied = || {
            (new.len() == 0 && !old.has_comments())
                && (old.is_array() || members_by_key(old).is_ok())
        };
        if old.kind() != new.kind() || !has_text_inside || is_emptied() {
            // A list that is or gets empty is written anew, and is still the same one.
            let is_same = old.is_container() && old.kind() == new.kind();
            let bookmarks =
                if is_same { self.lift_bookmarks(old) } else { LiftedBookmarks::default() };
            self.replace_value(slot, wanted.content(wanted.as_given().as_ref()))?;
            self.put_bookmarks(self.value_at(slot)?.id, &bookmarks);
            return Ok(());
        }
        let places = match old.is_object() {
            true => self.assign_members(list, wanted)?,
            false => self.assign_elements(slot, list, wanted)?,
        };
        let Some(other) = wanted.commented_in else { return Ok(()) };
        for (index, from) in places.into_iter().enumerate() {
            self.adopt_comments(Some(Slot { list, index }), (other, Some(new.slot(from))))?;
        }
        self.adopt_last_comments(list, other, new)
    }

    /// Returns, for each member that the object then has, its index in `wanted`.
    fn assign_members(
        &mut self,
        list: NodeId,
        wanted: Wanted<'_>,
    ) -> Result<Vec<usize>, Diagnostic> {
        let (object, new) = (self.node(list), members_by_key(wanted.value)?);
        let plan = order::of_members(object, &members_by_key(object)?, &new);
        let (places, origins): (Vec<usize>, Vec<Origin>) = plan.into_iter().unzip();
        let items = places.iter().map(|&place| (Some(new[place].key()), new[place].value));
        self.assign_items(list, wanted, &origins, items.collect())?;
        Ok(places)
    }

    fn assign_elements(
        &mut self,
        slot: Option<Slot>,
        list: NodeId,
        wanted: Wanted<'_>,
    ) -> Result<Vec<usize>, Diagnostic> {
        let new: Vec<Node<'_>> = wanted.value.items().collect();
        let old: Vec<Node<'_>> = self.node(list).items().collect();
        let key = slot.and_then(|slot| Some(self.node(slot.list).member_at(slot.index)?.key()));
        let arrays = Arrays {
            items: [&old, &new],
            key: key.as_deref(),
            keys: &self.identity_keys,
            match_by: MatchBy::likeliest(self.node(list), wanted.value),
            records: None,
            comments: &|_| Vec::new(),
            // Bytes can pass from one thing to another, but comments must not.
            is_reusable: &|index| !self.has_own_comments(Slot { list, index }),
        };
        let origins = arrays.matches().origins;
        self.assign_items(
            list,
            wanted,
            &origins,
            new.iter().map(|&value| (None, value)).collect(),
        )?;
        Ok((0..new.len()).collect())
    }

    fn assign_items<'a>(
        &mut self,
        list: NodeId,
        wanted: Wanted<'a>,
        origins: &[Origin],
        items: Vec<(Option<Cow<'a, str>>, Node<'a>)>,
    ) -> Result<(), Diagnostic> {
        for (origin, (key, value)) in origins.iter().zip(&items) {
            let Some(index) = origin.old() else { continue };
            if let (Origin::Paired(_), Some(key)) = (origin, key) {
                self.rename_member(Slot { list, index }, key)?;
                self.end_bookmarks_if(Some(Slot { list, index }), |_| true)?;
            }
            let is_another = |old: Node<'_>| are_different_things(old, *value, &self.identity_keys);
            self.end_bookmarks_if(Some(Slot { list, index }), is_another)?;
            if !matches!(origin, Origin::Moved(_)) {
                self.assign_wanted(Some(Slot { list, index }), wanted.inner(*value))?;
            }
        }
        let new = origins.iter().zip(&items).enumerate().filter(|(_, (it, _))| **it == Origin::New);
        let as_given =
            new.filter_map(|(at, (_, item))| Some((at, wanted.inner(item.1).as_given()?)));
        let as_given: foldhash::HashMap<usize, Clipboard> = as_given.collect();
        self.rearrange(list, 0..self.node(list).len(), origins, |at| {
            (items[at].0.as_deref(), wanted.inner(items[at].1).content(as_given.get(&at)))
        })?;
        // These change last, since a value's line breaks have a say in which comments move with it.
        let mut moved =
            (0..origins.len()).filter(|index| matches!(origins[*index], Origin::Moved(_)));
        moved.try_for_each(|index| {
            self.assign_wanted(Some(Slot { list, index }), wanted.inner(items[index].1))
        })
    }
}
