//! Finds the values that a file already has of the kind that is about to be written.
//!
//! The search starts at the place and works outwards. It visits a bounded number of values, so an
//! edit costs the same in a file of any size, and it depends on nothing but the text.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::place::{Level, Place, Segment};
use crate::syntax::Kind;
use crate::value::{Member, Node};

/// So many values with the same key path make a wider search needless.
const ENOUGH_COUSINS: usize = 4;
/// How many items of each list around the place are looked at for those.
const MOST_NEIGHBOURS: usize = 24;
/// How many values the wider search visits, and how many of them in any one list.
const MOST_VISITED: usize = 400;
const MOST_VISITED_IN_A_LIST: usize = 40;
/// How many precedents are asked at most.
const MOST_VOTERS: usize = 9;

/// A value of the file.
#[derive(Clone, Copy)]
pub(super) struct Precedent<'a> {
    pub(super) value: Node<'a>,
    pub(super) member: Option<Member<'a>>,
    /// How well its place agrees with the new value's.
    kinship: u8,
}

impl Precedent<'_> {
    pub(super) fn has_same_path(&self) -> bool {
        self.kinship == Precedents::SAME_PATH
    }
}

/// What a list is like, as far as its layout may depend on that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Profile {
    pub(super) is_object: bool,
    /// Its length, up to where more makes no difference.
    pub(super) len: usize,
    /// A bit for each kind of item that it has.
    kinds: u8,
    /// A bit for each of its keys, by hash.
    keys: u64,
}

impl Profile {
    const MOST_ITEMS: usize = 12;

    pub(super) fn of(list: Node<'_>) -> Self {
        let mut profile = Self { is_object: list.is_object(), len: 0, kinds: 0, keys: 0 };
        let mut members = list.members();
        for item in list.items().take(Self::MOST_ITEMS) {
            profile = profile.with(members.next().map(Member::key).as_deref(), item.kind());
        }
        profile
    }

    pub(super) fn with(self, key: Option<&str>, kind: Kind) -> Self {
        let hash =
            |key: &str| key.bytes().fold(0_u32, |sum, byte| sum.wrapping_mul(31) ^ u32::from(byte));
        Self {
            len: self.len + 1,
            kinds: self.kinds | Self::bit(kind),
            keys: self.keys | key.map_or(0, |key| 1 << (hash(key) % 61)),
            ..self
        }
    }

    fn bit(kind: Kind) -> u8 {
        match kind {
            Kind::Object => 1,
            Kind::Array => 2,
            Kind::Number => 4,
            _ => 8,
        }
    }

    pub(super) fn holds_objects(self) -> bool {
        self.kinds & Self::bit(Kind::Object) != 0
    }

    /// Whether both hold objects or neither does, and the same for arrays.
    pub(super) fn nests_like(self, other: Self) -> bool {
        (self.kinds ^ other.kinds) & (Self::bit(Kind::Object) | Self::bit(Kind::Array)) == 0
    }

    /// `None` unless a list like `other` is a precedent for one like this at all.
    fn likeness(self, other: Self) -> Option<u8> {
        let keys =
            match ((self.keys & other.keys).count_ones(), (self.keys | other.keys).count_ones()) {
                (_, 0) => 0,
                (shared, all) => 8 * shared / all,
            };
        let kinds = 4 * u8::from(self.nests_like(other)) + 2 * u8::from(self.kinds == other.kinds);
        let len = 3_usize.saturating_sub(self.len.abs_diff(other.len).div_ceil(2));
        (self.is_object == other.is_object && (self.len == 0) == (other.len == 0))
            .then_some(keys as u8 + kinds + len as u8)
    }
}

/// The search around one place.
pub(super) struct Precedents<'p, 'a> {
    pub(super) place: &'p Place<'a>,
    /// Each value with its list.
    surroundings: OnceCell<Vec<(Precedent<'a>, Node<'a>)>>,
}

impl<'p, 'a> Precedents<'p, 'a> {
    const SAME_PATH: u8 = 13;
    const SAME_KEY: u8 = 8;
    const SAME_LIST: u8 = 3;

    pub(super) fn around(place: &'p Place<'a>) -> Self {
        Self { place, surroundings: OnceCell::new() }
    }

    /// The lists that are most like a new one at the end of `path`, the best first. The path
    /// starts at the root.
    pub(super) fn of_list(&self, path: &[Segment<'_>], wanted: Profile) -> Vec<Precedent<'a>> {
        let likeness =
            |list: Node<'_>| wanted.likeness(list.is_container().then(|| Profile::of(list))?);
        let mut found = self.cousins(path, &|value| likeness(value).is_some());
        if found.len() < ENOUGH_COUSINS {
            let (key, own) = (path.last().and_then(Segment::key), self.place.list().map(Node::id));
            let is_direct = path.len() == self.place.levels().len();
            let others = self.surroundings().iter().filter(|(it, _)| it.value.is_container());
            let others =
                others.filter(|(it, _)| found.iter().all(|known| known.value.id != it.value.id));
            let others = others.map(|(it, list)| {
                let has_key = key.zip(it.member).is_some_and(|(key, member)| member.is(key));
                let kinship = Self::SAME_KEY * u8::from(has_key)
                    + Self::SAME_LIST * u8::from(is_direct && Some(list.id) == own)
                    + u8::from(key.is_some() == it.member.is_some());
                Precedent { kinship, ..*it }
            });
            found.extend(others.collect::<Vec<_>>());
            // The root bears out another list that is like the new one, but is no precedent alone.
            let root = self.place.source.root();
            let is_borne_out = |it: &Precedent<'_>| {
                let other = Profile::of(it.value);
                let is_twin = wanted.is_object && wanted.len > 1 && wanted.keys == other.keys;
                let is_alike = wanted.nests_like(other) || (wanted.is_object && other.len > 1);
                wanted.likeness(other).is_some()
                    && (is_twin || (is_alike && root.item(1).is_some()))
            };
            if found.iter().any(is_borne_out) {
                found.push(Precedent { value: root, member: None, kinship: 0 });
            }
        }
        let scored =
            found.into_iter().filter_map(|it| Some((it.kinship + likeness(it.value)?, it)));
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by_key(|(score, _)| Reverse(*score));
        scored.into_iter().map(|(_, precedent)| precedent).collect()
    }

    /// The cousins of the value at `path`, and if they are few, other members with its key.
    pub(super) fn under_same_key(
        &self,
        path: &[Segment<'_>],
        is_wanted: &dyn Fn(Node<'_>) -> bool,
    ) -> Vec<Precedent<'a>> {
        let mut found = self.cousins(path, is_wanted);
        if let Some(key) = path.last().and_then(Segment::key).filter(|_| found.len() < 2) {
            let others = self.surroundings().iter().map(|(it, _)| *it);
            let is_new =
                |it: &Precedent<'_>| found.iter().all(|known| known.value.id != it.value.id);
            let has_key = |it: &Precedent<'_>| it.member.is_some_and(|member| member.is(key));
            found.extend(
                others
                    .filter(|it| has_key(it) && is_new(it) && is_wanted(it.value))
                    .collect::<Vec<_>>(),
            );
        }
        found
    }

    /// The nearest values that `path` leads to if one of its steps is changed: any index, or any
    /// key but the last, since objects are often keyed by the names of things.
    pub(super) fn cousins(
        &self,
        path: &[Segment<'_>],
        is_wanted: &dyn Fn(Node<'_>) -> bool,
    ) -> Vec<Precedent<'a>> {
        let mut found = Vec::new();
        for (depth, level) in self.place.levels().iter().enumerate().take(path.len()).rev() {
            let (rest, is_keyed) = (&path[depth + 1..], level.list.is_object());
            if is_keyed && rest.iter().all(|step| step.key().is_none()) {
                continue;
            }
            let kinship = if is_keyed { Self::SAME_KEY + 2 } else { Self::SAME_PATH };
            for index in self.nearest(depth, level).take(MOST_NEIGHBOURS) {
                let Some(value) = level.list.item(index) else { continue };
                let start = Precedent { value, member: None, kinship };
                follow(start, rest, &mut |it| found.extend(is_wanted(it.value).then_some(it)));
                if found.len() >= ENOUGH_COUSINS {
                    return found;
                }
            }
        }
        found
    }

    /// The indexes of a list around the place, the nearest first, less the one that leads there.
    fn nearest(&self, depth: usize, level: &Level<'_>) -> impl Iterator<Item = usize> + use<> {
        let is_new = depth + 1 == self.place.levels().len() && self.place.replaced.is_none();
        nearest(level.index, usize::from(!is_new), level.list.len())
    }

    /// The values around the place, the nearest first. The root is like nothing else, and is not
    /// among them.
    pub(super) fn surroundings(&self) -> &[(Precedent<'a>, Node<'a>)] {
        self.surroundings.get_or_init(|| {
            let (levels, mut found) = (self.place.levels(), Vec::new());
            for (depth, level) in levels.iter().enumerate().rev() {
                // Each level leaves room for those further out.
                let limit = found.len() + (MOST_VISITED - found.len()) / depth.clamp(1, 2);
                let own = (depth + 1 < levels.len()).then_some(level.index);
                let mut next = found.len() + usize::from(own.is_some());
                let indexes = own.into_iter().chain(self.nearest(depth, level));
                found.extend(items(level.list, indexes.take(MOST_VISITED_IN_A_LIST)));
                while let Some((Precedent { value, .. }, _)) =
                    found.get(next).filter(|_| found.len() < limit)
                {
                    let most = if value.is_object() { MOST_VISITED_IN_A_LIST } else { 3 };
                    let inside = items(*value, 0..most);
                    found.extend(inside);
                    next += 1;
                }
                if found.len() >= MOST_VISITED {
                    break;
                }
            }
            found
        })
    }
}

/// The indexes below `len`, by their distance from the `skipped` ones that start at `index`.
pub(super) fn nearest(index: usize, skipped: usize, len: usize) -> impl Iterator<Item = usize> {
    let steps = 0..index.max(len.saturating_sub(index));
    let both =
        steps.flat_map(move |step| [index.checked_sub(step + 1), Some(index + skipped + step)]);
    both.flatten().filter(move |index| *index < len)
}

fn items<'a>(
    list: Node<'a>,
    indexes: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (Precedent<'a>, Node<'a>)> {
    indexes.map_while(move |index| {
        let member = list.member_at(index);
        let value = member.map(|member| member.value).or_else(|| list.item(index))?;
        Some((Precedent { value, member, kinship: 0 }, list))
    })
}

/// An index leads to the element there or to the last, and for a list also to the one before.
fn follow<'a>(from: Precedent<'a>, path: &[Segment<'_>], visit: &mut dyn FnMut(Precedent<'a>)) {
    match path.split_first() {
        None => visit(from),
        Some((Segment::Key(key), rest)) => {
            if let Some(member) =
                from.value.members().take(MOST_VISITED_IN_A_LIST * 2).find(|it| it.is(key))
            {
                follow(
                    Precedent { value: member.value, member: Some(member), ..from },
                    rest,
                    visit,
                );
            }
        }
        Some((Segment::Index(index), rest)) if from.value.is_array() => {
            let index = (*index).min(from.value.len().saturating_sub(1));
            let Some(value) = from.value.item(index) else { return };
            follow(Precedent { value, member: None, ..from }, rest, visit);
            let other = from.value.item(index.checked_sub(1).unwrap_or(1));
            let is_last_index = rest.iter().all(|step| step.key().is_some());
            if let Some(value) = other.filter(|it| it.is_container() && is_last_index) {
                follow(Precedent { value, member: None, ..from }, rest, visit);
            }
        }
        Some(_) => {}
    }
}

/// What most of the first few `votes` are, and at least two: one odd line is no habit. The count
/// ends as soon as one is two ahead.
pub(super) fn habit<T: PartialEq>(votes: impl IntoIterator<Item = T>) -> Option<T> {
    let mut tally: Vec<(T, usize)> = Vec::new();
    for vote in votes.into_iter().take(MOST_VOTERS) {
        let at = tally.iter().position(|(known, _)| *known == vote).unwrap_or_else(|| {
            tally.push((vote, 0));
            tally.len() - 1
        });
        tally[at].1 += 1;
        let rival =
            tally.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, it)| it.1).max();
        if tally[at].1 >= rival.unwrap_or(0) + 2 {
            break;
        }
    }
    // Of two that are as common, the better precedents had the earlier.
    let winner = tally.into_iter().rev().max_by_key(|(_, count)| *count);
    winner.filter(|(_, count)| *count >= 2).map(|(vote, _)| vote)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_habit_is_what_most_do_and_at_least_two() {
        let votes = ["", "a", "ab", "aba", "abb", "aabbb", "abab", "abcbc"];
        let habits = votes.map(|votes| habit(votes.chars()).unwrap_or('-'));
        assert_eq!(String::from_iter(habits), "---abaab");
    }
}
