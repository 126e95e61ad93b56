//! The importers, judged by what they write: its text, and the space that its shapes fill.

#[cfg(feature = "cli")]
mod command;
mod comments;
mod corpus;
mod ground;
mod instance;
mod meshes;
mod physics;
mod scene;
mod terrain;
mod typed;
mod unity_bodies;
mod unity_files;
mod unity_geometry;
mod unity_meshes;
mod unity_models;
mod unity_prefabs;
mod writing;

use dhmap::import::{Collision, Outcome};
use dhmap::{Error, Map, Shape};

const EMPTY_MAP: &str = "{\n  \"objects\": []\n}\n";

/// A new map with the import in it, opened again from its text. It passes `check` without a
/// warning but for solids that coincide as they did in the source, and a second import leaves it as it is.
fn written(collision: &Collision) -> Map {
    let mut map = Map::parse(EMPTY_MAP).unwrap();
    collision.write_to(&mut map).unwrap();
    let text = map.text();
    let mut map = Map::parse(&text).unwrap();
    let mut found = map.check();
    found.retain(|it| it.code() != dhmap::Code::CoincidentSolids);
    assert_eq!(found, []);
    assert!(collision.write_to(&mut map).unwrap().is_empty());
    assert_eq!(map.text(), text);
    map
}

fn shapes(map: &Map) -> Vec<Shape> {
    map.owners().flat_map(|owner| owner.collider().unwrap().unwrap().shapes().to_vec()).collect()
}

/// Each object's name, state and count of shapes.
fn objects(map: &Map) -> Vec<String> {
    let describe = |owner: dhmap::Owner<'_>| {
        let (name, collider) = (owner.name().unwrap(), owner.collider().unwrap().unwrap());
        let was = if collider.was_trigger() { " (trigger)" } else { "" };
        format!("{name}: {}{was} {}", collider.state(), collider.shapes().len())
    };
    map.owners().map(describe).collect()
}

/// How many colliders were imported, approximated and skipped.
fn tally(collision: &Collision) -> [usize; 3] {
    [Outcome::Imported, Outcome::Approximated, Outcome::Skipped].map(|outcome| {
        collision.entries().iter().filter(|entry| entry.outcome() == outcome).count()
    })
}

/// Each entry's source, with its reason or a dash.
fn told(collision: &Collision) -> Vec<String> {
    let entries = collision.entries().iter();
    entries.map(|entry| format!("{}: {}", entry.source(), entry.reason().unwrap_or("-"))).collect()
}

/// The lines that differ between two texts that have the same number of them.
fn changed_lines<'a>(old: &str, new: &'a str) -> Vec<&'a str> {
    assert_eq!(old.lines().count(), new.lines().count());
    old.lines().zip(new.lines()).filter(|(old, new)| old != new).map(|(_, new)| new).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, words: &str) {
    let Err(error) = result else { panic!("accepted, and not refused with: {words}") };
    assert!(error.to_string().contains(words), "{error}");
}

/// The same numbers on every run.
struct Random(u64);

impl Random {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (self.0 >> 11) as f64 / (1_u64 << 53) as f64 * (high - low)
    }

    fn vector(&mut self, low: f64, high: f64) -> physics::Vector {
        [(); 3].map(|()| self.between(low, high)).into()
    }

    fn rotation(&mut self) -> physics::Rotation {
        physics::Rotation::from_scaled_axis(self.vector(-3.0, 3.0))
    }
}
