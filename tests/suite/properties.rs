//! The fuzzers' invariants, over a fixed sample of their generators and over their saved inputs.

mod comments;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use dhmap::testing::{Arbitrary, Case, StyledMap, Unstructured, Violation, check_bytes};
use dhmap::{Edit, Map, Patch};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};
use proptest::test_runner::{TestCaseError, TestRunner};

use crate::sample;
use crate::support::root;

fn for_all<S: Strategy, E: Display>(
    cases: u32,
    inputs: S,
    check: impl Fn(S::Value) -> Result<(), E>,
) {
    let check =
        |input| check(input).map_err(|violation| TestCaseError::fail(violation.to_string()));
    if let Err(failure) = TestRunner::new(sample::config(cases, 3)).run(&inputs, check) {
        panic!("{failure}");
    }
}

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 800..1500)
}

fn generate<T: for<'a> Arbitrary<'a>>(bytes: &[u8]) -> T {
    T::arbitrary(&mut Unstructured::new(bytes)).unwrap()
}

/// Counts what a sample reaches, since an invariant that is never put to the test holds easily.
#[derive(Default)]
struct Tally(RefCell<BTreeMap<String, usize>>);

impl Tally {
    fn count(&self, what: &str, times: impl Into<usize>) {
        *self.0.borrow_mut().entry(what.to_owned()).or_default() += times.into();
    }

    /// Checks a case, and counts what each of its steps does.
    fn check(&self, case: &Case) -> Result<(), Violation> {
        let summary = case.check()?;
        let steps: Vec<serde_json::Value> = serde_json::from_str(case.script()).unwrap();
        assert_eq!(summary.run(), steps.len(), "a generated text does not parse: {case}");
        self.count("run", summary.run());
        self.count("refused", summary.refused());
        self.count("changed", summary.changed());
        self.count("modelled", summary.modelled());

        let mut map = Map::parse(case.map()).unwrap();
        for step in steps {
            let before = shapes(&map);
            let outcome = match Edit::parse_list(step.to_string()) {
                Ok(edits) => map.apply(edits),
                Err(_) => map.document_mut().patch(&Patch::parse(step.to_string()).unwrap()),
            };
            let Some(changes) = outcome.ok().filter(|changes| !changes.is_empty()) else {
                continue;
            };
            self.count(step["op"].as_str().unwrap(), true);
            for key in ["where", "compiled", "part"] {
                self.count(key, step.get(key).is_some());
            }
            self.count("drops comments", !changes.dropped_comments().is_empty());
            self.count("moves shapes", before.iter().zip(shapes(&map)).any(is_reordered));
        }
        Ok(())
    }

    fn report(&self, what: &str) {
        sample::report(self.0.borrow()["run"], what);
    }

    /// Each thing must happen in at least so many of a hundred steps.
    fn expect(&self, shares: &[(&str, impl Into<f64> + Copy)]) {
        let counts = self.0.borrow();
        for (what, percent) in shares {
            let share = 100.0 * counts[*what] as f64 / counts["run"] as f64;
            assert!(share >= (*percent).into(), "{what} is rare: {counts:?}");
        }
    }
}

fn shapes(map: &Map) -> Vec<Vec<dhmap::Shape>> {
    let colliders = map.owners().map(|owner| owner.collider().ok().flatten().unwrap_or_default());
    colliders.map(|collider| collider.shapes().to_vec()).collect()
}

fn is_reordered((old, new): (&Vec<dhmap::Shape>, Vec<dhmap::Shape>)) -> bool {
    !new.iter().filter_map(|shape| old.iter().position(|it| it == shape)).is_sorted()
}

fn check_generated(first_byte: u8) -> Tally {
    let tally = Tally::default();
    let cases = bytes().prop_map(|bytes| generate(&[&[first_byte], &*bytes].concat()));
    for_all(200, cases, |case| tally.check(&case));
    tally.expect(&[("changed", 45), ("refused", 5), ("modelled", 85), ("drops comments", 3)]);
    tally.report(["collider and record edits", "patch operations"][usize::from(first_byte)]);
    tally
}

#[test]
fn collider_edits_keep_every_invariant() {
    let tally = check_generated(0);
    tally.expect(&[("moves shapes", 2), ("where", 3), ("compiled", 5), ("part", 10)]);
    let operations = ["set", "add", "disable", "remove", "tidy", "renameMaterial"];
    tally.expect(&operations.map(|op| (op, 1)));
    // It changes only a collider that is off, which happens in about one step of 80.
    tally.expect(&[("enable", 0.5)]);
}

#[test]
fn edits_of_records_keep_every_invariant() {
    let of_records = |bytes: Vec<u8>| {
        let mut cases =
            (0..bytes.len()).map(|start| generate::<Case>(&[&[0], &bytes[start..]].concat()));
        cases.find(|case| {
            case.script().contains(r#""op":"move""#) || case.script().contains("duplicate")
        })
    };
    let tally = Tally::default();
    for_all(200, bytes().prop_filter_map("no such case", of_records), |case| tally.check(&case));
    tally.expect(&[("changed", 35), ("refused", 5), ("modelled", 70)]);
    tally.report("collider and record edits");
    tally.expect(&["patch", "create", "duplicate", "delete", "rename", "move"].map(|op| (op, 1)));
}

#[test]
fn patches_keep_every_invariant() {
    check_generated(1).expect(&["add", "remove", "replace", "move", "copy"].map(|op| (op, 5)));
}

#[test]
fn scripts_are_made_up_for_a_given_map() {
    let map = std::fs::read_to_string(root().join("examples/harbor.dh-map")).unwrap();
    for make in [Case::arbitrary_edits, Case::arbitrary_patch] {
        let tally = Tally::default();
        for_all(12, bytes(), |bytes| tally.check(&make(&map, &mut Unstructured::new(&bytes))));
        tally.expect(&[("changed", 25), ("modelled", 90)]);
    }
}

#[test]
fn generated_maps_have_every_habit() {
    let habits = [
        "\r\n",
        "\r ",
        "\n\t",
        "\u{feff}",
        "\n  , ",
        ",\n]",
        ",\n  \"",
        "{ \"",
        "\":\"",
        "\": /*",
        "\" /*",
        ", //",
        "[ //",
        "*/,",
        "*/\n",
        "\\u00",
        "e0",
        "\" : ",
        ":\n",
        "}, {",
        ",\n\n",
        ",    \"",
        ", \t",
        " ----",
        "b\\u00e9ton",
    ];
    let tally = Tally::default();
    for_all(200, bytes(), |bytes| {
        let text = generate::<StyledMap>(&bytes).to_string();
        assert!(Map::parse(&text).is_ok(), "{text}");
        tally.count("run", true);
        habits.iter().for_each(|habit| tally.count(habit, text.contains(habit)));
        Ok::<_, Violation>(())
    });
    tally.expect(&habits.map(|habit| (habit, 1)));
}

#[test]
fn readers_agree_on_damaged_maps() {
    let scraps = ["", ",", ":", "\"", "\\", "]", "{", "/*", "*/", "//", "\r", "0", "-", "é", "\0"];
    let damage = vec((any::<Index>(), 0..3_usize, select(scraps.to_vec())), 0..3);
    let tally = Tally::default();
    for_all(300, (bytes(), damage, 0..8), |(bytes, damage, encoding)| {
        let text = generate::<StyledMap>(&bytes).to_string();
        let marked = || format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        let mut bytes = match encoding {
            0 => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        };
        for (place, len, scrap) in damage {
            let at = place.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + len), scrap.bytes());
        }
        let is_valid = str::from_utf8(&bytes).is_ok_and(|text| Map::parse(text).is_ok());
        tally.count("run", true);
        tally.count(if is_valid { "valid" } else { "invalid" }, true);
        check_bytes(&bytes)
    });
    tally.expect(&[("valid", 20), ("invalid", 20)]);
    tally.report("damaged maps");
}

#[test]
fn findings_and_seeds_replay() {
    for folder in ["findings", "seeds/cases", "seeds/text"] {
        let files = Vec::from_iter(root().join("fuzz").join(folder).read_dir().unwrap());
        assert!(!files.is_empty());
        for file in files.into_iter().map(|entry| entry.unwrap().path()) {
            let bytes = std::fs::read(&file).unwrap();
            let outcome = match str::from_utf8(&bytes).ok().and_then(Case::parse) {
                Some(case) => case.check().map(|summary| assert!(summary.run() > 0, "{file:?}")),
                None => check_bytes(&bytes),
            };
            outcome.unwrap_or_else(|violation| panic!("{}: {violation}", file.display()));
        }
    }
}

#[test]
fn a_shape_with_a_malformed_mark_or_method_is_not_copied_into_an_edit() {
    let map = r#"{ "$type": "boxBrush", "id": "b", "components": [
        { "$type": "dh.collider", "shapes": [
            { "type": "sphere", "radius": 1, "auto": "1" }, { "type": "auto", "method": "1" }
        ] }
    ] }"#;
    for_all(30, bytes(), |bytes| {
        let case = Case::arbitrary_edits(map, &mut Unstructured::new(&bytes));
        assert!(Edit::parse_list(case.script()).is_ok(), "{case}");
        Ok::<_, Violation>(())
    });
}
