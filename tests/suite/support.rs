//! What the tests share.

use std::path::PathBuf;

use dhmap::TextEdit;

/// Asserts a snapshot under `snapshots/<folder>/`, named after what it shows.
pub(crate) fn snapshot(folder: &str, name: &str, text: &str) {
    let name: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(root().join("snapshots").join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name.join("-"), text));
}

pub(crate) fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
}

/// What a host makes of `before` with these edits, each of which must quote its old text.
pub(crate) fn replayed(before: &str, edits: &[TextEdit]) -> String {
    let mut text = before.to_owned();
    for edit in edits.iter().rev() {
        assert_eq!([&before[edit.range()], &text[edit.range()]], [edit.old_text(); 2]);
        text.replace_range(edit.range(), edit.new_text());
    }
    text
}

/// A file of the project.
pub(crate) fn read(path: &str) -> String {
    std::fs::read_to_string(root().join(path)).expect(path)
}

/// The part of the guide under one heading.
#[cfg(unix)]
pub(crate) fn guide(heading: &str) -> String {
    let page = read("docs/guide.md");
    page.split("\n## ").find(|part| part.starts_with(heading)).unwrap().to_owned()
}
