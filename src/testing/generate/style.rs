//! Spells a value as people do.

use serde_json::Value;

use super::Dice;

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
}

pub(super) fn spell(root: &Value, dice: &mut Dice<'_, '_>) -> String {
    let mut pen = Pen {
        unit: dice.pick(&["  ", "\t", "    ", " ", "  ", ""]),
        line_end: dice
            .pick(&[Some(0), Some(0), Some(0), Some(1), Some(2), None])
            .map(|it| LINE_ENDS[it]),
        comment_rarity: dice.pick(&[0, 40, 16, 16, 8, 3]),
        oddity_rarity: dice.pick(&[0, 0, 30, 6]),
        repeats_keys: dice.one_in(30),
        text: dice.pick(&["", "", "", "\u{feff}"]).to_owned(),
        comments: 0,
        dice,
    };
    pen.space("", 0);
    pen.value(root, 0);
    let end = pen.dice.pick(&["\n", "", "\n", "\n\n"]);
    pen.space(end, 0);
    pen.text
}

struct Pen<'a, 'b, 'data> {
    dice: &'a mut Dice<'b, 'data>,
    text: String,
    unit: &'static str,
    /// `None` where they are mixed.
    line_end: Option<&'static str>,
    /// One gap in so many has comments, or none if it is 0.
    comment_rarity: usize,
    /// Likewise for odd spellings and stray space.
    oddity_rarity: usize,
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
        self.text.push_str(word);
        if word.len() < 8 && !word.contains(char::is_alphabetic) && self.is_odd() {
            let zeros = if word.contains('.') { "0" } else { ".00" };
            self.text.push_str(self.dice.pick(&[zeros, "e0", "E+0"]));
        }
    }

    fn string(&mut self, text: &str) {
        let mut spelling = Value::from(text).to_string();
        if let Some(first) = text.chars().next().filter(|c| c.is_alphanumeric() && self.is_odd()) {
            let mut units = [0; 2];
            let escapes =
                first.encode_utf16(&mut units).iter().map(|unit| format!("\\u{unit:04x}"));
            spelling.replace_range(1..=first.len_utf8(), &escapes.collect::<String>());
        }
        self.text.push_str(&spelling);
    }

    fn list(&mut self, [open, close]: [char; 2], items: Vec<(Option<&str>, &Value)>, depth: usize) {
        use Layout::*;
        let is_flat =
            |value: &Value| value.as_array().is_none_or(|it| !it.iter().any(Value::is_object));
        let is_small = items.iter().all(|(_, value)| !value.is_object() && is_flat(value));
        let layout = match is_small && self.dice.below(4) < 3 {
            true => self.dice.pick(&[Inline, Padded, Padded, Tight]),
            false => {
                self.dice.pick(&[Expanded, Padded, Expanded, Hanging, CommaFirst, Ragged, Tight])
            }
        };
        let inner = depth + usize::from(!matches!(layout, Inline | Padded | Tight));
        let (mut first, around_comma, last) = match layout {
            Inline => ("", ["", " "], ""),
            Padded => (" ", ["", " "], " "),
            Tight => ("", ["", ""], ""),
            Expanded | Ragged => ("\n", ["", "\n"], "\n"),
            Hanging => (" ", ["", "\n"], " "),
            CommaFirst => (self.dice.pick(&[" ", "\n"]), ["\n", " "], "\n"),
        };
        let gap = |pen: &mut Self, usual: &'static str, depth: usize| {
            let any = ["", " ", "\n", "", " ", "\n", "\n\n", "  \t"];
            let space = if layout == Ragged { pen.dice.pick(&any) } else { usual };
            pen.space(space, depth);
        };

        self.text.push(open);
        for (index, (key, value)) in items.iter().enumerate() {
            gap(self, std::mem::replace(&mut first, around_comma[1]), inner);
            if let Some(key) = key {
                self.string(key);
                self.seldom_commented("", inner);
                self.text.push(':');
                self.seldom_commented(if layout == Tight { "" } else { " " }, inner);
            }
            self.value(value, inner);
            if index + 1 < items.len() || self.dice.one_in(5) {
                gap(self, around_comma[0], inner);
                self.text.push(',');
            }
        }
        gap(self, last, depth);
        self.text.push(close);
    }

    fn seldom_commented(&mut self, space: &str, depth: usize) {
        let usual = self.comment_rarity;
        self.comment_rarity *= 4;
        self.space(space, depth);
        self.comment_rarity = usual;
    }

    /// Writes `space`, in which LF stands for a line break, with comments before and after it.
    fn space(&mut self, space: &str, depth: usize) {
        // People comment at line ends and between lines far more than within a line.
        let breaks = space.contains('\n');
        let rarity =
            if breaks { self.comment_rarity.div_ceil(4) * 2 } else { self.comment_rarity * 2 };
        let mut is_line_comment = false;
        if self.dice.one_in(rarity) {
            self.text.push_str(self.dice.pick(&[" ", " ", "", "   "]));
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
        let words = self.dice.pick(&["", "", "", " \"a\": [1,", " é }", " /* // "]);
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
