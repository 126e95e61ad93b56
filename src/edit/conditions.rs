//! The conditions of a `where` that any record can meet, besides its type and name.

use foldhash::HashSet;
use glam::DVec3;
use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::json;

use super::{Filter, Pattern};
use crate::collider::{Bounds, number, optional, read};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::jsonc::{Literal, literal};
use crate::syntax::Kind;
use crate::value::{Faults, Member, Node, members_by_key, same};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Conditions {
    pub(crate) records: Option<Listed>,
    pub(crate) fields: Vec<FieldTest>,
    pub(crate) inside: Option<Bounds>,
    pub(crate) touches: Option<Bounds>,
}

/// Ids or names, each of one record.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Listed {
    pub(crate) given: Vec<String>,
    as_names: HashSet<String>,
    as_ids: HashSet<String>,
}

impl Listed {
    fn new(given: Vec<String>) -> Self {
        let as_ids = given.iter().map(|id| id.to_lowercase()).collect();
        Self { as_names: given.iter().cloned().collect(), as_ids, given }
    }

    pub(crate) fn has(&self, id: Option<&str>, name: Option<&str>) -> bool {
        id.is_some_and(|id| self.as_ids.contains(&id.to_lowercase()))
            || name.is_some_and(|name| self.as_names.contains(name))
    }
}

/// What a record must have at a pointer.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct FieldTest {
    pointer: String,
    steps: Vec<String>,
    wanted: Literal,
    glob: Option<Pattern>,
}

impl FieldTest {
    fn new(pointer: &str, wanted: Node<'_>) -> Result<Self, Diagnostic> {
        let steps = pointer.strip_prefix('/').unwrap_or(pointer).split('/');
        let steps = steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
        let glob = wanted.as_str().map(|text| Pattern::new(&text)).transpose()?;
        Ok(Self { pointer: pointer.to_owned(), steps, wanted: Literal::of(wanted)?, glob })
    }

    pub(crate) fn holds_for(&self, holder: Node<'_>) -> bool {
        let mut found = vec![holder];
        for step in &self.steps {
            found = match step.as_str() {
                "*" => found.into_iter().flat_map(Node::items).collect(),
                _ => found.into_iter().filter_map(|node| node.at_step(step)).collect(),
            };
        }
        let is_wanted = |node: &Node<'_>| match &self.glob {
            Some(glob) => node.as_str().is_some_and(|text| glob.matches(&text)),
            None => same(*node, self.wanted.node()),
        };
        found.iter().any(is_wanted) || (found.is_empty() && self.wanted.node().kind() == Kind::Null)
    }
}

impl Filter {
    /// Only the records with these ids or names. An edit is refused if one of them names no record, or
    /// several.
    pub fn with_records(mut self, records: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.more.records = Some(Listed::new(records.into_iter().map(Into::into).collect()));
        self
    }

    /// Only records that have this value at a pointer, in which a step `*` is any item. A string is a
    /// glob, and `null` is met by a missing value too.
    ///
    /// # Errors
    /// A malformed glob, or a value that JSON cannot hold.
    pub fn with_field(
        mut self,
        pointer: &str,
        value: &(impl Serialize + ?Sized),
    ) -> Result<Self, Error> {
        let test = FieldTest::new(pointer, literal(value)?.root()).map_err(Diagnostic::nowhere)?;
        self.more.fields.retain(|other| other.pointer != pointer);
        self.more.fields.push(test);
        Ok(self)
    }

    /// Only records whose shapes, or else whose position, lie wholly in the box of the world with
    /// these opposite corners.
    pub fn inside(mut self, corners: [[impl Into<f64>; 3]; 2]) -> Self {
        self.more.inside = Bounds::of(corners.map(|corner| DVec3::from(corner.map(number))));
        self
    }

    /// As [`inside`](Self::inside), but it is enough that the box around the shapes touches that one.
    pub fn touching(mut self, corners: [[impl Into<f64>; 3]; 2]) -> Self {
        self.more.touches = Bounds::of(corners.map(|corner| DVec3::from(corner.map(number))));
        self
    }
}

impl Conditions {
    pub(super) fn read(faults: &mut Faults, members: [Option<Member<'_>>; 4]) -> Option<Self> {
        let [records, fields, inside, touches] = members;
        let records = read::or_default(records, |list| {
            let names = faults.array(list, "`records`")?.elements();
            let names =
                faults.each(names, |faults, it| faults.string(it, "a record").map(String::from));
            Some(Some(Listed::new(names?)))
        });
        let fields = read::or_default(fields, |object| {
            let members = members_by_key(faults.object(object, "`fields`")?);
            let tests = faults.take(members)?.into_iter().map(|(pointer, Member { value, .. })| {
                FieldTest::new(&pointer, value).map_err(|found| found.at(value.span()))
            });
            faults.take(tests.collect())
        });
        let [inside, touches] = [inside, touches].map(|member| region(faults, member));
        Some(Self { records: records?, fields: fields?, inside: inside?, touches: touches? })
    }

    pub(super) fn spell<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        optional(map, "records", self.records.as_ref().map(|listed| &listed.given))?;
        let fields = self.fields.iter().map(|test| (test.pointer.clone(), json!(test.wanted)));
        let fields = serde_json::Map::from_iter(fields);
        optional(map, "fields", Some(fields).filter(|fields| !fields.is_empty()))?;
        let corners = |region: Bounds| [region.min.to_array(), region.max.to_array()];
        optional(map, "inside", self.inside.map(corners))?;
        optional(map, "touches", self.touches.map(corners))
    }
}

fn region(faults: &mut Faults, member: Option<Member<'_>>) -> Option<Option<Bounds>> {
    let Some(Member { value, .. }) = member else { return Some(None) };
    if !value.is_array() || value.len() != 2 {
        let message = format!("{} must be two opposite corners of a box", quoted(&member?.key()));
        let found = Diagnostic::new(Code::WrongType, message)
            .with_hint("write it as `[[x, y, z], [x, y, z]]`");
        return faults.take(Err(found.at(value.span())));
    }
    let corners =
        faults.each(value.elements(), |faults, it| read::vector(faults, it, "a corner"))?;
    Some(Bounds::of(corners.into_iter().map(DVec3::from)))
}
