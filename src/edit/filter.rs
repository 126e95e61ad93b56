//! The `where` of an edit.

use std::fmt;
use std::str::FromStr;

use globset::{GlobBuilder, GlobSet};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::conditions::Conditions;
use crate::collider::read::{material, or_default};
use crate::collider::{OwnerKind, ShapeKind, State, Word, optional};
use crate::diagnostic::{Code, Diagnostic, Error, printable, quoted};
use crate::jsonc::Document;
use crate::value::{Faults, Member, Node};

/// Selects the owners that meet all of its conditions: the `where` of an edits file.
///
/// Defaults count, so a brush with no component is solid and has a box. A map knows of a part only
/// if it has an override.
///
/// ```
/// use dhmap::{Filter, OwnerKind};
///
/// let piers = Filter::new().with_kind(OwnerKind::Brush).with_name("pier*")?;
/// assert_eq!(piers, Filter::parse(r#"{ "kind": "brush", "name": "pier*" }"#)?);
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Filter {
    pub(crate) kind: Option<OwnerKind>,
    pub(crate) type_name: Option<Pattern>,
    pub(crate) name: Option<Pattern>,
    pub(crate) part: Option<Pattern>,
    pub(crate) state: Option<State>,
    pub(crate) material: Option<String>,
    pub(crate) shape: Option<ShapeKind>,
    pub(crate) has_collider: Option<bool>,
    pub(crate) more: Conditions,
}

impl Filter {
    /// Selects every owner.
    pub fn new() -> Self {
        Self::default()
    }

    /// Parses a `where` object.
    ///
    /// # Errors
    /// Every syntax error, or else every unknown or malformed member.
    pub fn parse(text: impl Into<String>) -> Result<Self, Error> {
        Document::parse(text)?.read(Self::read)
    }

    /// Only owners of this kind.
    pub fn with_kind(self, kind: OwnerKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Only owners whose record's name matches a glob: `*` is any text, `?` any byte, `[a-c]` one
    /// of a range, and `{a,b}` either.
    ///
    /// # Errors
    /// [`Code::BadEdit`] for a malformed glob.
    pub fn with_name(self, glob: &str) -> Result<Self, Error> {
        Ok(Self { name: Some(Pattern::new(glob)?), ..self })
    }

    /// Only records whose `$type` matches a glob. A part has the type of its instance.
    ///
    /// # Errors
    /// [`Code::BadEdit`] for a malformed glob.
    pub fn with_type(self, glob: &str) -> Result<Self, Error> {
        Ok(Self { type_name: Some(Pattern::new(glob)?), ..self })
    }

    /// Only parts whose path matches a glob. A `*` also matches `/`.
    ///
    /// # Errors
    /// [`Code::BadEdit`] for a malformed glob.
    pub fn with_part(self, glob: &str) -> Result<Self, Error> {
        Ok(Self { part: Some(Pattern::new(glob)?), ..self })
    }

    /// Only colliders in this state.
    pub fn with_state(self, state: State) -> Self {
        Self { state: Some(state), ..self }
    }

    /// Only colliders that wear this material slot, themselves or on a shape. A brush whose collider
    /// names none counts by its own.
    pub fn with_material(self, slot: impl Into<String>) -> Self {
        Self { material: Some(slot.into()), ..self }
    }

    /// Only colliders that have a shape of this type.
    pub fn with_shape(self, kind: ShapeKind) -> Self {
        Self { shape: Some(kind), ..self }
    }

    /// Only owners that state a `dh.collider`, or only those that do not.
    pub fn with_has_collider(self, has_collider: bool) -> Self {
        Self { has_collider: Some(has_collider), ..self }
    }

    /// Whether it has a condition that only an owner can meet: one about its kind or its collider.
    pub(crate) fn asks_for_owners(&self) -> bool {
        let Self {
            type_name: _,
            name: _,
            more: _,
            kind,
            part,
            state,
            material,
            shape,
            has_collider,
        } = self;
        let of_collider = state.is_some() || material.is_some() || shape.is_some();
        of_collider || kind.is_some() || part.is_some() || has_collider.is_some()
    }

    /// Whether only a part can meet it.
    pub(crate) fn asks_for_parts(&self) -> bool {
        self.part.is_some() || self.kind == Some(OwnerKind::Part)
    }

    pub(super) fn read(faults: &mut Faults, node: Node<'_>) -> Option<Self> {
        let keys = [
            "kind",
            "name",
            "part",
            "state",
            "material",
            "shape",
            "hasCollider",
            "type",
            "records",
            "fields",
            "inside",
            "touches",
        ];
        let members = faults.object(node, "`where`")?.members();
        let [kind, name, part, state, slot, shape, has, type_name, more @ ..] =
            faults.members(members, keys, || "`where`".to_owned());
        let kinds = [OwnerKind::Object, OwnerKind::Brush, OwnerKind::Part];
        let kind = or_default(kind, |node| {
            faults
                .one_of(node, "`kind`", kinds.map(Word::word).into_iter())
                .map(|it| Some(kinds[it]))
        });
        let type_name = Pattern::read(faults, type_name, "`type`");
        let name = Pattern::read(faults, name, "`name`");
        let part = Pattern::read(faults, part, "`part`");
        let state = or_default(state, |node| faults.word(node, "`state`").map(Some));
        let slot = or_default(slot, |node| material(faults, node).map(Some));
        let shape = or_default(shape, |node| faults.word(node, "`shape`").map(Some));
        let has = or_default(has, |node| faults.boolean(node, "`hasCollider`").map(Some));
        Some(Self {
            more: Conditions::read(faults, more)?,
            kind: kind?,
            type_name: type_name?,
            name: name?,
            part: part?,
            state: state?,
            material: slot?,
            shape: shape?,
            has_collider: has?,
        })
    }
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

/// As a `where` object, on one line.
impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&serde_json::to_string(self).map_err(|_| fmt::Error)?))
    }
}

impl Serialize for Filter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        optional(&mut map, "kind", self.kind)?;
        optional(&mut map, "type", self.type_name.as_ref().map(Pattern::text))?;
        optional(&mut map, "name", self.name.as_ref().map(Pattern::text))?;
        optional(&mut map, "part", self.part.as_ref().map(Pattern::text))?;
        optional(&mut map, "state", self.state)?;
        optional(&mut map, "material", self.material.as_ref())?;
        optional(&mut map, "shape", self.shape)?;
        optional(&mut map, "hasCollider", self.has_collider)?;
        self.more.spell(&mut map)?;
        map.end()
    }
}

/// A glob over names, which are not paths of the file system.
#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    text: String,
    /// `None` for a text that stands only for itself.
    matcher: Option<GlobSet>,
}

impl Pattern {
    pub(super) fn new(text: &str) -> Result<Self, Diagnostic> {
        if !text.contains(['*', '?', '[', ']', '{', '}', '\\']) {
            return Ok(Self { text: text.to_owned(), matcher: None });
        }
        // A set, since a lone matcher panics on a glob that is too large to compile.
        let glob = GlobBuilder::new(text).backslash_escape(true).build();
        let matcher = glob.and_then(|glob| GlobSet::new([glob])).map_err(|cause| {
            Diagnostic::new(
                Code::BadEdit,
                format!("{} is not a glob: {}", quoted(text), cause.kind()),
            )
            .with_hint("put a backslash before a `[`, `{`, `*` or `?` that stands for itself")
        })?;
        Ok(Self { text: text.to_owned(), matcher: Some(matcher) })
    }

    fn read(faults: &mut Faults, member: Option<Member<'_>>, name: &str) -> Option<Option<Self>> {
        or_default(member, |node| {
            let text = faults.string(node, name)?;
            faults.take(Self::new(&text).map_err(|found| found.at(node.span()))).map(Some)
        })
    }

    fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        self.matcher.as_ref().map_or(self.text == name, |matcher| matcher.is_match(name))
    }

    /// The one name that it matches, if it has no wildcard.
    pub(crate) fn literal(&self) -> Option<&str> {
        self.matcher.is_none().then_some(&self.text)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}
