//! Everything that `check` looks for. One walk over the outline finds all but the warnings of `level`.

mod component;
mod level;
mod local;
mod near_miss;
mod part_key;
mod references;

use foldhash::HashSet;

use self::local::Depth;
use self::references::Suggestions;
use super::index::duplicate_id;
use super::owner::{components_of, duplicate_collider, duplicate_override, type_span};
use super::{Layout, Map, Record};
use crate::collider::{COLLIDER, OwnerKind, TRIGGER, TYPE, read, rules};
use crate::diagnostic::{Code, Diagnostic, Fix, locate, quoted};
use crate::syntax::Kind;
use crate::value::{Case, Faults, Member, Node, key_case, wrong_type};

const TOUCH_OUTPUT: &str = "onStartTouch";

/// Members past this many go into a hash set to find repeated keys.
const FEW_KEYS: usize = 12;

impl Map {
    /// Every error and warning in the map, in the order of the text.
    ///
    /// ```
    /// use dhmap::{Code, Map};
    ///
    /// let map = Map::parse(
    ///     r#"{ "$type": "boxBrush", "name": "pier", "size": [8, 1, 2],
    ///          "components": [{ "$type": "dh.collider", "state": "soild" }] }"#,
    /// )?;
    /// let found = &map.check()[0];
    /// assert_eq!((found.code(), found.owner()), (Code::UnknownValue, Some("pier")));
    /// assert_eq!(found.hint(), Some("did you mean `solid`?"));
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    #[must_use]
    pub fn check(&self) -> Vec<Diagnostic> {
        self.findings_with(self.likely_mistakes())
    }

    /// As [`check`](Self::check) at half the cost, less its warnings about the level as a whole.
    pub(crate) fn check_records(&self) -> Vec<Diagnostic> {
        self.findings_with(Vec::new())
    }

    fn findings_with(&self, others: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut checker = Checker::new(self);
        checker.root();
        checker.faults.0.extend(others);
        let mut found = checker.faults.finish();
        if !found.is_empty() {
            locate(&mut found, &self.document.buffer().text());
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

impl Place<'_> {
    /// For an element of the array that stands here. An array among `children` holds no overrides.
    fn of_element(self, element: Node<'_>) -> Self {
        match self {
            Self::Member => Self::Element,
            Self::Child(_) if element.is_array() => Self::Element,
            place => place,
        }
    }
}

struct Checker<'a> {
    map: &'a Map,
    layout: &'a Layout,
    faults: Faults,
    /// Reused from one object to the next.
    members: Vec<Member<'a>>,
    for_slots: Suggestions,
    for_targets: Suggestions,
    /// Whether some override has no part key.
    has_unaddressed: bool,
    reach: Depth,
}

impl<'a> Checker<'a> {
    fn new(map: &'a Map) -> Self {
        Self {
            map,
            layout: map.layout(),
            faults: Faults::default(),
            members: Vec::new(),
            for_slots: Suggestions::default(),
            for_targets: Suggestions::default(),
            has_unaddressed: false,
            reach: Depth::Everything,
        }
    }

    fn root(&mut self) {
        let (root, layout) = (self.map.document.root(), self.layout);
        // A root that is a brush has a `material`, which is no miss of `materials`.
        let own = if root.get(TYPE).is_some() { &layout.material_key } else { "" };
        let [materials, ..] =
            self.keys(root, [&layout.materials_key, &layout.inherits_key, own], 2);
        if let Some(materials) = materials {
            self.faults.object(materials, &quoted(&layout.materials_key));
        }
        self.visit(root, Place::Element);
        self.faults.0.extend(self.has_unaddressed.then(|| self.map.missing_part_key()).flatten());
        for record in self.map.repeated_ids() {
            self.faults.push(duplicate_id(record).of_owner(record.label().as_deref(), None));
        }
    }

    fn visit(&mut self, node: Node<'a>, place: Place<'a>) {
        if self.reach != Depth::Everything {
            return;
        }
        if node.is_array() {
            let containers = node.items().filter(|item| item.is_container());
            return containers.for_each(|item| self.visit(item, place.of_element(item)));
        }
        let first_finding = self.faults.0.len();
        let (record, part) = match (place, node.get(TYPE)) {
            (Place::Element | Place::Child(_), Some(name)) if name.as_str().is_some() => {
                let record = self.map.record_of(node.id());
                self.record(record);
                (record, None)
            }
            (Place::Child(instance), None) => (instance, self.part(node)),
            (Place::Element | Place::Child(_), _) => return self.plain(node, TYPE, place),
            (Place::Member | Place::InComponents, _) => return self.plain(node, "", place),
        };
        for found in &mut self.faults.0[first_finding..] {
            found.blame(record.label().as_deref(), part.and_then(Node::as_str).as_deref());
        }
    }

    /// An object that means nothing to dhmap, unless it has misspelled the key `known`.
    fn plain(&mut self, object: Node<'a>, known: &str, place: Place<'a>) {
        self.keys(object, [known], 1);
        self.descend(object, place, [None; 2]);
    }

    /// Visits the values of an object's members, less those that have been `seen`.
    fn descend(&mut self, object: Node<'a>, place: Place<'a>, seen: [Option<Node<'a>>; 2]) {
        let is_seen = |value: Node<'_>| seen.iter().flatten().any(|seen| seen.id() == value.id());
        for member in object.members() {
            if member.value.is_container() && !is_seen(member.value) {
                let is_inside =
                    matches!(place, Place::InComponents) || member.is(&self.layout.components_key);
                self.visit(
                    member.value,
                    if is_inside { Place::InComponents } else { Place::Member },
                );
            }
        }
    }

    /// Reports an object's repeated keys and those that misspell a `known` one, and returns the
    /// values of the known. An empty key stands for one that this kind of object does not have.
    /// Edits read the first `strict` keys, so another letter case is an error in those.
    fn keys<const N: usize>(
        &mut self,
        object: Node<'a>,
        known: [&str; N],
        strict: usize,
    ) -> [Option<Node<'a>>; N] {
        let (mut found, mut many) = ([None; N], None);
        self.members.clear();
        for member in object.members() {
            let mut is_repeated = self.members.iter().any(|earlier| member.has_key_of(*earlier));
            if self.members.len() < FEW_KEYS {
                self.members.push(member);
            } else {
                is_repeated |= !many.get_or_insert_with(HashSet::default).insert(member.key());
            }
            if is_repeated {
                self.faults.push(member.repeated());
            }
            let meant = known.iter().enumerate().filter(|(_, key)| !key.is_empty());
            let mut is_settled = false;
            for (index, case) in
                meant.filter_map(|(index, key)| Some((index, member.compare(key)?)))
            {
                match case {
                    Case::Same => found[index] = found[index].or(Some(member.value)),
                    Case::Other if index < strict => {
                        self.faults.push(key_case(member, known[index]))
                    }
                    Case::Other => continue,
                }
                is_settled = true;
            }
            if !is_settled {
                self.faults.0.extend(near_miss::of_key(member, &known));
            }
        }
        found
    }

    fn record(&mut self, record: Record<'a>) {
        let (node, layout, kind) = (record.node, self.layout, record.kind());
        let only_if = |applies: bool, key: &'a String| if applies { key.as_str() } else { "" };
        let is_brush = kind == Some(OwnerKind::Brush);
        let known = [
            &layout.components_key,
            &layout.children_key,
            only_if(is_brush, &layout.size_key),
            only_if(is_brush, &layout.material_key),
            TYPE,
            &layout.id_key,
            &layout.name_key,
            &layout.connections_key,
            &layout.position_key,
            &layout.rotation_key,
            // A brush's scale never scales it.
            only_if(!is_brush, &layout.scale_key),
        ];
        // Only an owner's connections can be at fault.
        let strict = if kind.is_some() { 8 } else { 7 };
        let [components, children, size, slot, _, _, _, connections, transform @ ..] =
            self.keys(node, known, strict);

        for (vector, key) in transform.into_iter().zip(&known[8..]) {
            vector.into_iter().for_each(|vector| self.transform(vector, key));
        }
        slot.into_iter().for_each(|slot| self.slot(slot, Code::UnknownBrushMaterial));
        if self.reach != Depth::Members {
            connections.into_iter().for_each(|list| self.targets(list));
        }
        if let Some(size) = size {
            let sides = read::vector(&mut self.faults, size, "a brush's size");
            let found = sides.and_then(|sides| rules::not_positive(&layout.size_key, &sides));
            self.faults.0.extend(found.map(|found| found.at(size.span())));
        }
        match kind {
            Some(kind) => self.owner(kind, components, connections),
            None => {
                self.faults.0.extend(near_miss::of_record(node, layout));
                for collider in components_of(node, &layout.components_key, COLLIDER) {
                    self.faults.push(record.not_an_owner().at(type_span(collider)));
                }
            }
        }
        let children = children
            .filter(|list| record.is_instance() && self.is_list(*list, &layout.children_key));
        if let Some(children) = children.filter(|_| self.reach == Depth::Everything) {
            for (path, entry) in self.map.repeated_overrides(record) {
                let found = duplicate_override(entry, layout);
                self.faults.push(found.of_owner(record.label().as_deref(), Some(&path)));
            }
            self.visit(children, Place::Child(record));
        }
        self.descend(node, Place::Element, [kind.and(components), children]);
    }

    /// A position, a rotation or a scale. No edit reads them, so a fault is only a warning.
    fn transform(&mut self, vector: Node<'_>, key: &str) {
        if read::vector(&mut Faults::default(), vector, "").is_some() {
            return;
        }
        let mut faults = Faults::default();
        read::vector(&mut faults, vector, &quoted(key));
        self.faults.0.extend(faults.0.into_iter().map(|found| found.with_code(Code::BadTransform)));
    }

    /// Checks an override, and returns its part's path.
    fn part(&mut self, entry: Node<'a>) -> Option<Node<'a>> {
        let layout = self.layout;
        let key = layout.part_key_in(entry);
        let known = [key, &layout.components_key, &layout.connections_key, TYPE];
        let [path, components, connections, _] = self.keys(entry, known, known.len());
        self.has_unaddressed |= path.is_none();
        if self.reach != Depth::Members {
            connections.into_iter().for_each(|list| self.targets(list));
        }
        let has_collider =
            || components_of(entry, &layout.components_key, COLLIDER).next().is_some();
        if path.is_none_or(|path| path.kind() != Kind::String) && has_collider() {
            let path =
                self.faults.required(entry.member(key), entry, key, || "an override".to_owned());
            path.and_then(|path| self.faults.string(path, &quoted(key)));
        }
        self.owner(OwnerKind::Part, components, connections);
        self.descend(entry, Place::Element, [components, None]);
        path
    }

    fn is_list(&mut self, node: Node<'_>, key: &str) -> bool {
        self.faults
            .0
            .extend((!node.is_array()).then(|| wrong_type(node, &quoted(key), "an array")));
        node.is_array()
    }

    fn owner(
        &mut self,
        kind: OwnerKind,
        components: Option<Node<'a>>,
        connections: Option<Node<'a>>,
    ) {
        if self.reach == Depth::Members {
            return;
        }
        // With no component, only a brush is known to have its one box.
        let (mut has_one_box, mut has_collider, mut trigger) =
            (Some(kind == OwnerKind::Brush), false, None);
        let components = components.filter(|list| self.is_list(*list, &self.layout.components_key));
        for component in components.into_iter().flat_map(Node::items) {
            let name = component.get_str(TYPE);
            if name.as_deref() == Some(COLLIDER) {
                if std::mem::replace(&mut has_collider, true) {
                    self.faults.push(duplicate_collider(component));
                }
                has_one_box = component::check(self, component, kind);
            } else {
                trigger = trigger.or((name.as_deref() == Some(TRIGGER)).then_some(component));
                self.faults.0.extend(near_miss::of_component(component));
                self.plain(component, TYPE, Place::InComponents);
            }
        }
        let found = match trigger {
            Some(trigger) => {
                (has_one_box == Some(false)).then(|| rules::trigger_shape().at(type_span(trigger)))
            }
            None => connections.and_then(touch_output),
        };
        self.faults.0.extend(found);
    }
}

/// The form of `connections` is not documented, so the name counts as a key or a value at any depth.
fn touch_output(node: Node<'_>) -> Option<Diagnostic> {
    let as_key = || node.member(TOUCH_OUTPUT).map(Member::key_span);
    let Some(span) = node.is_str(TOUCH_OUTPUT).then(|| node.span()).or_else(as_key) else {
        return node.items().find_map(touch_output);
    };
    let message =
        format!("`{TOUCH_OUTPUT}` is connected, and the owner has no `{TRIGGER}` to fire it");
    Some(
        Diagnostic::new(Code::MissingTrigger, message)
            .with_hint(format!("add a `{TRIGGER}` component"))
            .with_fix(Fix::AddTrigger)
            .at(span),
    )
}
