//! What the targets share.

use std::path::Path;

use dhmap::testing::Violation;

/// Stops the fuzzer at a violation. The input is saved as text too, since the bytes that generated
/// it mean something else once a generator changes.
pub fn report<T>(outcome: Result<T, Violation>) {
    let Err(violation) = outcome else { return };
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("artifacts/latest.txt");
    match std::fs::write(&file, violation.input()) {
        Ok(()) => panic!("{violation}\nthe input is in {}", file.display()),
        Err(cause) => panic!("{violation}\ncannot write {}: {cause}", file.display()),
    }
}
