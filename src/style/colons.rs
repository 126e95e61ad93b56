//! The habits of colons and commas: `"a": 1`, `"a" : 1` or `"a":1`, and an opener below its key.

use super::place::Segment;
use super::precedents::{Precedent, Precedents, habit, nearest};
use super::spacing::{self, Spacing};
use crate::value::{Member, Node};

/// Whether space stands before a colon, and what stands after it.
pub(super) type Colon = (bool, Spacing);

pub(super) const PLAIN: Colon = (false, Spacing::Space);

/// So many members of one object are asked.
const MOST_ASKED: usize = 16;
/// So many colons that agree settle it.
const ENOUGH: usize = 3;

fn on_one_line(member: Member<'_>) -> Option<Colon> {
    spacing::around_colon(member).filter(|(_, after)| !after.breaks())
}

/// For a new member of an object that is there: that of its neighbours if they all agree, or else
/// that of its key elsewhere, or else that of the nearest neighbour who is not alone with it.
pub(super) fn among(
    object: Node<'_>,
    index: usize,
    precedents: &Precedents<'_, '_>,
) -> Option<Colon> {
    let neighbours = nearest(index, 0, object.len()).take(MOST_ASKED);
    let own: Vec<Colon> =
        neighbours.filter_map(|at| on_one_line(object.member_at(at)?)).take(ENOUGH).collect();
    if own.len() > 1 && own.iter().all(|colon| *colon == own[0]) {
        return own.into_iter().next();
    }
    let is_habit =
        |colon: &Colon| in_surroundings(precedents).filter(|it| it == colon).nth(1).is_some();
    of_key(precedents, &precedents.place.path()).or_else(|| match own.is_empty() {
        true => nearby(precedents),
        false => own.into_iter().find(is_habit),
    })
}

/// That of the members with the key that `path` ends in.
pub(super) fn of_key(precedents: &Precedents<'_, '_>, path: &[Segment<'_>]) -> Option<Colon> {
    let same_key = precedents.under_same_key(path, &|_| true);
    habit(same_key.iter().filter_map(|it| on_one_line(it.member?)))
}

/// For the members of a new object: that of the objects that are like it, if they all agree.
pub(super) fn inside(like: &[Precedent<'_>]) -> Option<Colon> {
    let colons: Vec<Colon> = like
        .iter()
        .flat_map(|it| it.value.members().take(MOST_ASKED).filter_map(on_one_line).take(2))
        .take(ENOUGH)
        .collect();
    (colons.len() > 1 && colons.iter().all(|colon| *colon == colons[0])).then(|| colons[0].clone())
}

/// The commonest near the place.
pub(super) fn nearby(precedents: &Precedents<'_, '_>) -> Option<Colon> {
    habit(in_surroundings(precedents))
}

/// For a list that breaks its lines: the colon of those like it, if their opener is below it.
pub(super) fn of_opener<'a>(alike: impl Iterator<Item = &'a Precedent<'a>>) -> Option<Colon> {
    let colons: Vec<Colon> =
        alike.filter_map(|it| spacing::around_colon(it.member?)).take(5).collect();
    habit(colons.iter().map(|(_, after)| after.breaks())).filter(|breaks| *breaks)?;
    let below = || colons.iter().filter(|(_, after)| after.breaks());
    habit(below()).or_else(|| below().next()).cloned()
}

fn in_surroundings(precedents: &Precedents<'_, '_>) -> impl Iterator<Item = Colon> {
    precedents.surroundings().iter().filter_map(|(it, _)| on_one_line(it.member?))
}

/// The lists around the place, and those near it.
fn lists<'a>(precedents: &Precedents<'_, 'a>) -> impl Iterator<Item = Node<'a>> {
    let near = precedents.surroundings().iter().map(|(it, _)| it.value);
    near.chain([precedents.place.source.root()]).filter(|list| list.item(0).is_some())
}

/// What follows a comma in the middle of a line.
pub(super) fn after_comma(precedents: &Precedents<'_, '_>) -> Option<Spacing> {
    let second = |list: Node<'_>| list.item(1).and_then(|_| spacing::before_item(list, 1));
    habit(lists(precedents).filter_map(second).filter(|after| !after.breaks()))
}

/// Whether no list near the place has any space in it.
pub(super) fn is_minified(precedents: &Precedents<'_, '_>) -> bool {
    let is_tight = |list: Node<'_>| {
        (0..2).all(|index| spacing::before_item(list, index) == Some(Spacing::Tight))
    };
    after_comma(precedents) == Some(Spacing::Tight)
        && lists(precedents).all(is_tight)
        && in_surroundings(precedents).all(|it| it == (false, Spacing::Tight))
}
