//! How one item of a list is told from another, whatever else about it changes.
//!
//! A record is known by its id, in any letter case, and then by its name. An override is known by
//! its path, and a component by its `$type`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Node;
use crate::syntax::Kind;

/// The members that can name an object, the most telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Naming {
    Id,
    Name,
    Path,
    Type,
}

impl Naming {
    pub(crate) const ALL: [Self; 4] = [Self::Id, Self::Name, Self::Path, Self::Type];

    /// The identity of whatever has `text` in this member.
    #[inline]
    pub(crate) fn identity<'a>(self, text: impl Into<Cow<'a, str>>) -> Identity<'a> {
        let text = text.into();
        let is_folded = |is, byte: u8| is & byte.is_ascii() & !byte.is_ascii_uppercase();
        let is_as_compared = self != Self::Id || text.bytes().fold(true, is_folded);
        Identity {
            naming: self,
            text: if is_as_compared { text } else { text.to_lowercase().into() },
        }
    }
}

/// What an object is known by, in the form in which two are compared.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Identity<'a> {
    naming: Naming,
    text: Cow<'a, str>,
}

/// The key of each [`Naming`]. A map's layout can replace all but `$type`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct IdentityKeys {
    keys: [Cow<'static, str>; 4],
    components: Cow<'static, str>,
    children: Cow<'static, str>,
    /// Whether these are the keys for a list of overrides.
    is_in_children: bool,
    /// The lists whose items have their id under another key, each with that key.
    by_list: BTreeMap<String, String>,
}

impl Default for IdentityKeys {
    fn default() -> Self {
        let keys = ["id", "name", "path", "$type"].map(Cow::Borrowed);
        let [components, children] = ["components", "children"].map(Cow::Borrowed);
        Self { keys, components, children, is_in_children: false, by_list: BTreeMap::new() }
    }
}

impl IdentityKeys {
    pub(crate) fn new(keys: [&str; 5], by_list: &BTreeMap<String, String>) -> Self {
        let [.., type_name] = Self::default().keys;
        let [id, name, path, components, children] = keys.map(|key| Cow::Owned(key.to_owned()));
        let (keys, by_list) = ([id, name, path, type_name], by_list.clone());
        Self { keys, components, children, is_in_children: false, by_list }
    }

    /// The keys for the items of a list that stands under `key`.
    pub(crate) fn in_list(&self, key: Option<&str>) -> Cow<'_, Self> {
        let mut keys = Cow::Borrowed(self);
        if let Some(id) = key.and_then(|key| self.by_list.get(key)) {
            keys.to_mut().keys[Naming::Id as usize] = id.clone().into();
        }
        if self.is_in_children != (key == Some(&self.children)) {
            keys.to_mut().is_in_children ^= true;
        }
        keys
    }

    /// Whether the list under this key is one of components.
    pub(crate) fn holds_components(&self, key: &str) -> bool {
        self.components == key
    }

    pub(crate) fn key(&self, naming: Naming) -> &str {
        &self.keys[naming as usize]
    }

    /// What one member says that `object` is. Outside maps an id is often a number, so that counts.
    #[inline]
    pub(crate) fn read<'a>(&self, object: Node<'a>, naming: Naming) -> Option<Identity<'a>> {
        let (key, is_part) = (self.key(naming), self.is_in_children && naming == Naming::Path);
        let value = object.get(if is_part { part_key_in(object, key) } else { key })?;
        let number = || (value.kind() == Kind::Number).then(|| super::shortest(value).ok())?;
        Some(naming.identity(value.as_str().or_else(number)?))
    }

    /// As [`read`](Self::read), but a `$type` identifies only an object that has nothing better.
    pub(crate) fn best_identity<'a>(
        &self,
        object: Node<'a>,
        naming: Naming,
    ) -> Option<Identity<'a>> {
        let has_better =
            || Naming::ALL[..3].iter().any(|better| self.read(object, *better).is_some());
        self.read(object, naming).filter(|_| naming != Naming::Type || !has_better())
    }

    /// Whether two objects are alike in one member, if both have it.
    pub(crate) fn agree(&self, a: Node<'_>, b: Node<'_>, naming: Naming) -> Option<bool> {
        Some(self.read(a, naming)? == self.read(b, naming)?)
    }
}

/// The key by which an override addresses its part. The engine's object files use `target`, so that
/// serves too while the `usual` key is `path`, which is only assumed.
#[inline]
pub(crate) fn part_key_in<'k>(entry: Node<'_>, usual: &'k str) -> &'k str {
    let is_by_target =
        usual == "path" && entry.get(usual).is_none() && entry.get("target").is_some();
    if is_by_target { "target" } else { usual }
}
