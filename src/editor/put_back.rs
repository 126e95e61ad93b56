//! Puts one item of the baseline back into a list of the shown map: its text, and where its old
//! neighbours still stand side by side, its place and the gaps around it too.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashSet;

use crate::diagnostic::Diagnostic;
use crate::map::Map;
use crate::syntax::comments_in;
use crate::text::{TextEdit, splice};
use crate::value::{Naming, Node, NodeId, Slot};

/// So many items on each side of one that comes back get their gaps back too.
const NEIGHBOURS: usize = 4;

/// An index in the baseline's list, and the one for the same item or gap in the shown list.
type Indexes = [usize; 2];

/// Gives the item `now` of `list`, or the lack of it, the text of the baseline's item `was`. Says
/// whether it could.
pub(super) fn item(
    map: &mut Map,
    was: Node<'_>,
    mut now: Option<NodeId>,
    list: NodeId,
) -> Result<bool, Diagnostic> {
    let Some(old) = was.slot_in_parent() else { return Ok(false) };
    let saved = was.source.node(old.list);
    let lists = Lists { map, saved, shown: map.document().node(list) };
    let own = now.map(|id| lists.shown.index_of(map.document().node(id)));
    let mut place = lists.old_place(old.index, own);
    if let Some((index, other)) = own.zip(place).filter(|(own, place)| own != place) {
        // One that stands elsewhere goes first, unless that would cost a comment.
        place = None;
        if !lists.shown.item(index).is_some_and(Node::has_comments) {
            remove(map, Slot { list, index })?;
            (now, place) = (None, Some(other - usize::from(index < other)));
        }
    }

    let lists = Lists { map, saved, shown: map.document().node(list) };
    let with_gaps = place.and_then(|place| lists.with_gaps([old.index, place], now.is_some()));
    let edit = with_gaps.or_else(|| value([was, map.document().node(now?)]));
    let Some(edit) = edit else { return Ok(false) };
    map.replay(&splice::shrink(vec![edit])).map(|()| true)
}

pub(super) fn remove(map: &mut Map, slot: Slot) -> Result<(), Diagnostic> {
    map.edit_item(slot, |text| text.remove_item(slot))
}

/// The splice that puts the text of a value of the baseline in the place of one of the map.
pub(super) fn value([was, now]: [Node<'_>; 2]) -> Option<TextEdit> {
    fitting([was, now], now.span(), was.text().into_owned())
}

/// The splice that puts text from the first value in a range of the second, unless that would lose a
/// comment or the two are indented differently.
fn fitting(values: [Node<'_>; 2], range: Range<usize>, new: String) -> Option<TextEdit> {
    let (start, old) = (range.start, values[1].source.buffer.slice(range));
    let comments = |text| HashSet::from_iter(comments_in(text).map(|range| &text[range]));
    let [was, now] = values.map(|it| move || it.source.indent_at(it.start()));
    let fits = comments(&old).is_subset(&comments(&new))
        && (!new.contains(['\n', '\r']) || was() == now());
    fits.then(|| TextEdit { start, old: old.into_owned(), new })
}

/// One list, in the baseline and in the shown `map`.
struct Lists<'a> {
    map: &'a Map,
    saved: Node<'a>,
    shown: Node<'a>,
}

impl<'a> Lists<'a> {
    /// What tells an item from its neighbours, if anything does. `None` past the list's ends.
    fn name(&self, list: Node<'a>, index: usize) -> Option<Option<Cow<'a, str>>> {
        let (item, keys) = (list.item(index)?, &self.map.document().identity_keys);
        let named = || Naming::ALL.into_iter().find_map(|it| item.get_str(keys.key(it)));
        let key = list.member_at(index).map(|member| member.key());
        Some(key.or_else(named).or_else(|| self.map.layout().path_of(item)))
    }

    fn are_alike(&self, [was, is]: Indexes) -> bool {
        self.name(self.saved, was) == self.name(self.shown, is)
    }

    /// The index between the neighbours that the item `old` had. `own` is where it stands now.
    fn old_place(&self, old: usize, own: Option<usize>) -> Option<usize> {
        let fits = |at: &usize| {
            own != Some(at.wrapping_sub(1))
                && self.are_alike([old.wrapping_sub(1), at.wrapping_sub(1)])
                && self.are_alike([old + 1, at + usize::from(own == Some(*at))])
        };
        own.into_iter().chain(0..=self.shown.len()).find(fits)
    }

    fn gaps(&self, [was, is]: Indexes) -> [Cow<'a, str>; 2] {
        [(self.saved, was), (self.shown, is)]
            .map(|(list, at)| list.source.buffer.slice(list.gap(at)))
    }

    /// The padding before an item's comment is that item's own, so spaces do not count.
    fn differ([was, is]: &[Cow<'a, str>; 2]) -> bool {
        was.replace(' ', "") != is.replace(' ', "")
    }

    /// The baseline's gap, unless the shown one differs only in padding.
    fn gap(&self, gap: Indexes) -> Cow<'a, str> {
        match self.gaps(gap) {
            gaps if Self::differ(&gaps) => gaps[0].clone(),
            [_, is] => is,
        }
    }

    /// How many gaps on one side hold comments that neighbours left there while they were gone too.
    /// Each function gives what lies so many steps from the item.
    fn strays(&self, item: impl Fn(usize) -> Indexes, gap: impl Fn(usize) -> Indexes) -> usize {
        let is_as_saved =
            |steps: &usize| item(steps - 1)[0] < self.saved.len() && self.are_alike(item(*steps));
        let has_strays = |steps: &usize| {
            let gaps = self.gaps(gap(*steps));
            Self::differ(&gaps) && gaps.iter().any(|it| it.contains('/'))
        };
        (1..=NEIGHBOURS).take_while(is_as_saved).filter(has_strays).last().unwrap_or(0)
    }

    /// The splice that puts the baseline's item `old` at `place`, with the gaps around it. If the item
    /// `is_there`, that replaces it.
    fn with_gaps(&self, [old, place]: Indexes, is_there: bool) -> Option<TextEdit> {
        let next = place + usize::from(is_there);
        let back = |steps: usize| [old, place].map(|index| index.wrapping_sub(steps));
        let on = |steps: usize| [old + 1 + steps, next + steps];
        let text = |list: Node<'a>, at| Some(list.source.buffer.slice(list.item_span(at)?));
        let stretch = |backs: usize, ons: usize| {
            let mut new = String::new();
            for step in (1..=backs).rev() {
                new.extend([self.gap(back(step)), text(self.shown, place - step)?]);
            }
            let [[before, _], [after, _]] = [back(0), on(0)].map(|gap| self.gaps(gap));
            let before = if is_there { self.gap(back(0)) } else { before };
            new.extend([before, text(self.saved, old)?, after]);
            for step in 0..ons {
                new.extend([text(self.shown, next + step)?, self.gap(on(step + 1))]);
            }
            let range = self.shown.gap(place - backs).start..self.shown.gap(next + ons).end;
            fitting([self.saved, self.shown], range, new)
        };
        stretch(self.strays(|steps| back(steps + 1), back), self.strays(on, on))
            .or_else(|| stretch(0, 0))
    }
}
