//! Runs what docs/records.md shows.

use dhmap::{Edit, Map};

use super::raise::raise_crates;
use crate::support::read;

fn blocks(text: &str, language: &str) -> Vec<String> {
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|it| Some(it.strip_prefix(language)?.strip_prefix('\n')?.into())).collect()
}

/// The text before a diff, and the text after.
fn sides(diff: &str) -> [String; 2] {
    ['+', '-'].map(|other| {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        lines.map(|line| format!("{}\n", &line[1..])).collect()
    })
}

fn recipe() -> (String, [String; 2]) {
    let page = read("docs/records.md");
    let section = page.split_once("## Raising every crate").unwrap().1;
    (section.to_owned(), sides(&blocks(section, "diff")[0]))
}

#[test]
fn every_operation_has_a_true_before_and_after() {
    let page = read("docs/records.md");
    for op in ["patch", "create", "duplicate", "delete", "rename", "move", "renameMaterial"] {
        let section = page.split_once(&format!("### {op}\n")).unwrap().1;
        let [before, after] = sides(&blocks(section, "diff")[0]);
        let mut map = Map::parse(before).unwrap();
        map.apply(Edit::parse_list(&blocks(section, "jsonc")[0]).unwrap()).unwrap();
        assert_eq!(map.text(), after, "{op}");
    }
}

#[test]
fn the_program_raises_the_crates_and_changes_only_those_numbers() {
    let (section, [before, after]) = recipe();
    assert_eq!(blocks(&section, "rust"), [include_str!("raise.rs").replace("pub(crate) ", "")]);
    let mut map = Map::parse(before).unwrap();
    raise_crates(&mut map).unwrap();
    assert_eq!(map.text(), after);
}

#[cfg(all(feature = "cli", unix))]
#[test]
fn the_pipeline_does_the_same_where_there_is_jq() {
    if std::process::Command::new("jq").arg("--version").output().is_err() {
        return;
    }
    let ((section, [before, after]), sandbox) = (recipe(), crate::sandbox::Sandbox::new());
    sandbox.write("yard.dh-map", before);
    sandbox.sh(&blocks(&section, "sh")[0]).exits(0);
    assert_eq!(sandbox.text("yard.dh-map"), after);
}
