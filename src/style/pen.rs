//! Spells new values. It asks the habits, and is plain where they have no answer.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};

use foldhash::HashMap;

use super::brackets::{Brackets, LineRule};
use super::colons::{self, Colon};
use super::escapes::{self, Escapes, quote, respell};
use super::place::{Place, Segment};
use super::precedents::{Precedent, Precedents, Profile};
use super::width::{self, WIDEST};
use super::{Line, Separation, Spacing, Style, decimals, separation, spacing};
use crate::diagnostic::Diagnostic;
use crate::syntax::Kind;
use crate::value::{Node, shortest};

/// A value that follows no file's habits, starting on `line`.
#[cfg(feature = "cli")]
pub(crate) fn render(node: Node<'_>, line: &Line) -> Result<String, Diagnostic> {
    let place = Place::instead_of(node, None);
    Pen { has_habits: false, ..Pen::new(Style::Native, &place, None) }.value(node, &|| line.clone())
}

/// Writes for one place.
pub(crate) struct Pen<'p, 'a> {
    style: Style,
    /// False for text that goes into no file.
    has_habits: bool,
    precedents: Precedents<'p, 'a>,
    /// The key of an array that has one element a line, and each element on one line.
    table: Option<&'p str>,
    escapes: OnceCell<Escapes>,
}

/// The state of one value's writing.
struct Draft<'v> {
    out: String,
    /// From the root of the file to what is being written.
    path: Vec<Segment<'v>>,
    /// A long list asks the same for each of its items.
    known: HashMap<LayoutKey, (Brackets, Option<Colon>)>,
}

/// All that a list's layout depends on. Its key path has `None` for each index.
type LayoutKey = (Vec<Option<String>>, Profile, LineRule);

impl<'p, 'a> Pen<'p, 'a> {
    pub(crate) fn new(style: Style, place: &'p Place<'a>, table: Option<&'p str>) -> Self {
        Self {
            style,
            has_habits: true,
            precedents: Precedents::around(place),
            table,
            escapes: OnceCell::new(),
        }
    }

    fn habits(&self) -> Option<&Precedents<'p, 'a>> {
        self.has_habits.then_some(&self.precedents)
    }

    fn path(&self) -> Vec<Segment<'a>> {
        self.habits().map(|habits| habits.place.path()).unwrap_or_default()
    }

    /// A key with its quotes.
    pub(crate) fn key(&self, key: &str) -> String {
        self.string(quote(key).into()).into_owned()
    }

    fn string<'s>(&self, spelling: Cow<'s, str>) -> Cow<'s, str> {
        match self.habits().filter(|_| escapes::may_apply(&spelling)) {
            Some(habits) => self.escapes.get_or_init(|| Escapes::of(habits.place)).apply(spelling),
            None => spelling,
        }
    }

    /// How the place's list sets a new item off from the one before.
    pub(crate) fn separation(&self, item: Kind) -> Option<Separation> {
        let (habits, list) = self.habits().zip(self.precedents.place.list())?;
        let separation =
            separation::separation(list, habits.place.slot?.index, !item.is_scalar(), habits)?;
        (separation != Separation::SameLine || self.table.is_none()).then_some(separation)
    }

    /// What would stand before the second item of the place's list, which has only one.
    pub(crate) fn second_line(&self) -> Option<Spacing> {
        separation::second_item(self.precedents.place.list()?, self.habits()?)
    }

    /// What follows a comma in the middle of a line near the place.
    pub(crate) fn after_comma(&self) -> Option<Spacing> {
        colons::after_comma(self.habits()?)
    }

    /// How the place's list, which is empty, is laid out once it has an item.
    pub(crate) fn opened_list(&self, key: Option<&str>, item: Kind) -> Option<Brackets> {
        let (habits, list) = self.habits().zip(self.precedents.place.list())?;
        let (mut path, profile) = (self.path(), Profile::of(list).with(key, item));
        path.pop();
        let line_rule =
            if self.is_table(&path) { LineRule::OneItemALine } else { LineRule::Nothing };
        self.of_precedents(habits, &habits.of_list(&path, profile), profile, line_rule)
    }

    /// The value at the place. `line` is the one on which it starts.
    pub(crate) fn value(
        &self,
        node: Node<'_>,
        line: &dyn Fn() -> Line,
    ) -> Result<String, Diagnostic> {
        self.item(None, node, line).map(|(text, _)| text)
    }

    /// The same after a new key, and where in the text the value starts. `plain_colon` is for a
    /// file that shows no habit.
    pub(crate) fn member(
        &self,
        key: &str,
        plain_colon: Spacing,
        node: Option<Node<'_>>,
        line: &dyn Fn() -> Line,
    ) -> Result<(String, usize), Diagnostic> {
        let own = self.habits().zip(self.precedents.place.list()).zip(self.precedents.place.slot);
        let colon = own.and_then(|((habits, list), slot)| colons::among(list, slot.index, habits));
        let key = (self.key(key), colon.unwrap_or((false, plain_colon)));
        match node {
            Some(node) => self.item(Some((&key.0, &key.1)), node, line),
            None => {
                let mut text = key.0;
                write_colon(&mut text, &key.1, line);
                let len = text.len();
                Ok((text, len))
            }
        }
    }

    fn item(
        &self,
        key: Option<(&str, &Colon)>,
        node: Node<'_>,
        line: &dyn Fn() -> Line,
    ) -> Result<(String, usize), Diagnostic> {
        let needs_path = node.is_container() || self.style == Style::Aligned;
        let path = if needs_path { self.path() } else { Vec::new() };
        let mut draft = Draft { out: String::new(), path, known: HashMap::default() };
        let line = LazyCell::new(line);
        let start =
            self.write(&mut draft, key, node, self.first_line_rule(node), &|| (*line).clone())?;
        Ok((draft.out, start))
    }

    fn is_table(&self, path: &[Segment<'_>]) -> bool {
        self.table.is_some() && path.last().and_then(Segment::key) == self.table
    }

    /// What the text around the place asks of a new list.
    fn first_line_rule(&self, node: Node<'_>) -> LineRule {
        let Some(list) = self.precedents.place.list().filter(|_| node.is_container()) else {
            return LineRule::Nothing;
        };
        let in_table = || {
            let levels = self.precedents.place.levels();
            list.is_array() && levels.len() > 1 && levels[levels.len() - 2].step.key() == self.table
        };
        let is_flat = || self.habits().is_some() && node.is_array() && !has_objects(node);
        let is_short = || list.span().len() < 4096;
        if (self.table.is_some() && in_table())
            || (is_flat() && list.len() > 0 && is_short() && width::is_on_one_line(list))
            || self.follows_one_line_holder(node)
        {
            LineRule::OneLine
        } else {
            LineRule::Nothing
        }
    }

    /// Whether a new record or override with no table in it follows one that has its components on its
    /// own single line.
    fn follows_one_line_holder(&self, new: Node<'_>) -> bool {
        fn has_key(value: Node<'_>, key: &str) -> bool {
            value.get(key).is_some() || value.items().any(|item| has_key(item, key))
        }
        let previous = self.table.zip(self.previous_element(new));
        previous.is_some_and(|(table, it)| {
            has_objects(it)
                && !has_key(new, table)
                && new.span().len() <= WIDEST
                && width::is_on_one_line(it)
        })
    }

    /// For a new object in an array.
    fn previous_element(&self, new: Node<'_>) -> Option<Node<'a>> {
        let place = self.precedents.place;
        let is_element = new.is_object() && new.len() > 0 && place.replaced.is_none();
        let list = place.list().filter(|list| is_element && list.is_array())?;
        list.item(place.slot?.index.checked_sub(1)?).filter(|it| it.is_object())
    }

    /// Whether a list would make a line much longer than those of its kind. Shapes keep their one line,
    /// and so do the numbers of a record that has only one, and a file that has only one.
    fn is_too_long(&self, path: &[Segment<'_>], list: Node<'_>, line_rule: LineRule) -> bool {
        let Some(habits) = self.habits() else { return false };
        if (self.table.is_some() && line_rule == LineRule::OneLine)
            || width::of(list, WIDEST) <= WIDEST
        {
            return false;
        }
        let (place, root) = (self.precedents.place, self.precedents.place.source.root());
        let in_row = place.list().is_some_and(|it| {
            it.id != root.id && list.is_array() && !has_objects(list) && width::is_on_one_line(it)
        });
        let like = habits.of_list(path, Profile::of(list));
        let lines =
            like.iter().map(|it| it.value).chain([root]).filter(|it| width::is_on_one_line(*it));
        let limit =
            2 * lines.map(|it| width::in_text(&place.source.buffer, it.span())).max().unwrap_or(0);
        !in_row && width::of(list, limit) > limit && !colons::is_minified(habits)
    }

    fn layout(
        &self,
        draft: &mut Draft<'_>,
        list: Node<'_>,
        line_rule: LineRule,
    ) -> (Brackets, Option<Colon>) {
        let profile = Profile::of(list);
        let line_rule = if self.is_table(&draft.path) && list.is_array() {
            LineRule::OneItemALine
        } else {
            line_rule
        };
        let is_first = draft.out.is_empty() && line_rule == LineRule::Nothing;
        let follows_expanded = is_first && self.follows_expanded_object(list);
        let plain = || {
            if follows_expanded { Brackets::expanded() } else { Brackets::plain(list, line_rule) }
        };
        let Some(habits) = self.habits() else { return (plain(), Some(colons::PLAIN)) };
        let find = |path: &[Segment<'_>]| {
            let mut like = habits.of_list(path, profile);
            let colon = list.is_object().then(|| colons::inside(&like)).flatten();
            // Only objects from the same place can speak against the one directly before it.
            like.retain(|it| !follows_expanded || it.has_same_path());
            let brackets = self.of_precedents(habits, &like, profile, line_rule);
            (brackets.unwrap_or_else(|| plain().with_commas(habits)), colon)
        };
        if draft.out.len() < 256 {
            return find(&draft.path);
        }
        let keys = draft.path.iter().map(|step| step.key().map(str::to_owned)).collect();
        draft.known.entry((keys, profile, line_rule)).or_insert_with(|| find(&draft.path)).clone()
    }

    /// The writer gives a component a line of its own, and it takes three lists to say otherwise.
    fn of_precedents(
        &self,
        habits: &Precedents<'_, '_>,
        like: &[Precedent<'_>],
        list: Profile,
        line_rule: LineRule,
    ) -> Option<Brackets> {
        let is_of_components = self.table.is_some() && !list.is_object && list.holds_objects();
        let agreeing = || {
            like.iter().filter(|it| {
                list.nests_like(Profile::of(it.value)) && !spacing::starts_line(it.value, 0)
            })
        };
        let stands = |it: &Brackets| {
            !is_of_components
                || it.open.breaks()
                || agreeing().nth(2).is_some()
                || colons::is_minified(habits)
        };
        Brackets::of_precedents(habits, like, list, line_rule).filter(stands)
    }

    /// Whether a new object follows an element that has each member on a line of its own.
    fn follows_expanded_object(&self, new: Node<'_>) -> bool {
        self.previous_element(new).is_some_and(|it| {
            it.len() > 0 && (0..=it.len()).all(|gap| it.read_gap(gap).has(Kind::Newline))
        })
    }

    /// Returns where the value starts.
    fn write<'v>(
        &self,
        draft: &mut Draft<'v>,
        key: Option<(&str, &Colon)>,
        node: Node<'v>,
        mut line_rule: LineRule,
        line: &dyn Fn() -> Line,
    ) -> Result<usize, Diagnostic> {
        let mut layout = node.is_container().then(|| self.layout(draft, node, line_rule));
        if let Some((brackets, _)) = &mut layout
            && !brackets.between.breaks()
            && brackets.row.is_none()
            && self.is_too_long(&draft.path, node, line_rule)
        {
            let row = width::row_len(node).map(|len| (len, Spacing::Space));
            (*brackets, line_rule) = (Brackets { row, ..Brackets::expanded() }, LineRule::Nothing);
        }
        let mut below_key = None;
        if let Some((key, colon)) = key {
            let colon = layout.as_ref().and_then(|(it, _)| it.colon.as_ref()).unwrap_or(colon);
            draft.out.push_str(key);
            write_colon(&mut draft.out, colon, line);
            below_key = colon.1.breaks().then(|| colon.1.line(&line())).flatten();
        }
        let start = draft.out.len();
        match (layout, node.kind()) {
            (Some(layout), _) => {
                self.write_list(draft, node, layout, line_rule, &|| {
                    below_key.clone().unwrap_or_else(line)
                })?;
            }
            (None, Kind::Number) => {
                let aligned = self.habits().filter(|_| self.style == Style::Aligned);
                let wanted =
                    aligned.map_or(0, |habits| decimals::wanted(habits, &draft.path, node));
                draft.out.push_str(&decimals::padded(shortest(node)?, wanted));
            }
            (None, Kind::String) => draft.out.push_str(&self.string(respell(node.spelling()))),
            (None, _) => draft.out.push_str(node.spelling()),
        }
        Ok(start)
    }

    fn write_list<'v>(
        &self,
        draft: &mut Draft<'v>,
        list: Node<'v>,
        (brackets, colon): (Brackets, Option<Colon>),
        line_rule: LineRule,
        line: &dyn Fn() -> Line,
    ) -> Result<(), Diagnostic> {
        let is_one_line =
            line_rule == LineRule::OneLine || (list.is_array() && self.is_table(&draft.path));
        let (mut members, mut own_line) = (list.members(), None);
        draft.out.push(if list.is_object() { '{' } else { '[' });
        for (index, item) in list.items().enumerate() {
            let spacing = match &brackets.row {
                _ if index == 0 => &brackets.open,
                Some((len, within)) if index % len > 0 => within,
                _ => &brackets.between,
            };
            draft.out.push_str(if index > 0 { "," } else { "" });
            spacing.write(&mut draft.out, line);
            if spacing.breaks() {
                own_line = spacing.line(&line());
            }
            let is_flat =
                || own_line.is_none() && list.is_object() && item.is_array() && !has_objects(item);
            let line_rule =
                if is_one_line || is_flat() { LineRule::OneLine } else { LineRule::Nothing };
            let member = members.next();
            let key = member.map(|member| self.string(respell(member.key_spelling())));
            draft
                .path
                .push(member.map_or(Segment::Index(index), |member| Segment::Key(member.key())));
            let own =
                |habits| colons::of_key(habits, &draft.path).or_else(|| colons::nearby(habits));
            let colon = key
                .as_ref()
                .map(|_| colon.clone().or_else(|| own(self.habits()?)).unwrap_or(colons::PLAIN));
            let key = key.as_deref().zip(colon.as_ref());
            self.write(draft, key, item, line_rule, &|| own_line.clone().unwrap_or_else(line))?;
            draft.path.pop();
        }
        draft.out.push_str(if brackets.has_trailing_comma { "," } else { "" });
        brackets.close.write(&mut draft.out, line);
        draft.out.push(if list.is_object() { '}' } else { ']' });
        Ok(())
    }
}

fn write_colon(out: &mut String, (has_space, after): &Colon, line: &dyn Fn() -> Line) {
    out.push_str(if *has_space { " :" } else { ":" });
    after.write(out, line);
}

fn has_objects(list: Node<'_>) -> bool {
    list.items().any(|item| item.is_object() || has_objects(item))
}
