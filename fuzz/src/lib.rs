//! What the targets share.

use std::path::Path;

use dhmap::testing::{Arbitrary, Case, Unstructured, Violation};

/// Generates and checks a case. `first` is the byte that chooses between edits and a patch.
pub fn generated(first: u8, data: &[u8]) {
    let data = [&[first], data].concat();
    if let Ok(case) = Case::arbitrary(&mut Unstructured::new(&data)) {
        report(case.check());
    }
}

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
