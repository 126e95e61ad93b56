//! The manual says what the code does.

use dhmap::{Code, Edit, Layout, Map, Patch, Style};

use crate::support::read;

/// The text of each fenced block in a language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Under each heading, a `jsonc` block is an edit, and the `diff` block after it is a whole map.
/// The edit may start with a comment that gives a flag. Returns the headings that have examples.
fn run_examples(page: &str) -> Vec<String> {
    let mut shown = Vec::new();
    for section in read(page).split("\n#") {
        for (edit, diff) in blocks(section, "jsonc").into_iter().zip(blocks(section, "diff")) {
            let side = |other: char| -> String {
                let lines = diff.lines().filter(|line| !line.starts_with(other));
                lines.map(|line| format!("{}\n", line.get(1..).unwrap_or(""))).collect()
            };
            let is_aligned = edit.starts_with("// --style aligned");
            let style = if is_aligned { Style::Aligned } else { Style::Native };
            let mut map = Map::parse(side('+')).unwrap().with_style(style);
            match Patch::parse(edit) {
                Ok(patch) => map.patch(&patch).unwrap(),
                Err(_) => map.apply(Edit::parse_list(edit).unwrap()).unwrap(),
            };
            assert!(map.text() == side('-'), "it gives\n{map}\nfor {section}");
            shown.extend(
                section.trim_start_matches(['#', ' ']).split([':', '\n']).next().map(String::from),
            );
        }
    }
    shown
}

#[test]
fn every_rule_has_a_true_before_and_after() {
    for (page, letter, count) in [("docs/writer.md", 'W', 14), ("docs/new-text.md", 'L', 9)] {
        let shown = run_examples(page);
        (1..=count).for_each(|n| assert!(shown.contains(&format!("{letter}{n}")), "{letter}{n}"));
    }
    Edit::parse_list(blocks(&read("docs/saving.md"), "jsonc")[0]).unwrap();
}

#[test]
fn every_edit_in_space_has_a_true_before_and_after() {
    assert_eq!(run_examples("docs/space.md").len(), 4);
}

#[test]
fn every_habit_has_a_true_before_and_after() {
    let habits = read("docs/style.md").matches("\n### ").count();
    assert_eq!(run_examples("docs/style.md").len(), habits);
    assert_eq!(run_examples("docs/comments.md").len(), 2);
}

#[test]
fn every_code_has_a_row_with_its_severity() {
    let page = read("docs/diagnostics.md");
    for code in Code::ALL {
        let row = format!("| `{code}` | {} |", code.severity());
        assert!(page.contains(&row), "docs/diagnostics.md needs a row that starts: {row}");
    }
    assert_eq!(page.matches("\n| `").count(), Code::ALL.len(), "a row has no code");
}

#[test]
fn every_layout_name_has_a_row_with_its_default() {
    let page = read("docs/layout.md");
    for (field, default) in serde_json::json!(Layout::default()).as_object().unwrap() {
        let row = format!("| `{field}` | `{}` |", default.to_string().replace(',', ", "));
        assert!(page.contains(&row), "docs/layout.md needs a row that starts: {row}");
    }
    let [map, layout] = blocks(&page, "jsonc")[..] else { panic!("it shows a map and a layout") };
    let map = Map::parse(map).unwrap();
    assert_eq!((map.owners().count(), map.check()), (3, vec![]));
    assert_ne!(Layout::parse(layout).unwrap(), Layout::default());
}
