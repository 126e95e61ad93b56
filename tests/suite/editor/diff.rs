//! The difference of two maps, as the library gives it.

use dhmap::diff::LoneRecord;
use dhmap::{Code, Document, Edit, Field};
use serde_json::Value;

use super::{CRATE, HARBOR, applied, map};

fn labels(records: &[LoneRecord]) -> Vec<&str> {
    records
        .iter()
        .map(|record| record.name().or(record.id()).unwrap_or(record.type_name()))
        .collect()
}

/// The labels of the owners that differ, of the records that are gone, and of those that are new.
fn outline(old: &str, new: &str) -> String {
    let spell = |text: &str| {
        let off = r#""components": [{ "$type": "dh.collider", "state": "off" }]"#;
        map(&format!("[{}]", text.replace("OFF", off).replace("BRUSH", r#""$type": "boxBrush""#)))
    };
    let diff = spell(old).diff(&spell(new));
    let owners: Vec<_> = diff.owners().iter().map(|owner| owner.address().to_string()).collect();
    let [gone, new] =
        [diff.only_in_old(), diff.only_in_new()].map(|records| labels(records).join(","));
    format!("~{} -{gone} +{new}", owners.join(","))
}

#[test]
fn formatting_order_and_spelled_defaults_make_no_difference() {
    let mut value = Document::parse(HARBOR).unwrap().get("").unwrap().unwrap();
    for list in ["/objects/0/children", "/objects"] {
        value.pointer_mut(list).and_then(Value::as_array_mut).unwrap().reverse();
    }
    let new = value.to_string().replace("b-03", "B-03");
    let new = new.replace(
        r#""material":"concrete","shapes""#,
        r#""state":"solid","material":"concrete","shapes""#,
    );
    assert!(new.contains("solid"));
    assert_eq!(map(HARBOR).diff(&map(&new)), Default::default());
}

#[test]
fn a_difference_is_told_by_owner_and_field() {
    let new = applied(HARBOR, [Edit::remove("buoy"), Edit::disable("gate"), Edit::add(CRATE)]);
    let diff = map(HARBOR).diff(&map(&new));
    let owners = diff.owners().iter();
    let told =
        owners.map(|o| (o.name().unwrap(), o.before().is_some(), o.after().is_some(), o.fields()));
    assert_eq!(
        told.collect::<Vec<_>>(),
        [
            ("world", false, true, &[][..]),
            ("gate", true, true, &[Field::State, Field::WasTrigger]),
            ("buoy", true, false, &[Field::Shapes]),
        ]
    );
    assert_eq!(applied(HARBOR, diff.edits()), new);
}

#[test]
fn records_are_matched_by_id_or_else_by_name() {
    let cases = [
        (r#"{BRUSH, "id": "1", "name": "a"}"#, r#"{BRUSH, "id": "1", "name": "b", OFF}"#, "~1 - +"),
        (r#"{BRUSH, "id": "1", "name": "a"}"#, r#"{BRUSH, "id": "2", "name": "a"}"#, "~ -a +a"),
        (r#"{BRUSH, "name": "a"}"#, r#"{BRUSH, "id": "1", "name": "a", OFF}"#, "~a - +"),
        (r#"{BRUSH, "id": "1", "name": "a"}"#, r#"{BRUSH, "name": "a", OFF}"#, "~1 - +"),
        (r#"{BRUSH, "id": "1"}"#, r#"{"$type": "object", "id": "1", OFF}"#, "~1 - +"),
        (r#"{BRUSH, "id": "1"}"#, r#"{"$type": "light", "id": "1"}"#, "~ -1 +1"),
        (
            r#"{BRUSH, "id": "1", "name": "a"}, {BRUSH, "id": "1", "name": "b"}"#,
            r#"{BRUSH, "id": "1", "name": "b", OFF}, {BRUSH, "id": "1", "name": "a"}"#,
            "~b - +",
        ),
        // An id wins over a name, in whichever order the records stand.
        (
            r#"{BRUSH, "name": "a"}, {BRUSH, "id": "1", "name": "b"}"#,
            r#"{BRUSH, "id": "1", "name": "a", OFF}"#,
            "~1 -a +",
        ),
        // Those that nothing tells apart cancel out where they are alike.
        ("{BRUSH}, {BRUSH, OFF}", "{BRUSH, OFF}, {BRUSH}", "~ - +"),
        ("{BRUSH}, {BRUSH}", "{BRUSH, OFF}, {BRUSH}", "~ -boxBrush +boxBrush"),
        (
            r#"{BRUSH, "name": "a"}, {BRUSH, "name": "a", OFF}"#,
            r#"{BRUSH, "name": "a", OFF}"#,
            "~ -a +",
        ),
    ];
    for (old, new, expected) in cases {
        assert_eq!(outline(old, new), expected, "{old} and {new}");
    }
}

#[test]
fn an_owner_that_cannot_be_read_is_reported_and_blocks_no_other() {
    let broken = HARBOR.replace("0.75 }", "\"big\" }");
    let new = applied(&broken, [Edit::disable("gate")]);
    let diff = map(HARBOR).diff(&map(&new));
    let [found] = diff.unread_in_new() else { panic!("{diff:?}") };
    let line = found.location().map(|place| place.line());
    assert_eq!((found.code(), found.owner(), line), (Code::NotCompared, Some("buoy"), Some(57)));
    assert_eq!((diff.owners().len(), diff.unread_in_old().len()), (1, 0));

    // The same fault on both sides is no difference, however it is laid out.
    let twice = HARBOR.replace("Dock/Lamp", "Dock/Rope");
    for text in [broken, twice] {
        assert_eq!(map(&text).diff(&map(&text.replace(": ", ":  "))), Default::default());
    }
}
