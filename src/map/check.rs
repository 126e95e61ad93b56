//! Everything that `check` looks for.

use std::borrow::Cow;

use foldhash::HashSet;

use super::index::duplicate_id;
use super::owner::{components_of, duplicate_collider, duplicate_override};
use super::record::is_override;
use super::{Layout, Map, Owner, Record};
use crate::collider::{COLLIDER, OwnerKind, Shape, State, TRIGGER, TYPE, read, rules};
use crate::diagnostic::{Code, Diagnostic, locate, quoted};
use crate::jsonc::{Faults, Member, Node, key_case, wrong_type};

const TOUCH_OUTPUT: &str = "onStartTouch";

/// An object with more members than this gets a hash set to find its repeated keys.
const FEW_KEYS: usize = 12;

impl Map {
    /// Every error and warning in the map, in the order of the text.
    ///
    /// ```
    /// use dhmap::{Code, Map};
    ///
    /// let map = Map::parse(
    ///     r#"{ "$type": "boxBrush", "name": "pier",
    ///          "components": [{ "$type": "dh.collider", "state": "soild" }] }"#,
    /// )?;
    /// let found = &map.check()[0];
    /// assert_eq!((found.code(), found.owner()), (Code::UnknownValue, Some("pier")));
    /// assert_eq!(found.hint(), Some("did you mean `solid`?"));
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut checker = Checker {
            map: self,
            layout: &self.layout,
            faults: Faults::default(),
            keys: Vec::new(),
        };
        checker.root();
        let mut found = checker.faults.finish();
        if !found.is_empty() {
            locate(&mut found, &self.document.buffer.text());
        }
        found
    }
}

/// Where a value stands, which decides what it can be.
#[derive(Clone, Copy)]
enum Place<'a> {
    /// The root, or an element of an array.
    Element,
    Child(Record<'a>),
    Member,
    InComponents,
}

struct Checker<'a> {
    map: &'a Map,
    layout: &'a Layout,
    faults: Faults,
    /// Reused from one object to the next.
    keys: Vec<Cow<'a, str>>,
}

impl<'a> Checker<'a> {
    fn root(&mut self) {
        let (root, layout) = (self.map.document.root(), self.layout);
        self.key_cases(root, &[&layout.materials_key, &layout.inherits_key]);
        if let Some(materials) = root.get(&layout.materials_key) {
            self.faults.object(materials, &quoted(&layout.materials_key));
        }
        self.visit(root, Place::Element);
    }

    fn visit(&mut self, node: Node<'a>, place: Place<'a>) {
        if node.is_array() {
            let place = if let Place::Member = place { Place::Element } else { place };
            return node
                .items()
                .filter(|item| item.is_container())
                .for_each(|item| self.visit(item, place));
        }
        let first_finding = self.faults.0.len();
        self.repeated_keys(node);
        let is_listed = matches!(place, Place::Element | Place::Child(_));
        let record =
            (is_listed && node.get_str(TYPE).is_some()).then(|| self.map.record(node.id()));
        let mut blamed = record.map(|record| (record, None));
        match (record, place) {
            (Some(record), _) => self.record(record),
            (None, Place::Child(instance)) if is_override(node) => {
                blamed = Some((instance, self.part(instance, node)))
            }
            (None, _) if is_listed => self.key_cases(node, &[TYPE]),
            (None, _) => {}
        }

        for member in node.members().filter(|member| member.value.is_container()) {
            let inner = match (place, record) {
                (Place::InComponents, _) => place,
                _ if member.is(&self.layout.components_key) => Place::InComponents,
                (_, Some(record))
                    if member.value.is_array() && member.is(&self.layout.children_key) =>
                {
                    Place::Child(record)
                }
                _ => Place::Member,
            };
            self.visit(member.value, inner);
        }
        if let Some((record, part)) = blamed {
            for found in &mut self.faults.0[first_finding..] {
                found.blame(record.label().as_deref(), part.as_deref());
            }
        }
    }

    fn repeated_keys(&mut self, object: Node<'a>) {
        self.keys.clear();
        let mut many = HashSet::default();
        for member in object.members() {
            let key = member.key();
            let mut is_repeated = self.keys.contains(&key);
            if self.keys.len() < FEW_KEYS {
                self.keys.push(key);
            } else {
                is_repeated |= !many.insert(key);
            }
            if is_repeated {
                self.faults.push(member.repeated());
            }
        }
    }

    fn key_cases(&mut self, object: Node<'_>, known: &[&str]) {
        for member in object.members() {
            let key = member.key();
            if let Some(known) =
                known.iter().find(|known| known.eq_ignore_ascii_case(&key) && **known != key)
            {
                self.faults.push(key_case(member, known));
            }
        }
    }

    fn record(&mut self, record: Record<'a>) {
        let (node, layout) = (record.node, self.layout);
        let known =
            [TYPE, &layout.id_key, &layout.name_key, &layout.components_key, &layout.children_key];
        self.key_cases(node, &known);
        if let Some(id) = record.id()
            && self
                .map
                .records_with_id(&id)
                .next()
                .is_some_and(|first| first.node.id() != node.id())
        {
            self.faults.push(duplicate_id(record));
        }
        if let Some(children) =
            node.get(&layout.children_key).filter(|list| !list.is_array() && record.is_instance())
        {
            self.faults.push(wrong_type(children, &quoted(&layout.children_key), "an array"));
        }
        match self.map.record_owner(record) {
            Some(owner) => self.owner(&owner, node),
            None => {
                for collider in components_of(node, &layout.components_key, COLLIDER) {
                    self.faults.push(
                        record.not_an_owner().at(collider.get(TYPE).unwrap_or(collider).span()),
                    );
                }
            }
        }
    }

    /// Checks an override, and returns its part's path.
    fn part(&mut self, instance: Record<'a>, entry: Node<'a>) -> Option<Cow<'a, str>> {
        let key = &self.layout.part_key;
        self.key_cases(entry, &[TYPE, key, &self.layout.components_key]);
        let path = entry.get_str(key);
        let owner = self.map.part_owner(instance, path.clone().unwrap_or_default(), Some(entry));
        match &path {
            Some(path)
                if self
                    .map
                    .overrides_of(instance, path)
                    .next()
                    .is_some_and(|first| first.id() != entry.id()) =>
            {
                self.faults.push(duplicate_override(entry, key));
            }
            None if owner.components_of(COLLIDER).next().is_some() => {
                let member = entry.members().find(|member| member.is(key));
                let path = self.faults.required(member, entry, key, || "an override".to_owned());
                path.and_then(|path| self.faults.string(path, &quoted(key)));
            }
            _ => {}
        }
        self.owner(&owner, entry);
        path
    }

    fn owner(&mut self, owner: &Owner<'a>, holder: Node<'a>) {
        let layout = self.layout;
        if owner.kind == OwnerKind::Brush {
            self.brush_size(holder);
        }
        if let Some(list) = holder.get(&layout.components_key) {
            if !list.is_array() {
                self.faults.push(wrong_type(list, &quoted(&layout.components_key), "an array"));
            }
            list.elements().for_each(|component| self.key_cases(component, &[TYPE]));
        }

        // With no component, only a brush is known to have its one box.
        let mut has_one_box = Some(owner.kind == OwnerKind::Brush);
        for (index, component) in owner.components_of(COLLIDER).enumerate() {
            if index > 0 {
                self.faults.push(duplicate_collider(component));
            }
            has_one_box = self.collider(component, owner.kind);
        }

        self.key_cases(holder, &[&layout.connections_key]);
        match owner.components_of(TRIGGER).next() {
            Some(trigger) if has_one_box == Some(false) => {
                self.faults
                    .push(rules::trigger_shape().at(trigger.get(TYPE).unwrap_or(trigger).span()));
            }
            Some(_) => {}
            None => {
                self.faults.0.extend(holder.get(&layout.connections_key).and_then(touch_output))
            }
        }
    }

    fn brush_size(&mut self, brush: Node<'_>) {
        let key = &self.layout.size_key;
        self.key_cases(brush, &[key]);
        let Some(node) = brush.get(key) else { return };
        let size = read::vector(&mut self.faults, node, "a brush's size");
        let found = size.and_then(|size| rules::not_positive(key, &size));
        self.faults.0.extend(found.map(|found| found.at(node.span())));
    }

    /// Checks a component, and says whether it has one box, if its shapes can be read.
    fn collider(&mut self, component: Node<'a>, kind: OwnerKind) -> Option<bool> {
        let faults = &mut self.faults;
        let members = read::Members::of(faults, component);
        faults.0.extend(members.mark.map(compiler_mark));
        let state = read::or_default(members.state, |node| read::state(faults, node));
        if let Some(member) = members.was_trigger
            && read::was_trigger(faults, member.value).is_some()
            && state.is_some_and(|state| state != State::Off)
        {
            let found = Diagnostic::new(
                Code::StrayWasTrigger,
                "`wasTrigger` means nothing unless `state` is `off`",
            );
            faults.push(
                found.with_hint("take it out, as the edit `tidy` does").at(member.key_span()),
            );
        }
        if let Some(member) = members.material
            && let Some(slot) = faults.string(member.value, "`material`")
        {
            faults.take(self.map.check_slot(&slot).map_err(|found| found.at(member.value.span())));
        }

        let Some(list) = members.shapes else {
            return Some(rules::is_one_box(&[Shape::DEFAULT], kind));
        };
        let list = faults.array(list.value, "`shapes`")?;
        let last = list.items().map(|node| self.shape(node, kind)).last();
        match last {
            Some(only) if list.len() == 1 => Some(rules::is_one_box(&[only?], kind)),
            _ => Some(false),
        }
    }

    fn shape(&mut self, node: Node<'a>, kind: OwnerKind) -> Option<Shape> {
        // Asked apart from decoding, so that a shape's other faults do not hide this one.
        if let Some(slot) = node.get("material")
            && let Some(Err(found)) = slot.as_str().map(|slot| self.map.check_slot(&slot))
        {
            self.faults.push(found.at(slot.span()));
        }
        let (shape, mark) = read::shape(&mut self.faults, node)?;
        let breaches = rules::errors(&shape).chain(rules::warning(&shape, kind));
        self.faults.0.extend(
            breaches.map(|breach| rules::placed(breach, node)).chain(mark.map(compiler_mark)),
        );
        Some(shape)
    }
}

fn compiler_mark(mark: Member<'_>) -> Diagnostic {
    Diagnostic::new(
        Code::CompilerMark,
        format!("`{}` is the compiler's mark, and a source file may not have it", mark.key()),
    )
    .with_hint("take it out, as the edit `tidy` does")
    .at(mark.key_span())
}

/// The form of `connections` is not documented, so the name counts as a key or a value at any depth.
fn touch_output(node: Node<'_>) -> Option<Diagnostic> {
    let as_key = || node.members().find(|member| member.is(TOUCH_OUTPUT)).map(Member::key_span);
    let Some(span) = node.is_str(TOUCH_OUTPUT).then(|| node.span()).or_else(as_key) else {
        return node.items().find_map(touch_output);
    };
    let message =
        format!("`{TOUCH_OUTPUT}` is connected, and the owner has no `{TRIGGER}` to fire it");
    Some(
        Diagnostic::new(Code::MissingTrigger, message)
            .with_hint(format!("add a `{TRIGGER}` component"))
            .at(span),
    )
}
