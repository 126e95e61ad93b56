//! The habit of line breaks: where a list of some kind breaks, and the space inside its brackets.

use std::cell::LazyCell;

use super::precedents::{Precedent, Precedents, Profile, habit};
use super::spacing::{self, Spacing};
use super::{colons, separation};
use crate::value::Node;

/// How a list is laid out.
#[derive(Debug, Clone)]
pub(crate) struct Brackets {
    /// Before its first item.
    pub(crate) open: Spacing,
    /// After each comma.
    pub(super) between: Spacing,
    /// Before its closing bracket.
    pub(crate) close: Spacing,
    /// If `between` breaks the line only after so many items, what stands between the others.
    pub(super) row: Option<(usize, Spacing)>,
    pub(crate) has_trailing_comma: bool,
    /// What stands before and after its key's colon, if that is a habit of such lists.
    pub(super) colon: Option<(bool, Spacing)>,
}

/// What a list has to be, whatever the file's habits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum LineRule {
    Nothing,
    OneLine,
    OneItemALine,
}

impl Brackets {
    fn new(open: Spacing, between: Spacing, close: Spacing) -> Self {
        Self { open, between, close, row: None, has_trailing_comma: false, colon: None }
    }

    pub(super) fn expanded() -> Self {
        Self::new(Spacing::INDENTED, Spacing::INDENTED, Spacing::FLUSH)
    }

    /// An array of objects has one a line. Anything else is on one, and an object has padding.
    pub(super) fn plain(list: Node<'_>, line_rule: LineRule) -> Self {
        let is_expanded = match line_rule {
            LineRule::Nothing => list.elements().any(Node::is_object),
            line_rule => line_rule == LineRule::OneItemALine,
        };
        match list.item(0) {
            Some(_) if is_expanded => Self::expanded(),
            first => Self::on_one_line(list.is_object() && first.is_some()),
        }
    }

    fn on_one_line(is_padded: bool) -> Self {
        let padding = if is_padded { Spacing::Space } else { Spacing::Tight };
        Self::new(padding.clone(), Spacing::Space, padding)
    }

    /// What the precedents of a new list do, if they show a habit.
    pub(super) fn of_precedents(
        precedents: &Precedents<'_, '_>,
        like: &[Precedent<'_>],
        list: Profile,
        line_rule: LineRule,
    ) -> Option<Self> {
        let read_ends = |it: &Precedent<'_>| {
            let (open, close) =
                (spacing::before_item(it.value, 0)?, spacing::before_item(it.value, usize::MAX)?);
            let is_allowed = match line_rule {
                LineRule::Nothing => true,
                LineRule::OneLine => !open.breaks() && !close.breaks(),
                LineRule::OneItemALine => list.len > 0 && open.breaks() && close.breaks(),
            };
            // Space on one side alone pads a column, and is no habit of the brackets.
            let open = if open.breaks() || close.breaks() { open } else { close.clone() };
            is_allowed.then_some((open, close))
        };
        // Each is asked several times, and most not at all.
        let known = Vec::from_iter(like.iter().map(|it| {
            let nests_alike = LazyCell::new(|| list.nests_like(Profile::of(it.value)));
            (it, nests_alike, LazyCell::new(|| read_ends(it)))
        }));
        let form = |(open, close): &(Spacing, Spacing)| (open.breaks(), close.breaks());
        let forms = |closely: bool| {
            let asked = known.iter().filter(move |(_, nests_alike, _)| !closely || **nests_alike);
            asked.filter_map(|(_, _, ends)| ends.as_ref().map(form))
        };
        let usual = habit(forms(true)).or_else(|| match forms(true).take(2).count() {
            2 => None,
            _ if list.is_object => habit(forms(false)),
            // How an array is laid out depends on what it holds, unless all are laid out alike.
            1 => habit(forms(false)).filter(|usual| forms(false).all(|form| form == *usual)),
            _ => None,
        });
        let Some(usual) = usual else {
            // A file with no space at all stays so, also in a kind of list that it lacks.
            let is_tight = line_rule != LineRule::OneItemALine && colons::is_minified(precedents);
            return is_tight.then(|| Self::new(Spacing::Tight, Spacing::Tight, Spacing::Tight));
        };
        let alike = || {
            let all = known.iter().filter_map(|(it, _, ends)| Some((*it, ends.as_ref()?)));
            all.filter(|(_, ends)| form(ends) == usual)
        };
        let (open, close) = habit(alike().map(|(_, ends)| ends)).cloned().unwrap_or_else(|| {
            let Self { open, close, .. } = Self::on_one_line(list.is_object && list.len > 0);
            (
                if usual.0 { Spacing::INDENTED } else { open },
                if usual.1 { Spacing::FLUSH } else { close },
            )
        });
        let mut brackets = Self::new(open.clone(), open, close);
        let alike = || alike().map(|(it, _)| it);
        if list.len > 1 && line_rule != LineRule::OneItemALine {
            brackets.part_items(precedents, &alike, line_rule);
        }
        if usual.1 && list.len > 0 {
            let commas = alike().map(|it| spacing::has_trailing_comma(it.value));
            brackets.has_trailing_comma = habit(commas).unwrap_or(false);
        }
        if usual.0 {
            brackets.colon = colons::of_opener(alike());
        }
        Some(brackets)
    }

    fn part_items<'a, I: Iterator<Item = &'a Precedent<'a>>>(
        &mut self,
        precedents: &Precedents<'_, '_>,
        alike: &dyn Fn() -> I,
        line_rule: LineRule,
    ) {
        let second =
            |it: &Precedent<'_>| it.value.item(1).and_then(|_| spacing::before_item(it.value, 1));
        let allowed = |between: &Spacing| line_rule != LineRule::OneLine || !between.breaks();
        let between = habit(alike().filter_map(second).filter(allowed));
        let on_one_line = || colons::after_comma(precedents).unwrap_or(Spacing::Space);
        match between {
            Some(between) if between.breaks() || !self.open.breaks() => self.between = between,
            Some(between) => match habit(alike().filter_map(|it| separation::row_len(it.value, 0)))
            {
                Some(len) => self.row = Some((len, between)),
                None => self.between = between,
            },
            None if self.open.breaks() => {}
            None => self.between = on_one_line(),
        }
    }

    /// A plain list, with the file's space after its commas.
    pub(super) fn with_commas(self, precedents: &Precedents<'_, '_>) -> Self {
        let between = (!self.between.breaks()).then(|| colons::after_comma(precedents)).flatten();
        Self { between: between.unwrap_or(self.between), ..self }
    }
}
