//! Reads an edits file.

use super::{Address, Change, Edit, Fields, Filter, Op, Scope};
use crate::collider::read::{self, or_default};
use crate::collider::{Shape, rules};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::jsonc::{Document, Faults, Member, Node};
use crate::syntax::Kind;

impl Edit {
    /// Parses an edits file: a JSONC array of edits, or one edit.
    ///
    /// # Errors
    /// Every syntax error, or else every fault in every edit.
    pub fn parse_list(text: impl Into<String>) -> Result<Vec<Self>, Error> {
        Document::parse(text)?.read(|faults, root| faults.steps(root, edit))
    }
}

fn edit(faults: &mut Faults, node: Node<'_>) -> Option<Edit> {
    let op = faults.object(node, "an edit")?.member("op");
    let op = faults.required(op, node, "op", || "an edit".to_owned())?;
    let op: Op = read::word(faults, op, "`op`")?;

    let name = || format!("the edit `{op}`");
    let [a, b, c, d] = match op {
        Op::Set | Op::Add => ["state", "wasTrigger", "material", "shapes"],
        Op::RenameMaterial => ["from", "to", "", ""],
        _ => [""; 4],
    };
    let keys = ["op", "owner", "part", "where", a, b, c, d, "compiled"];
    let [_, owner, part, filter, a, b, c, d, compiled] = faults.members(node.members(), keys, name);

    let scope = match (owner.or(part), filter) {
        (Some(named), Some(_)) => faults.take(Err(both_targets(named))),
        (None, Some(filter)) => {
            Filter::read(faults, filter.value).map(|filter| Scope::Where(filter.into()))
        }
        (None, None) if op.is_in_place() => Some(Scope::Where(Box::default())),
        (_, None) => {
            let part = or_default(part, |node| faults.string(node, "`part`").map(Some));
            let owner = faults
                .required(owner, node, "owner", name)
                .and_then(|node| faults.string(node, "`owner`"));
            owner.zip(part).map(|(owner, part)| Scope::Owner(Address::new(owner, part)))
        }
    };
    let compiled = or_default(compiled, |node| match node.kind() {
        Kind::Null => Some(None),
        _ => faults
            .object(node, "`compiled`")
            .and_then(|node| read::component(faults, node))
            .map(Some),
    });
    let (mut fields, mut rename) = (Fields::default(), None);
    if op == Op::RenameMaterial {
        let [from, to] = [(a, "from"), (b, "to")].map(|(member, key)| {
            let slot = faults.required(member, node, key, name)?;
            faults.string(slot, &format!("`{key}`")).map(String::from)
        });
        rename = Some(Box::new((from?, to?)));
    } else {
        let state = change(a, |node| read::state(faults, node));
        let was_trigger = change(b, |node| read::was_trigger(faults, node));
        let material = change(c, |node| read::material(faults, node));
        let shapes = change(d, |node| shapes(faults, node));
        fields = Fields {
            state: state?,
            was_trigger: was_trigger?,
            material: material?,
            shapes: shapes?,
        };
    }
    let edit = Edit { op, scope: scope?, fields, compiled: compiled?.map(Box::new), rename };
    faults.take(edit.validate().map_err(|found| found.at(node.span())))?;
    Some(edit)
}

fn both_targets(named: Member<'_>) -> Diagnostic {
    Diagnostic::new(Code::BadEdit, format!("an edit has both `{}` and `where`", named.key()))
        .with_hint("name one owner, or put `name` and `part` inside `where`")
        .at(named.key_span())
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

/// A shape may come from a compiled map, so its mark is passed over.
fn shapes(faults: &mut Faults, list: Node<'_>) -> Option<Vec<Shape>> {
    let elements = faults.array(list, "`shapes`")?.elements();
    faults.each(elements, |faults, node| {
        let (shape, mark) = read::shape(faults, node)?;
        or_default(mark, |node| faults.boolean(node, "`auto`"));
        rules::errors(&shape, |breach| faults.push(rules::placed(breach, node)));
        Some(shape)
    })
}
