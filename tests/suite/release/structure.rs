//! The code has the shape that `docs/architecture.md` gives it.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::files;
use crate::support::{read, root};

/// The folders of `src`, in the page's order.
fn folders() -> Vec<String> {
    let page = read("docs/architecture.md");
    let table = page.split("\n\n").find(|block| block.starts_with("| Folder |")).unwrap();
    let rows = table.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` |"));
    rows.map(|(folder, _)| folder.to_owned()).collect()
}

/// A folder's code, less its comments.
fn code(folder: &str) -> String {
    let texts = files(&root().join("src").join(folder), "rs").into_iter().map(fs::read_to_string);
    let text: String = texts.map(Result::unwrap).collect();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn the_page_lists_every_folder() {
    let entries = fs::read_dir(root().join("src")).unwrap().map(Result::unwrap);
    let present = entries.filter(|entry| entry.path().is_dir());
    let mut present: Vec<_> =
        present.map(|entry| entry.file_name().into_string().unwrap()).collect();
    let mut listed = folders();
    present.sort();
    listed.sort();
    assert_eq!(listed, present);
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let folders = folders();
    for (index, folder) in folders.iter().enumerate() {
        let code = code(folder);
        for later in &folders[index + 1..] {
            assert!(!code.contains(&format!("crate::{later}::")), "{folder} uses {later}");
        }
    }
}

#[test]
fn no_modules_of_one_folder_use_each_other_in_a_circle() {
    let mut modules = files(&root().join("src"), "rs");
    modules.retain(|path| !path.ends_with("mod.rs"));
    let used = |path: &PathBuf| {
        let text = fs::read_to_string(path).unwrap();
        let names =
            text.lines().filter_map(|line| line.strip_prefix("use super::")?.split_once("::"));
        Vec::from_iter(names.map(|(name, _)| path.with_file_name(name).with_extension("rs")))
    };
    let mut left = BTreeMap::from_iter(modules.iter().map(|path| (path, used(path))));
    assert!(left.values().flatten().filter(|path| left.contains_key(path)).count() > 100);
    // Whatever is not in a circle, and leads to none, is sooner or later at the bottom.
    while let Some((&bottom, _)) =
        left.iter().find(|(_, used)| used.iter().all(|path| !left.contains_key(path)))
    {
        left.remove(bottom);
    }
    assert!(left.is_empty(), "{:#?}", left.keys());
}

#[test]
fn only_the_command_line_prints_and_the_core_does_no_io() {
    for folder in folders().iter().filter(|folder| *folder != "cli") {
        let code = code(folder);
        for word in ["print!", "println!", "dbg!", "stdout()", "stderr()"] {
            assert!(!code.contains(word), "{folder} has {word}");
        }
    }
    for folder in folders().iter().take_while(|folder| *folder != "file") {
        assert!(!code(folder).contains("std::fs"), "{folder} does I/O");
    }
}
