//! The programs that write JSON by one fixed rule.

use serde_json::Value;

use super::model::items;

#[derive(Clone, Copy)]
pub(super) struct Printer {
    /// `None` if it breaks no line.
    unit: Option<&'static str>,
    colon: &'static str,
    opens_below_key: bool,
}

impl Printer {
    /// `JSON.stringify` with two spaces, four, a tab and nothing, then Allman's braces and jsoncpp.
    pub(super) const ALL: [Self; 6] = [
        Self { unit: Some("  "), colon: ": ", opens_below_key: false },
        Self { unit: Some("    "), colon: ": ", opens_below_key: false },
        Self { unit: Some("\t"), colon: ": ", opens_below_key: false },
        Self { unit: None, colon: ":", opens_below_key: false },
        Self { unit: Some("\t"), colon: ": ", opens_below_key: true },
        Self { unit: Some("   "), colon: " : ", opens_below_key: false },
    ];

    pub(super) fn print(self, value: &Value) -> String {
        let mut text = String::new();
        self.write(&mut text, value, 0);
        text
    }

    /// Whether a text is this printer's, with LF or CRLF and whatever surrounds the root.
    pub(super) fn wrote(self, text: &str, value: &Value) -> bool {
        let (text, printed) = (text.trim_start_matches('\u{feff}').trim_end(), self.print(value));
        text == printed || text == printed.replace('\n', "\r\n")
    }

    fn write(self, text: &mut String, value: &Value, depth: usize) {
        let inside = items(value);
        if inside.is_empty() {
            let word = value.to_string();
            return text.push_str(word.strip_suffix(".0").unwrap_or(&word));
        }
        text.push(if value.is_object() { '{' } else { '[' });
        for (index, (key, item)) in inside.into_iter().enumerate() {
            text.push_str(if index > 0 { "," } else { "" });
            self.break_line(text, depth + 1);
            if value.is_object() {
                text.push_str(&Value::from(key).to_string());
                if self.opens_below_key && !items(item).is_empty() {
                    text.push(':');
                    self.break_line(text, depth + 1);
                } else {
                    text.push_str(self.colon);
                }
            }
            self.write(text, item, depth + 1);
        }
        self.break_line(text, depth);
        text.push(if value.is_object() { '}' } else { ']' });
    }

    fn break_line(self, text: &mut String, depth: usize) {
        text.extend(self.unit.map(|unit| format!("\n{}", unit.repeat(depth))));
    }
}
