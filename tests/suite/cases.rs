//! Runs every case in `tests/cases` in seven forms, and compares exact bytes.

use std::collections::HashSet;
use std::panic::catch_unwind;

use dhmap::{Changes, Edit, Error, Map, Patch, Style};

use crate::case_file::{Case, Trial, read_all};
use crate::support::{replayed, snapshot};

type Form = fn(&str) -> String;

/// The same map as other editors would have saved it.
const ENDINGS: [Form; 5] = [
    |text| text.to_owned(),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| format!("\u{feff}{text}"),
    |text| text.trim_end().to_owned(),
];
const INDENTS: [Form; 2] = [|text| reindent(text, "\t"), |text| reindent(text, "    ")];

fn reindent(text: &str, unit: &str) -> String {
    let line = |line: &str| {
        let levels = (line.len() - line.trim_start_matches("  ").len()) / 2;
        unit.repeat(levels) + &line[2 * levels..]
    };
    text.split_inclusive('\n').map(line).collect()
}

impl Case {
    fn apply(&self, map: &mut Map, edit: &str) -> Result<Changes, Error> {
        match self.body("edits") {
            Some(_) => map.apply(Edit::parse_list(edit)?),
            None => map.patch(&Patch::parse(edit)?),
        }
    }

    fn run(&self, before: &str, edit: &str, style: Style) -> Result<(Map, Changes), Error> {
        let mut map =
            Map::parse(before)?.with_style(style).with_force(self.body("forced").is_some());
        if let Some(compiled) = self.body("compiled") {
            map = map.with_compiled(Map::parse(compiled).unwrap());
        }
        let changes = self.apply(&mut map, edit).inspect_err(|_| assert_eq!(map.text(), before))?;
        Ok((map, changes))
    }

    fn check(&self, trial: &Trial, form: Form, style: Style) {
        let (before, saved) = (form(&trial.map), form(&trial.saved));
        let (mut map, changes) = match (self.run(&before, &trial.edit, style), self.body("refused"))
        {
            (Ok(done), None) => done,
            (Err(error), Some(words)) => {
                assert_eq!(self.words("refused"), [error.code().as_str()], "{error}");
                let message = format!(":{error}");
                return assert!(words.lines().all(|word| message.contains(word)), "{error}");
            }
            (Ok((map, _)), Some(_)) => panic!("it is not refused:\n{map}"),
            (Err(error), None) => panic!("{error}"),
        };
        assert!(map.text() == saved, "{style}: wanted\n{saved}\ngot\n{map}\n{:?}", map.text());
        self.check_report(&changes, &before, &saved);

        // The other edits of records do something again, or no longer find their record.
        let repeats = "patch create duplicate delete rename copy translate rotate scale mirror";
        let repeats = Vec::from_iter(repeats.split(' ').map(|op| format!(r#""op": "{op}""#)));
        if self.body("edits").is_some() && !repeats.iter().any(|op| trial.edit.contains(op)) {
            let again = self.apply(&mut map, &trial.edit).unwrap();
            assert!(again.is_empty() && map.text() == saved, "a second run gives\n{map}");
        }
    }

    fn check_report(&self, changes: &Changes, before: &str, saved: &str) {
        assert_eq!(replayed(before, changes.text_edits()), saved);
        assert_eq!(changes.is_empty(), before == saved);

        let warnings: Vec<_> =
            changes.warnings().iter().map(|found| found.code().as_str()).collect();
        assert_eq!(warnings, self.words("warnings"));

        let mut dropped: Vec<_> = changes.dropped_comments().iter().collect();
        dropped.sort_by_key(|comment| comment.offset());
        assert!(dropped.is_sorted_by(|a, b| a.offset() < b.offset()), "two have one place");
        for comment in &dropped {
            assert!(before[comment.offset()..].starts_with(comment.text()), "{comment:?}");
        }
        let on_one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let dropped: Vec<_> = dropped.iter().map(|comment| on_one_line(comment.text())).collect();
        let wanted: Vec<_> = self.body("dropped").unwrap_or("").lines().map(on_one_line).collect();
        assert_eq!(dropped, wanted);
    }

    /// The text before, the edit, and what came of it.
    fn story(&self, trial: &Trial) -> String {
        let outcome = match self.run(&trial.map, &trial.edit, self.styles()[0]) {
            Ok((map, changes)) => {
                let text = match changes.is_empty() {
                    true => "--- unchanged\n".to_owned(),
                    false => format!("--- after\n{map}"),
                };
                let warnings = changes.warnings().iter().map(|found| format!("--- {found}\n"));
                let dropped = changes.dropped_comments().iter();
                let dropped = dropped.map(|comment| format!("--- dropped {}\n", comment.text()));
                warnings.chain(dropped).fold(text, |text, line| text + &line)
            }
            Err(error) => format!("--- refused\n{error}"),
        };
        format!("--- before\n{}--- edit\n{}{outcome}", trial.map, trial.edit)
    }
}

#[test]
fn every_case_gives_its_exact_bytes_in_every_form() {
    let passes = |case: &Case| {
        let indents = if case.body("fixed").is_some() { &[][..] } else { &INDENTS };
        let run = || {
            for trial in case.trials() {
                for style in case.styles() {
                    ENDINGS.iter().chain(indents).for_each(|form| case.check(&trial, *form, style));
                }
            }
        };
        catch_unwind(run).inspect_err(|_| eprintln!("=== in the case: {}", case.name)).is_ok()
    };
    let failed: Vec<_> = read_all().into_iter().filter(|c| !passes(c)).map(|c| c.name).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn every_case_has_a_snapshot_of_its_own() {
    let mut names = HashSet::new();
    for case in read_all() {
        assert!(names.insert(case.name.to_lowercase()), "two cases are named {}", case.name);
        snapshot("rules", &case.name, &case.story(&case.trials()[0]));
    }
}

#[test]
fn every_rule_has_cases() {
    let cases = read_all();
    let rules = (1..=14).map(|n| format!("W{n}")).chain((1..=9).map(|n| format!("L{n}")));
    for rule in rules {
        assert!(cases.iter().any(|case| case.name.split(' ').any(|word| word == rule)), "{rule}");
    }
}
