//! JSON that is printed while a command runs.

use serde::Serialize;
use serde_json::Value;

use super::console::Console;
use super::json::spell;

/// An object whose first member is a list that is printed as it grows, so that the output of a
/// large run is never in memory at once.
pub(super) struct Listing {
    key: &'static str,
    is_open: bool,
}

impl Listing {
    pub(super) fn new(key: &'static str) -> Self {
        Self { key, is_open: false }
    }

    pub(super) fn push(&mut self, console: &mut Console, item: &impl Serialize) {
        let before = if self.is_open { ",".to_owned() } else { format!("{{ \"{}\": [", self.key) };
        console.text(&format!("{before}\n  {}", spell(item, "  ")));
        self.is_open = true;
    }

    /// Ends the list, and adds the other members.
    pub(super) fn close(self, console: &mut Console, members: &[(&str, Value)]) {
        let mut text =
            if self.is_open { "\n]".to_owned() } else { format!("{{ \"{}\": []", self.key) };
        text.extend(
            members.iter().map(|(key, value)| format!(", \"{key}\": {}", spell(value, ""))),
        );
        console.text(&(text + " }\n"));
    }
}
