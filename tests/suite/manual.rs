//! The manual says what the code does.

use dhmap::{Code, Edit, Layout, Map, Patch};

use crate::support::read;

/// The text of each fenced block in a language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Under each heading, a `jsonc` block is an edit, and the `diff` block after it is a whole map.
#[test]
fn every_rule_has_a_true_before_and_after() {
    let (page, mut shown) = (read("docs/saving.md"), Vec::new());
    for section in page.split("\n#") {
        for (edit, diff) in blocks(section, "jsonc").into_iter().zip(blocks(section, "diff")) {
            let side = |other: char| -> String {
                let lines = diff.lines().filter(|line| !line.starts_with(other));
                lines.map(|line| format!("{}\n", line.get(1..).unwrap_or(""))).collect()
            };
            let mut map = Map::parse(side('+')).unwrap();
            match Patch::parse(edit) {
                Ok(patch) => map.document_mut().patch(&patch).unwrap(),
                Err(_) => map.apply(Edit::parse_list(edit).unwrap()).unwrap(),
            };
            assert_eq!(map.text(), side('-'), "{section}");
            shown.extend(section.split([' ', ':']).nth(1));
        }
    }
    let rules = (1..=14).map(|n| format!("W{n}")).chain((1..=9).map(|n| format!("L{n}")));
    for rule in rules {
        assert!(shown.contains(&rule.as_str()), "{rule} has no example");
    }
    Edit::parse_list(blocks(&page, "jsonc")[0]).unwrap();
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
