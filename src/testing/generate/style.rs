//! Spells a value as people do.

use serde_json::Value;

use super::Dice;
use crate::testing::printer::Printer;

const LINE_ENDS: [&str; 3] = ["\n", "\r\n", "\r"];

/// Where a list breaks its lines.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// `[1, 2]`
    Inline,
    /// `{ "a": 1, "b": 2 }`
    Padded,
    /// `[1,2]`
    Tight,
    /// An item a line, and the brackets on lines apart.
    Expanded,
    /// An item a line, and the brackets beside the first and the last.
    Hanging,
    /// Each comma starts a line.
    CommaFirst,
    /// Each gap does as it likes.
    Ragged,
    /// As `Expanded`, with a blank line between items.
    Spaced,
    /// As `Expanded`, with so many items a line.
    Grid(usize),
    /// As `Expanded`, with each item on one line, in padded columns.
    Table,
}

/// How a list with lists inside may be laid out. `Inline` makes `}, {` of expanded objects.
const LARGE: [Layout; 12] = {
    use Layout::*;
    let grid = Grid(3);
    [
        Expanded, Padded, Expanded, Hanging, CommaFirst, Ragged, Tight, Table, Spaced, Inline,
        grid, Table,
    ]
};
const SMALL: [Layout; 4] = [Layout::Inline, Layout::Padded, Layout::Padded, Layout::Tight];
/// A table's cells start at multiples of this.
const CELL_WIDTH: usize = 8;

/// The layouts of an author who keeps to some: for arrays and objects, small and large.
type Habits = [[Layout; 2]; 2];

/// Spells a value as a program does.
pub(super) fn print(root: &Value, dice: &mut Dice<'_, '_>) -> String {
    let text = dice.pick(&Printer::ALL).print(root) + dice.pick(&["\n", ""]);
    text.replace('\n', dice.pick(&["\n", "\n", "\r\n"]))
}

pub(super) fn spell(root: &Value, annotates_rows: bool, dice: &mut Dice<'_, '_>) -> String {
    if dice.one_in(12) {
        return print(root, dice);
    }
    let habits = |dice: &mut Dice<'_, '_>| {
        let small = if dice.one_in(3) { dice.pick(&LARGE) } else { dice.pick(&SMALL) };
        [small, dice.pick(&LARGE)]
    };
    let mut pen = Pen {
        habits: dice.one_in(2).then(|| [habits(dice), habits(dice)]),
        before_colon: dice.pick(&["", "", "", "", "", " "]),
        opens_below_key: dice.one_in(8),
        escapes_all: dice.one_in(6),
        pads_with_tabs: dice.one_in(4),
        is_in_table: false,
        unit: dice.pick(&["  ", "\t", "    ", " ", "  ", ""]),
        line_end: dice
            .pick(&[Some(0), Some(0), Some(0), Some(1), Some(2), None])
            .map(|it| LINE_ENDS[it]),
        comment_rarity: dice.pick(&[0, 40, 16, 16, 8, 3]),
        annotates_rows,
        oddity_rarity: dice.pick(&[0, 0, 30, 6]),
        repeats_keys: dice.one_in(30),
        text: dice.pick(&["", "", "", "\u{feff}"]).to_owned(),
        comments: 0,
        dice,
    };
    pen.space("", 0, pen.comment_rarity);
    pen.value(root, 0);
    let end = pen.dice.pick(&["\n", "", "\n", "\n\n"]);
    pen.space(end, 0, pen.comment_rarity);
    pen.text
}

struct Pen<'a, 'b, 'data> {
    dice: &'a mut Dice<'b, 'data>,
    text: String,
    unit: &'static str,
    habits: Option<Habits>,
    before_colon: &'static str,
    opens_below_key: bool,
    /// Whether every character outside ASCII is an escape.
    escapes_all: bool,
    pads_with_tabs: bool,
    is_in_table: bool,
    /// `None` where they are mixed.
    line_end: Option<&'static str>,
    /// One gap in so many has comments, or none if it is 0.
    comment_rarity: usize,
    /// Likewise for odd spellings and stray space.
    oddity_rarity: usize,
    /// Whether the objects of an array mostly have comments, however rare they are elsewhere.
    annotates_rows: bool,
    repeats_keys: bool,
    /// Comments are numbered, so that each can be followed through an edit.
    comments: usize,
}

impl Pen<'_, '_, '_> {
    fn is_odd(&mut self) -> bool {
        self.dice.one_in(self.oddity_rarity)
    }

    fn value(&mut self, value: &Value, depth: usize) {
        match value {
            Value::Array(elements) => {
                self.list(['[', ']'], elements.iter().map(|it| (None, it)).collect(), depth);
            }
            Value::Object(members) => {
                let mut items: Vec<_> =
                    members.iter().map(|(key, it)| (Some(&**key), it)).collect();
                if self.repeats_keys && self.dice.one_in(4) {
                    items.extend(self.dice.among(&items).copied());
                }
                self.list(['{', '}'], items, depth);
            }
            Value::String(text) => self.string(text),
            _ => self.word(&value.to_string()),
        }
    }

    fn word(&mut self, word: &str) {
        let word = word.strip_suffix(".0").unwrap_or(word);
        if self.is_in_table && !self.pads_with_tabs {
            self.text.push_str(&" ".repeat(5_usize.saturating_sub(word.len())));
        }
        self.text.push_str(word);
        if word.len() < 8 && !word.contains(char::is_alphabetic) && self.is_odd() {
            let zeros = if word.contains('.') { "0" } else { ".00" };
            self.text.push_str(self.dice.pick(&[zeros, "e0", "E+0"]));
        }
    }

    fn string(&mut self, text: &str) {
        let is_odd = text.starts_with(char::is_alphanumeric) && self.is_odd();
        for (at, c) in Value::from(text).to_string().char_indices() {
            if (is_odd && at == 1) || (self.escapes_all && !c.is_ascii()) {
                let mut units = [0; 2];
                self.text
                    .extend(c.encode_utf16(&mut units).iter().map(|it| format!("\\u{it:04x}")));
            } else {
                self.text.push(c);
            }
        }
    }

    fn layout(&mut self, is_object: bool, items: &[(Option<&str>, &Value)]) -> Layout {
        let is_flat =
            |value: &Value| value.as_array().is_none_or(|it| !it.iter().any(Value::is_object));
        let is_small = items.iter().all(|(_, value)| !value.is_object() && is_flat(value));
        match self.habits {
            _ if self.is_in_table && is_small => Layout::Padded,
            Some(habits) => habits[usize::from(is_object)][usize::from(!is_small)],
            None if is_small && self.dice.below(4) < 3 => self.dice.pick(&SMALL),
            None => self.dice.pick(&LARGE),
        }
    }

    fn list(&mut self, [open, close]: [char; 2], items: Vec<(Option<&str>, &Value)>, depth: usize) {
        use Layout::*;
        let is_annotated =
            self.annotates_rows && items.iter().any(|(key, it)| key.is_none() && it.is_object());
        let layout = match self.layout(open == '{', &items) {
            Inline | Padded | Tight | Grid(_) if is_annotated => Expanded,
            layout => layout,
        };
        let is_on_one_line = matches!(layout, Inline | Padded | Tight);
        let inner = depth + usize::from(!is_on_one_line);
        let (first, around_comma, last) = match layout {
            Inline => ("", ["", " "], ""),
            Padded => (" ", ["", " "], " "),
            Tight => ("", ["", ""], ""),
            Expanded | Ragged | Table | Grid(_) => ("\n", ["", "\n"], "\n"),
            Spaced => ("\n", ["", "\n\n"], "\n"),
            Hanging => (" ", ["", "\n"], " "),
            CommaFirst => (self.dice.pick(&[" ", "\n"]), ["\n", " "], "\n"),
        };
        let gap = |pen: &mut Self, usual: &'static str, depth: usize| {
            let any = ["", " ", "\n", "", " ", "\n", "\n\n", "  \t"];
            let space = if layout == Ragged { pen.dice.pick(&any) } else { usual };
            let rarity = if is_annotated && space.contains('\n') { 1 } else { pen.comment_rarity };
            pen.space(space, depth, rarity);
        };
        let is_padded = layout == Table || (matches!(layout, Grid(_)) && self.dice.one_in(2));
        let was_in_table = self.is_in_table;
        self.is_in_table = is_padded || (was_in_table && is_on_one_line);

        if self.opens_below_key && first == "\n" && self.text.ends_with(": ") {
            self.text.pop();
            self.blank("\n", depth);
        }
        self.text.push(open);
        for (index, (key, value)) in items.iter().enumerate() {
            let before = match layout {
                _ if index == 0 => first,
                Grid(len) if index % len > 0 => " ",
                _ => around_comma[1],
            };
            gap(self, before, inner);
            if index > 0 && before == " " && key.is_some() {
                self.pad();
            }
            if let Some(key) = key {
                self.string(key);
                self.seldom_commented(self.before_colon, inner);
                self.text.push(':');
                self.seldom_commented(if layout == Tight { "" } else { " " }, inner);
                if layout == Table {
                    self.pad();
                }
            }
            self.value(value, inner);
            if index + 1 < items.len() || self.dice.one_in(5) {
                gap(self, around_comma[0], inner);
                self.text.push(',');
            }
        }
        gap(self, last, depth);
        self.text.push(close);
        self.is_in_table = was_in_table;
    }

    /// In a table, moves on to the next cell.
    fn pad(&mut self) {
        let line = self.text.rsplit(['\n', '\r']).next().unwrap_or_default();
        let missing = CELL_WIDTH - 1 - (line.chars().count() + CELL_WIDTH - 1) % CELL_WIDTH;
        if self.is_in_table {
            self.text += &if self.pads_with_tabs { "\t".to_owned() } else { " ".repeat(missing) };
        }
    }

    fn seldom_commented(&mut self, space: &str, depth: usize) {
        self.space(space, depth, self.comment_rarity * 4);
    }

    /// Writes `space`, in which LF stands for a line break, with comments before and after it.
    fn space(&mut self, space: &str, depth: usize, rarity: usize) {
        // People comment at line ends and between lines far more than within a line.
        let breaks = space.contains('\n');
        let rarity = if breaks { rarity.div_ceil(4) * 2 } else { rarity * 2 };
        let mut is_line_comment = false;
        if self.dice.one_in(rarity) {
            self.text.push_str(self.dice.pick(&[" ", " ", "", "   "]));
            self.pad();
            is_line_comment = self.comment(breaks, depth);
        }
        self.blank(if is_line_comment && !breaks { "\n" } else { space }, depth);
        for _ in 0..3 {
            if !self.dice.one_in(rarity) {
                break;
            }
            let after = match self.comment(breaks, depth) {
                true => self.dice.pick(&["\n", "\n", "\n\n"]),
                false => self.dice.pick(&[" ", "\n", ""]),
            };
            self.blank(after, depth);
        }
    }

    /// Returns whether the line has to end.
    fn comment(&mut self, likes_line: bool, depth: usize) -> bool {
        self.comments += 1;
        let is_line = likes_line != self.dice.one_in(4);
        let words = self.dice.pick(&["", "", "", " \"a\": [1,", " é }", " /* // ", " ----", ""]);
        self.text += &format!("{} c{}{words}", if is_line { "//" } else { "/*" }, self.comments);
        if !is_line {
            let end = self.dice.pick(&[" ", " ", " ", " ", " ", " ", "\n"]);
            self.blank(end, depth);
            self.text.push_str("*/");
        }
        is_line
    }

    fn blank(&mut self, space: &str, depth: usize) {
        if !self.text.ends_with(char::is_alphanumeric) && self.is_odd() {
            self.text.push_str(self.dice.pick(&[" ", "\t", "   "]));
        }
        for c in space.chars() {
            match c {
                '\n' => {
                    self.text.push_str(self.line_end.unwrap_or_else(|| self.dice.pick(&LINE_ENDS)))
                }
                _ => self.text.push(c),
            }
        }
        if space.ends_with('\n') {
            self.text.push_str(&self.unit.repeat(depth));
        }
    }
}
