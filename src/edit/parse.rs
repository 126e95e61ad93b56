//! Reads an edits file.

use super::RecordOperation::{
    self, Create, Delete, Duplicate, Move, Rename, RenameMaterialEverywhere,
};
use super::{
    Address, Copying, Edit, Filter, Labels, MaterialRename, Neighbour, Op, Operation, Pivot, Scope,
    Side, Transform,
};
use crate::collider::read::{self, or_default};
use crate::collider::{Action, Change, Fields, Shape, TYPE, number, rules};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::jsonc::{Document, Literal, Patch};
use crate::syntax::Kind;
use crate::value::{Faults, Member, Node, Word};

impl Edit {
    /// Parses an edits file: a JSONC array of edits, or one edit.
    ///
    /// # Errors
    /// Every syntax error, or else every fault in every edit.
    pub fn parse_list(text: impl Into<String>) -> Result<Vec<Self>, Error> {
        Document::parse(text)?.read(|faults, root| faults.steps(root, edit))
    }
}

/// The members that an operation takes beside `op`: those that say which owners it is for, its own,
/// and `compiled`. An empty key stands for one that it does not have.
fn keys(op: Op) -> [&'static str; 9] {
    let [owner, part, filter] = if op == Op::Create { [""; 3] } else { ["owner", "part", "where"] };
    let [a, b, c, d, compiled] = match op {
        Op::Set | Op::Add => ["state", "wasTrigger", "material", "shapes", "compiled"],
        Op::Disable | Op::Enable | Op::Remove | Op::Tidy => ["", "", "", "", "compiled"],
        Op::RenameMaterial => ["from", "to", "everywhere", "", "compiled"],
        Op::Patch => ["patch", "", "", "", ""],
        Op::Create => ["before", "after", "value", "", ""],
        Op::Duplicate => ["id", "name", "count", "offset", ""],
        Op::Delete => [""; 5],
        Op::Rename => ["name", "", "", "", ""],
        Op::Move => ["before", "after", "into", "", ""],
        Op::Translate => ["by", "", "", "", ""],
        Op::Rotate | Op::Scale => ["by", "about", "", "", ""],
        Op::Mirror => ["axis", "about", "", "", ""],
        Op::Snap => ["grid", "", "", "", ""],
        Op::Copy => ["source", "offset", "", "", ""],
    };
    ["op", owner, part, filter, a, b, c, d, compiled]
}

fn edit(faults: &mut Faults, node: Node<'_>) -> Option<Edit> {
    let op = faults.object(node, "an edit")?.member("op");
    let op = faults.required(op, node, "op", || "an edit".to_owned())?;
    let words = Vec::from_iter(Op::ALL.iter().map(|op| op.word()));
    let op = faults.operation(op, &words).map(|index| Op::ALL[index]);
    let as_patch = "this looks like a JSON Patch, which `dhmap patch` takes";
    if op.is_none() && node.get("path").is_some() {
        faults.advise(as_patch);
    }
    let op = op?;
    if let Some(path) = node.member("path").filter(|_| matches!(op, Op::Move | Op::Copy)) {
        let found = Diagnostic::new(
            Code::UnknownField,
            format!("`path` is not a field of the edit `{op}`"),
        );
        return faults.take(Err(found.with_hint(as_patch).at(path.key_span())));
    }
    let [_, owner, part, filter, a, b, c, d, compiled] =
        faults.members(node.members(), keys(op), || format!("the edit `{op}`"));

    let compiled = or_default(compiled, |node| match node.kind() {
        Kind::Null => Some(None),
        _ => faults
            .object(node, "`compiled`")
            .and_then(|node| read::component(faults, node))
            .map(Some),
    });
    let operation = Reader { faults, node, op }.operation([owner, part, filter], [a, b, c, d]);
    let edit = Edit { compiled: compiled?.map(Box::new), ..Edit::new(operation?) };
    faults.take(edit.validate().map_err(|found| found.at(node.span())))?;
    Some(edit)
}

/// Reads one edit. Each member is read before any is demanded, so that one run reports them all.
struct Reader<'f, 'a> {
    faults: &'f mut Faults,
    node: Node<'a>,
    op: Op,
}

type Given<'a> = Option<Member<'a>>;

impl<'a> Reader<'_, 'a> {
    fn operation(&mut self, target: [Given<'a>; 3], own: [Given<'a>; 4]) -> Option<Operation> {
        let ([a, b, c, d], scope) = (own, self.scope(target));
        Some(match self.op {
            Op::Set => self.fields(own).and_then(|it| collider(scope, Action::Set(it)))?,
            Op::Add => self.fields(own).and_then(|it| collider(scope, Action::Add(it)))?,
            Op::Disable => collider(scope, Action::Disable)?,
            Op::Enable => collider(scope, Action::Enable)?,
            Op::Remove => collider(scope, Action::Remove)?,
            Op::Tidy => Operation::Tidy(scope?),
            Op::RenameMaterial => {
                let [from, to] = [self.required_text(a, "from"), self.required_text(b, "to")];
                let everywhere = or_default(c, |node| self.faults.boolean(node, "`everywhere`"));
                let slots = Box::new(MaterialRename { from: from?, to: to? });
                match (everywhere?, target.into_iter().flatten().next()) {
                    (false, _) => Operation::RenameMaterial(scope?, slots),
                    (true, None) => Operation::Record(RenameMaterialEverywhere(slots)),
                    (true, Some(member)) => self.both("everywhere", member, "leave one out")?,
                }
            }
            Op::Patch => {
                let patch = self.required(a, "patch").and_then(|it| Patch::read(self.faults, it));
                Operation::Record(RecordOperation::Patch(scope?, patch?.into()))
            }
            Op::Create => {
                let beside = self.beside([a, b, None]);
                let value = self.required(c, "value").and_then(|it| record(self.faults, it));
                Operation::Record(Create(value?, beside?))
            }
            Op::Duplicate => {
                let [id, name] = [self.text(a), self.text(b)];
                let count = or_default(c, |node| count(self.faults, node).map(Some));
                let offset = self.offset(d)?;
                let labels = Labels { id: id?, name: name?, count: count?, offset };
                Operation::Record(Duplicate(scope?, labels.into()))
            }
            Op::Delete => Operation::Record(Delete(scope?)),
            Op::Rename => {
                let name = self.required_text(a, "name");
                Operation::Record(Rename(scope?, name?))
            }
            Op::Move => {
                let beside = self.beside([a, b, c])?.or_else(|| {
                    let message = "the edit `move` needs `before` or `after`, or `into`";
                    let found = Diagnostic::new(Code::MissingField, message)
                        .with_hint("give the id or name of the record that it goes next to");
                    self.faults.take(Err(found.at(self.node.span())))
                });
                Operation::Record(Move(scope?, beside?))
            }
            Op::Translate | Op::Rotate | Op::Scale | Op::Mirror | Op::Snap => {
                let how = self.transform(a, b)?;
                Operation::Record(RecordOperation::Transform(scope?, how.into()))
            }
            Op::Copy => {
                let source = self.required(a, "source").and_then(|it| source(self.faults, it));
                let copying = Copying { offset: self.offset(b)?, source: source?, scope: scope? };
                Operation::Record(RecordOperation::Copy(copying.into()))
            }
        })
    }

    fn transform(&mut self, amount: Given<'a>, about: Given<'a>) -> Option<Transform> {
        let pivot = or_default(about, |node| match node.as_str() {
            Some(record) => Some(Pivot::Record(record.into_owned())),
            None => read::vector(self.faults, node, "`about`").map(Pivot::from),
        });
        let key = keys(self.op)[4];
        let amount = self.required(amount, key)?;
        let mut vector = |takes_one: bool| match amount.as_f64().filter(|_| takes_one) {
            Some(one) => Some([number(one); 3]),
            None => Some(read::vector(self.faults, amount, &quoted(key))?.map(number)),
        };
        Some(match self.op {
            Op::Translate => Transform::Translate(vector(false)?),
            Op::Rotate => Transform::Rotate(vector(false)?, pivot?),
            Op::Scale => Transform::Scale(vector(true)?, pivot?),
            Op::Snap => Transform::Snap(vector(true)?),
            _ => Transform::Mirror(self.faults.word(amount, "`axis`")?, pivot?),
        })
    }

    fn offset(&mut self, member: Given<'a>) -> Option<[f64; 3]> {
        Some(or_default(member, |node| read::vector(self.faults, node, "`offset`"))?.map(number))
    }

    fn scope(&mut self, [owner, part, filter]: [Given<'a>; 3]) -> Option<Scope> {
        match (owner.or(part), filter) {
            (Some(named), Some(_)) => {
                let hint = "name one owner, or put `name` and `part` inside `where`";
                self.both("where", named, hint)
            }
            (None, Some(filter)) => {
                Filter::read(self.faults, filter.value).map(|filter| Scope::Where(filter.into()))
            }
            (None, None) if matches!(self.op, Op::RenameMaterial | Op::Tidy | Op::Create) => {
                Some(Scope::Where(Box::default()))
            }
            (_, None) => {
                let (part, owner) = (self.text(part), self.required_text(owner, "owner"));
                Some(Scope::Owner(Address::new(owner?, part?)))
            }
        }
    }

    fn fields(&mut self, [state, was_trigger, material, list]: [Given<'a>; 4]) -> Option<Fields> {
        let state = change(state, |node| read::state(self.faults, node));
        let was_trigger = change(was_trigger, |node| read::was_trigger(self.faults, node));
        let material = change(material, |node| read::material(self.faults, node));
        let shapes = change(list, |node| shapes(self.faults, node))?;
        Some(Fields { state: state?, was_trigger: was_trigger?, material: material?, shapes })
    }

    fn beside(&mut self, members: [Given<'a>; 3]) -> Option<Option<Neighbour>> {
        let mut given =
            members.into_iter().zip(Side::ALL).filter_map(|(it, side)| Some((it?, *side)));
        let Some((member, side)) = given.next() else { return Some(None) };
        if let Some((_, other)) = given.next() {
            return self.both(other.word(), member, "one of them says where it goes");
        }
        Some(self.text(Some(member))?.map(|record| Neighbour { record, side }))
    }

    fn text(&mut self, member: Given<'a>) -> Option<Option<String>> {
        let Some(member) = member else { return Some(None) };
        let text = self.faults.string(member.value, &quoted(&member.key()))?;
        Some(Some(text.into_owned()))
    }

    fn required(&mut self, member: Given<'a>, key: &str) -> Option<Node<'a>> {
        self.faults.required(member, self.node, key, || format!("the edit `{}`", self.op))
    }

    fn required_text(&mut self, member: Given<'a>, key: &str) -> Option<String> {
        self.required(member, key)?;
        self.text(member)?
    }

    /// Refuses a member that cannot stand beside the one called `key`.
    fn both<T>(&mut self, key: &str, other: Member<'_>, hint: &str) -> Option<T> {
        let message = format!("an edit has both `{}` and `{key}`", other.key());
        let found = Diagnostic::new(Code::BadEdit, message).with_hint(hint);
        self.faults.take(Err(found.at(other.key_span())))
    }
}

fn collider(scope: Option<Scope>, action: Action) -> Option<Operation> {
    Some(Operation::Collider(scope?, action))
}

fn count(faults: &mut Faults, node: Node<'_>) -> Option<u32> {
    let whole = node.as_f64().filter(|count| f64::from(*count as u32) == *count);
    let found = || {
        Diagnostic::new(Code::WrongType, "`count` must be a whole number")
            .with_hint("give 1 or more")
    };
    faults.take(whole.map(|count| count as u32).ok_or_else(|| found().at(node.span())))
}

/// The `source` of a `copy`: a map, or its text as a string.
fn source(faults: &mut Faults, node: Node<'_>) -> Option<Literal> {
    let text = match node.is_container() {
        true => node.text(),
        false => faults.string(node, "a `source` that is no map")?,
    };
    let first = |error: Error| error.diagnostics()[0].clone().elsewhere("`source`").at(node.span());
    faults.take(Document::parse(text).map(Literal::from).map_err(first))
}

/// The `value` of a `create`.
pub(super) fn record(faults: &mut Faults, node: Node<'_>) -> Option<Literal> {
    let type_name = faults.object(node, "a record")?.member(TYPE);
    let type_name = faults.required(type_name, node, TYPE, || "a record".to_owned())?;
    faults.string(type_name, "`$type`")?;
    faults.take(Literal::of(node))
}

fn change<'a, T>(
    member: Option<Member<'a>>,
    read: impl FnOnce(Node<'a>) -> Option<T>,
) -> Option<Change<T>> {
    or_default(member, |node| match node.kind() {
        Kind::Null => Some(Change::Clear),
        _ => read(node).map(Change::Set),
    })
}

/// A shape may come from a compiled map, so its flag is passed over.
fn shapes(faults: &mut Faults, list: Node<'_>) -> Option<Vec<Shape>> {
    let elements = faults.array(list, "`shapes`")?.elements();
    faults.each(elements, |faults, node| {
        let (shape, flag) = read::shape(faults, node)?;
        or_default(flag, |node| faults.boolean(node, "`auto`"));
        rules::errors(&shape, |breach| faults.push(rules::placed(breach, node)));
        Some(shape)
    })
}
