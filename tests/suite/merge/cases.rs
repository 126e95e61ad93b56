//! Runs every case in `tests/cases/merges` both ways round and in six forms.
//!
//! A case is `=== name`, then `--- base`, `--- ours` and `--- theirs`, and then its outcome:
//!
//! | Section | Holds |
//! |---|---|
//! | `--- saved` | The merged text. |
//! | `--- swapped` | That text if the sides change places, where it is another. |
//! | `--- conflict` | In place of those: words that the conflicts must hold, one a line. |
//! | `--- warns` | Words that the warning must hold. |
//! | `--- flags` | `--theirs`, to let them win. |

use std::collections::HashMap;

use dhmap::merge::{Merge, Side};
use dhmap::{Diagnostic, Map};

use super::settled;
use crate::support::read;

const FORMS: [fn(&str) -> String; 6] = [
    |text| text.to_owned(),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| if text.is_empty() { String::new() } else { format!("\u{feff}{text}") },
    |text| text.trim_end().to_owned(),
    |text| text.replace("  ", "\t"),
];

fn assert_holds(text: &str, words: Option<&String>, name: &str) {
    assert_eq!(text.is_empty(), words.is_none(), "{name}: {text}");
    for words in words.iter().flat_map(|words| words.lines()) {
        assert!(text.contains(words), "{name}: {words:?} is not in {text:?}");
    }
}

fn check(name: &str, case: &HashMap<&str, String>, form: fn(&str) -> String, is_swapped: bool) {
    let [base, mut ours, mut theirs] = ["base", "ours", "theirs"].map(|side| form(&case[side]));
    let mut saved = case.get("saved");
    if is_swapped {
        (ours, theirs, saved) = (theirs, ours, case.get("swapped").or(saved));
    }
    let mut merge = Merge::new(base, &ours, &theirs);
    if let Some(flags) = case.get("flags") {
        assert_eq!((&**flags, merge.is_clean()), ("--theirs\n", false), "{name}");
        merge.settle_all(if is_swapped { Side::Ours } else { Side::Theirs });
    }
    let warnings: String = merge.warnings().iter().map(ToString::to_string).collect();
    assert_holds(&warnings, case.get("warns"), name);
    let open = merge.conflicts().iter().filter(|conflict| conflict.settled().is_none());
    let causes: String = open.map(|conflict| conflict.cause().message()).collect();
    assert_holds(&causes, case.get("conflict"), name);

    let text = merge.text().unwrap();
    match saved {
        Some(saved) => assert_eq!(text, form(saved), "{name}"),
        None => {
            assert!(text.contains("<<<<<<< ours"), "{name}");
            for side in [Side::Ours, Side::Theirs] {
                let codes = |text: &str| {
                    Vec::from_iter(Map::parse(text).unwrap().check().iter().map(Diagnostic::code))
                };
                let known = [codes(&ours), codes(&theirs)].concat();
                assert!(
                    codes(&settled(&merge, side)).iter().all(|code| known.contains(code)),
                    "{name}"
                );
            }
        }
    }
}

fn run(file: &str) {
    let text = read(&format!("tests/cases/merges/{file}.txt"));
    for block in text.split("\n=== ").skip(1) {
        let (name, sections) = block.split_once("\n--- ").unwrap();
        let sections = sections.split("\n--- ").map(|section| {
            let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
            (heading, body.trim_end().lines().map(|line| format!("{line}\n")).collect())
        });
        let case = sections.collect();
        for form in FORMS {
            [false, true].into_iter().for_each(|is_swapped| check(name, &case, form, is_swapped));
        }
    }
}

#[test]
fn the_main_rules() {
    run("first");
}

#[test]
fn lists() {
    run("lists");
}

#[test]
fn comments_and_layout() {
    run("comments");
}

#[test]
fn faults() {
    run("faults");
}

#[test]
fn which_item_is_which() {
    run("matching");
}
