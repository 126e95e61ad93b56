//! Runs the case files in `tests/cases`, and compares exact bytes.
//!
//! A case is `=== name`, `--- map`, then `--- edits` or `--- patch`, then `--- saved` with the new
//! text, `--- unchanged`, or `--- refused` with words that the error must hold, one a line.

use std::collections::HashMap;

use dhmap::{Changes, Edit, Error, Map, Patch};

use crate::support::{root, snapshot};

struct Case {
    name: String,
    parts: HashMap<String, String>,
}

fn read_cases(file: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(root().join("tests/cases").join(file)).unwrap();
    let case = |block: &str| {
        let mut parts = block.split("\n--- ");
        let name = parts.next().unwrap().to_owned();
        let parts = parts.map(|part| part.split_once('\n').unwrap_or((part, "")));
        Case {
            name,
            parts: parts
                .map(|(key, body)| (key.into(), format!("{}\n", body.trim_end_matches('\n'))))
                .collect(),
        }
    };
    text.split("\n=== ").skip(1).map(case).collect()
}

fn reindent(text: &str, unit: &str) -> String {
    let line = |line: &str| {
        let levels = (line.len() - line.trim_start_matches("  ").len()) / 2;
        unit.repeat(levels) + &line[2 * levels..]
    };
    text.split_inclusive('\n').map(line).collect()
}

/// The same map as other editors would have saved it.
const FORMS: [fn(&str) -> String; 7] = [
    |text| text.to_owned(),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| format!("\u{feff}{text}"),
    |text| text.trim_end().to_owned(),
    |text| reindent(text, "\t"),
    |text| reindent(text, "    "),
];

impl Case {
    fn apply(&self, map: &mut Map) -> Result<Changes, Error> {
        match self.parts.get("edits") {
            Some(edits) => map.apply(Edit::parse_list(edits)?),
            None => map.document_mut().patch(&Patch::parse(&self.parts["patch"])?),
        }
    }

    /// The new text, or the error.
    fn run(&self, form: fn(&str) -> String) -> String {
        let before = form(&self.parts["map"]);
        let outcome = Map::parse(&before).and_then(|mut map| {
            let changes = self
                .apply(&mut map)
                .inspect_err(|_| assert_eq!(map.text(), before, "{}", self.name))?;
            Ok((map.text(), changes))
        });
        match (outcome, self.parts.get("refused")) {
            (Ok((after, changes)), None) => {
                assert_eq!(
                    after,
                    form(self.parts.get("saved").unwrap_or(&self.parts["map"])),
                    "{}",
                    self.name
                );
                let mut replayed = before;
                changes
                    .text_edits()
                    .iter()
                    .rev()
                    .for_each(|edit| replayed.replace_range(edit.range(), edit.new_text()));
                assert_eq!(replayed, after, "{}", self.name);
                after
            }
            (Err(error), Some(words)) => {
                let message = format!(":{error}");
                assert!(words.lines().all(|word| message.contains(word)), "{}: {error}", self.name);
                error.to_string()
            }
            (outcome, _) => panic!("{}: {outcome:?}", self.name),
        }
    }
}

fn run_file(file: &str) {
    let cases = read_cases(file);
    assert!(!cases.is_empty());
    for case in cases {
        let [as_written, ..] = FORMS.map(|form| case.run(form));
        snapshot("rules", &case.name, &as_written);
    }
}

#[test]
fn collider_saves() {
    run_file("saves.txt");
}

#[test]
fn general_edits() {
    run_file("patches.txt");
}
