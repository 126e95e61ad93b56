//! The writer reads what it has changed again, and compares it with what was asked for.
//!
//! A difference is a bug in dhmap. It is an error like any other, so the batch is undone, and the bug
//! costs nobody a map. That the text still parses is proved by the list editor.

use super::decision::Decision;
use super::shapes::{self, DifferingShapes};
use super::stated::Stated;
use crate::collider::{Change, Collider, Field, Shape, read};
use crate::diagnostic::Diagnostic;
use crate::value::{Faults, Node, NodeId, same};

fn demand(holds: bool, what: &str) -> Result<(), Diagnostic> {
    if holds { Ok(()) } else { Err(Diagnostic::read_back(what)) }
}

/// A name, a vector, or a whole new record.
pub(super) fn value(written: Option<Node<'_>>, asked: Node<'_>) -> Result<(), Diagnostic> {
    demand(written.is_some_and(|it| same(it, asked)), "a value differs from the one asked for")
}

pub(super) fn number(written: Node<'_>, meant: f64) -> Result<(), Diagnostic> {
    demand(written.as_f64() == Some(meant), "a number differs from the one meant")
}

/// There is a component just if the decision has one, and each field that it changes says what it should.
pub(super) fn collider(
    component: Option<Node<'_>>,
    decision: &Decision<'_>,
    written_shapes: Option<&DifferingShapes>,
) -> Result<(), Diagnostic> {
    let stated = Stated::new(component);
    let mut agrees = component.is_some() == decision.has_component;
    let changes = decision.changes().into_iter().filter(|(_, change)| !change.is_keep());
    for (field, change) in changes.filter(|_| component.is_some()) {
        agrees &= match (stated.node(field)?, field) {
            (None, _) => change == Change::Clear,
            (_, Field::State) => stated.state().is_ok_and(|it| decision.state == Change::Set(it)),
            (_, Field::WasTrigger) => {
                stated.was_trigger().is_ok_and(|it| decision.was_trigger == Change::Set(it))
            }
            (_, Field::Material) => decision.material.value().is_some_and(|it| stated.wears(it)),
            (Some(list), Field::Shapes) => {
                decision.shapes.value().is_some_and(|new| has_shapes(list, new, written_shapes))
            }
        };
    }
    demand(agrees, "the collider differs from the one asked for")
}

/// The shapes that were not `written` were compared before, and have no new text.
fn has_shapes(list: Node<'_>, shapes: &[Shape], written: Option<&DifferingShapes>) -> bool {
    let is_there = |at| list.item(at).is_some_and(|node| shapes::is_shape(node, &shapes[at]));
    list.len() == shapes.len() && written.map_or(0..shapes.len(), |it| it.new.clone()).all(is_there)
}

/// Each of these members of a component or its shapes is as `change` says. If the component had a
/// meaning `before`, it has that still.
pub(super) fn members(
    component: Node<'_>,
    members: &[(NodeId, &str)],
    change: Change<&str>,
    before: Option<Collider>,
) -> Result<(), Diagnostic> {
    let says =
        |(object, key): &(NodeId, &str)| match (component.source.node(*object).get(key), change) {
            (Some(node), Change::Set(slot)) => node.is_str(slot),
            (node, _) => node.is_none() && change == Change::Clear,
        };
    let agrees = members.iter().all(says) && (before.is_none() || before == meaning(component));
    demand(agrees, "a member differs from the one asked for")
}

pub(super) fn meaning(component: Node<'_>) -> Option<Collider> {
    read::component(&mut Faults::default(), component).map(|read| read.collider)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collider::State;
    use crate::jsonc::Document;

    #[test]
    fn another_value_or_none_does_not_read_back() {
        let list = Document::parse("[1, 1.0, 2]").unwrap();
        let passes = |at| value(list.root().item(at), list.root().item(0).unwrap()).is_ok();
        assert_eq!([1, 2, 3].map(passes), [true, false, false]);
        assert_eq!(
            [1, 2].map(|at| number(list.root().item(at).unwrap(), 1.0).is_ok()),
            [true, false]
        );
    }

    #[test]
    fn a_text_that_differs_from_the_decision_in_any_field_does_not_read_back() {
        let text = r#"{ "$type": "dh.collider", "state": "off", "wasTrigger": true,
            "material": "ice", "shapes": [{ "type": "auto" }] }"#;
        let component = Document::parse(text).unwrap();
        let agrees = |decision| collider(Some(component.root()), &decision, None).is_ok();
        let nothing = || Decision { has_component: true, ..Decision::default() };
        let with_shapes =
            |new: Vec<Shape>| Decision { shapes: Change::Set(new.into()), ..nothing() };
        assert!(agrees(Decision {
            state: Change::Set(State::Off),
            ..with_shapes(vec![Shape::DEFAULT])
        }));
        assert!(!agrees(Decision { state: Change::Set(State::Trigger), ..nothing() }));
        assert!(!agrees(Decision { was_trigger: Change::Set(false), ..nothing() }));
        assert!(!agrees(Decision { material: Change::Set("wood".into()), ..nothing() }));
        assert!(!agrees(Decision { material: Change::Clear, ..nothing() }));
        assert!(!agrees(with_shapes(vec![Shape::sphere([0; 3], 1)])));
        assert!(!agrees(with_shapes(Vec::new())));
        assert!(!agrees(Decision::default()));
        assert!(collider(None, &nothing(), None).is_err());
    }

    #[test]
    fn a_wrong_member_or_a_changed_meaning_does_not_read_back() {
        let [icy, bare] = [r#", "material": "ice""#, ""]
            .map(|rest| Document::parse(format!(r#"{{ "$type": "dh.collider"{rest} }}"#)).unwrap());
        let passes = |after: &Document, change, before: Option<&Document>| {
            let before = before.and_then(|old| meaning(old.root()));
            members(after.root(), &[(after.root().id(), "material")], change, before).is_ok()
        };
        assert!(passes(&icy, Change::Set("ice"), None));
        assert!(!passes(&icy, Change::Set("wood"), None));
        assert!(!passes(&bare, Change::Set("ice"), None));
        assert!(passes(&bare, Change::Clear, Some(&bare)));
        assert!(!passes(&icy, Change::Clear, None));
        assert!(!passes(&bare, Change::Clear, Some(&icy)));
    }
}
