//! What the targets share.

use std::path::Path;

use dhmap::import::Collision;
use dhmap::testing::Violation;
use dhmap::{Code, Map};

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

/// An import must give a map that passes `check`, and that a second import leaves as it is. A source
/// may well have two solids in one place.
pub fn check_import(collision: &Collision) {
    let mut map = Map::parse("{}").unwrap();
    collision.write_to(&mut map).unwrap();
    let mut map = Map::parse(map.text()).unwrap();
    let found = map.check().into_iter().find(|it| it.code() != Code::CoincidentSolids);
    assert_eq!(found, None, "{map}");
    assert!(collision.write_to(&mut map).unwrap().is_empty(), "{map}");
}
