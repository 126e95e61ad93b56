//! JSON Pointer (RFC 6901), and the operations that address values by one.

use std::fmt;

use super::assign::Wanted;
use super::list::Reach;
use super::{Content, Document};
use crate::diagnostic::{Code, Diagnostic, quoted, suggestion};
use crate::style::order;
use crate::value::{Node, NodeId, Slot, same};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Pointer(Vec<String>);

impl Pointer {
    pub(super) fn parse(text: &str) -> Result<Self, Diagnostic> {
        let bad = |hint: &str| {
            Diagnostic::new(Code::BadPointer, format!("{} is not a JSON Pointer", quoted(text)))
                .with_hint(hint)
        };
        let mut steps = text.split('/');
        if steps.next() != Some("") {
            return Err(bad("start it with `/`, as in `/objects/0/name`"));
        }
        if !text.split('~').skip(1).all(|escaped| escaped.starts_with(['0', '1'])) {
            return Err(bad("write `~` as `~0`, and a `/` in a key as `~1`"));
        }
        Ok(Self(steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect()))
    }

    pub(super) fn steps(&self) -> &[String] {
        &self.0
    }

    /// The pointer to a value of `document`.
    fn to(target: Node<'_>) -> Self {
        let step = |Slot { list, index }| {
            let member = target.source.node(list).member_at(index);
            member.map_or_else(|| index.to_string(), |member| member.key().into_owned())
        };
        Self(target.slots().into_iter().map(step).collect())
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|step| write!(f, "/{}", step.replace('~', "~0").replace('/', "~1")))
    }
}

impl Node<'_> {
    pub(crate) fn pointer(self) -> String {
        Pointer::to(self).to_string()
    }

    /// The pointer to a member of this object, which need not be there.
    #[cfg(feature = "cli")]
    pub(crate) fn pointer_to(self, key: &str) -> String {
        self.pointer() + &Pointer(vec![key.to_owned()]).to_string()
    }
}

/// What a pointer's last step comes to.
#[derive(Clone, Copy)]
enum Destination<'p> {
    /// A value, in a slot or at the root.
    Taken(Option<Slot>),
    /// The end of an array, or a key that an object lacks.
    Free(Slot, Option<&'p str>),
}

/// What `add` does where an array has an element already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Occupant {
    Shifts,
    Changes,
}

impl Document {
    fn place<'p>(&self, pointer: &'p Pointer) -> Result<Destination<'p>, Diagnostic> {
        let mut place = Destination::Taken(None);
        for step in &pointer.0 {
            let node = self.value_at(self.taken(place, pointer)?)?;
            place = if node.is_object() {
                let free = || Destination::Free(node.slot(node.len()), Some(step.as_str()));
                node.find(step)?.map_or_else(free, |(slot, _)| Destination::Taken(Some(slot)))
            } else {
                let len = node.len();
                match index(step, len).filter(|_| node.is_array()) {
                    Some(index) if index < len => Destination::Taken(Some(node.slot(index))),
                    Some(index) if index == len => Destination::Free(node.slot(len), None),
                    _ => return Err(not_found(pointer, node, step)),
                }
            };
        }
        Ok(place)
    }

    fn taken(&self, place: Destination<'_>, pointer: &Pointer) -> Result<Option<Slot>, Diagnostic> {
        match place {
            Destination::Taken(slot) => Ok(slot),
            Destination::Free(slot, key) => {
                let step = key.map_or(slot.index.to_string(), str::to_owned);
                Err(not_found(pointer, self.node(slot.list), &step))
            }
        }
    }

    pub(super) fn existing(&self, pointer: &Pointer) -> Result<Option<Slot>, Diagnostic> {
        self.taken(self.place(pointer)?, pointer)
    }

    pub(super) fn resolve(&self, pointer: &Pointer) -> Result<Node<'_>, Diagnostic> {
        self.value_at(self.existing(pointer)?)
    }

    /// The value at a pointer that starts at `origin`.
    pub(crate) fn find_from(
        &self,
        origin: Node<'_>,
        pointer: &str,
    ) -> Result<Node<'_>, Diagnostic> {
        self.resolve(&Pointer([Pointer::to(origin).0, Pointer::parse(pointer)?.0].concat()))
    }

    /// Where `add` writes: as [`place`](Self::place), but an element makes room.
    fn destination<'p>(&self, pointer: &'p Pointer) -> Result<Destination<'p>, Diagnostic> {
        Ok(match self.place(pointer)? {
            Destination::Taken(Some(slot)) if self.node(slot.list).is_array() => {
                Destination::Free(slot, None)
            }
            place => place,
        })
    }

    /// A new member stands where the file's habits have its key.
    fn habitual(&self, end: Slot, key: Option<&str>) -> Slot {
        let index = key.map_or(end.index, |key| order::of_key(self.node(end.list), key));
        Slot { index, ..end }
    }

    /// Returns where the value is.
    pub(super) fn add_at(
        &mut self,
        pointer: &Pointer,
        wanted: Wanted<'_>,
        occupant: Occupant,
    ) -> Result<Option<Slot>, Diagnostic> {
        let place = match occupant {
            Occupant::Shifts => self.destination(pointer)?,
            Occupant::Changes => self.place(pointer)?,
        };
        let slot = match place {
            Destination::Free(slot, key) => {
                let slot = self.habitual(slot, key);
                self.insert_item(slot, key, wanted.content(wanted.as_given().as_ref()))?;
                Some(slot)
            }
            Destination::Taken(slot) => {
                self.end_bookmarks_if(slot, |_| occupant == Occupant::Shifts)?;
                self.assign_wanted(slot, wanted).map(|()| slot)?
            }
        };
        self.confirm(self.value_at(slot)?.id, wanted.value).map(|()| slot)
    }

    pub(super) fn replace_at(
        &mut self,
        pointer: &Pointer,
        wanted: Wanted<'_>,
    ) -> Result<(), Diagnostic> {
        let slot = self.existing(pointer)?;
        self.end_bookmarks_if(slot, |_| true)?;
        self.assign_wanted(slot, wanted)?;
        self.confirm(self.value_at(slot)?.id, wanted.value)
    }

    pub(super) fn remove_at(&mut self, pointer: &Pointer) -> Result<(), Diagnostic> {
        let slot = self.existing(pointer)?.ok_or_else(|| {
            Diagnostic::new(Code::BadPointer, "the root cannot be removed")
                .with_hint("replace it instead")
        })?;
        self.remove_item(slot)
    }

    pub(super) fn copy_to(&mut self, from: &Pointer, to: &Pointer) -> Result<(), Diagnostic> {
        let clipboard = self.copy_value(self.resolve(from)?);
        match self.destination(to)? {
            Destination::Free(slot, key) => self
                .insert_item(self.habitual(slot, key), key, Content::Clipboard(&clipboard))
                .map(drop),
            Destination::Taken(slot) if same(self.value_at(slot)?, self.resolve(from)?) => Ok(()),
            Destination::Taken(slot) => self.replace_value(slot, Content::Clipboard(&clipboard)),
        }
    }

    /// The comments within `reach` come along.
    pub(super) fn move_to(
        &mut self,
        from: &Pointer,
        to: &Pointer,
        reach: Reach,
    ) -> Result<(), Diagnostic> {
        let source = self.existing(from)?;
        if from == to {
            return Ok(());
        }
        let Some(source) = source.filter(|_| !to.0.starts_with(&from.0)) else {
            let message = format!("{} cannot move into itself", quoted(&from.to_string()));
            return Err(Diagnostic::new(Code::BadPointer, message).with_hint("copy it instead"));
        };
        match self.place(to) {
            Ok(Destination::Free(slot, Some(key)))
                if slot.list == source.list && from.0.len() == to.0.len() =>
            {
                return self.rename_member(source, key);
            }
            Ok(Destination::Free(end, None))
                if end == Slot { index: source.index + 1, ..source }
                    && to.0.last().is_some_and(|step| step == "-") =>
            {
                return Ok(());
            }
            _ => {}
        }

        if to.0.is_empty() {
            self.drop_beside(source, Reach::LineEnd)?;
        }
        let clipboard = self.cut(source, if to.0.is_empty() { Reach::LineEnd } else { reach })?;
        let content = Content::Clipboard(&clipboard);
        self.unlink(source)?;
        match self.destination(to)? {
            Destination::Free(slot, key) => {
                self.insert_item(self.habitual(slot, key), key, content).map(drop)
            }
            // The comments that come along need a line, which the old member's may be using.
            Destination::Taken(Some(old))
                if content.has_leading() || !clipboard.behind.text.is_empty() =>
            {
                let below = Slot { index: old.index + 1, ..old };
                self.insert_item(below, to.0.last().map(String::as_str), content)?;
                self.remove_item(old)
            }
            Destination::Taken(slot) => self.replace_value(slot, content),
        }
    }

    /// As `add_at`, but a new member goes in at `index`, or last if there are fewer.
    pub(super) fn add_member_at(
        &mut self,
        pointer: &Pointer,
        index: usize,
        value: Node<'_>,
    ) -> Result<(), Diagnostic> {
        let Destination::Free(end, key @ Some(_)) = self.place(pointer)? else {
            return self.add_at(pointer, value.into(), Occupant::Changes).map(drop);
        };
        let slot = Slot { index: index.min(end.index), ..end };
        let id = self.insert_item(slot, key, Content::Value(value))?;
        self.confirm(id, value)
    }

    pub(super) fn test_at(&self, pointer: &Pointer, expected: Node<'_>) -> Result<(), Diagnostic> {
        let found = self.resolve(pointer)?;
        if same(found, expected) {
            return Ok(());
        }
        let message = format!("the test of {} failed", quoted(&pointer.to_string()));
        let hint = format!("the patch expects {}", quoted(&expected.text()));
        Err(Diagnostic::new(Code::TestFailed, message).with_hint(hint).at(found.span()))
    }

    pub(super) fn confirm(&self, written: NodeId, wanted: Node<'_>) -> Result<(), Diagnostic> {
        let agrees = same(self.node(written), wanted);
        agrees
            .then_some(())
            .ok_or_else(|| Diagnostic::read_back("a value differs from the one given"))
    }
}

/// An array index: digits with no leading zero, or `-` for the end.
fn index(step: &str, len: usize) -> Option<usize> {
    let is_canonical =
        step.bytes().all(|byte| byte.is_ascii_digit()) && (step == "0" || !step.starts_with('0'));
    if step == "-" { Some(len) } else { step.parse().ok().filter(|_| is_canonical) }
}

fn not_found(pointer: &Pointer, parent: Node<'_>, step: &str) -> Diagnostic {
    let (reason, hint) = if parent.is_object() {
        let nearest = suggestion(step, parent.members().map(|member| member.key()));
        (format!("the object has no member {}", quoted(step)), nearest)
    } else if parent.is_array() {
        let hint = format!("its length is {}, and indexes count from 0", parent.len());
        (format!("the array has no element {}", quoted(step)), Some(hint))
    } else {
        (format!("{} has no {} inside", parent.describe(), quoted(step)), None)
    };
    Diagnostic::new(
        Code::NotFound,
        format!("nothing is at {}: {reason}", quoted(&pointer.to_string())),
    )
    .with_hint(hint.unwrap_or_else(|| {
        "every step of a pointer must exist, but for the last of an `add`".to_owned()
    }))
    .at(parent.start()..parent.start() + 1)
}
