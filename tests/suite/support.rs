//! What the tests share.

use std::path::PathBuf;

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

/// Runs the binary in `folder`, and gives its exit status, standard output and standard error.
#[cfg(feature = "cli")]
pub(crate) fn run_in(folder: &std::path::Path, words: &str, input: &[u8]) -> (i32, String, String) {
    use std::io::{Seek, Write};
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_dhmap"));
    command.current_dir(folder).args(["--color", "never"]).args(words.split(' ')).stdin(stdin);
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

/// A file of the project.
pub(crate) fn read(path: &str) -> String {
    std::fs::read_to_string(root().join(path)).expect(path)
}
