//! Values read where they stand, and found again after edits.

use dhmap::syntax::Kind;
use dhmap::{Bookmark, Code, Document, Edit, Map, Patch};
use serde_json::json;

const ROWS: &str = r#"[
  { "id": "a", "at": [1] },
  { "id": "b", "at": [
    2
  ] },
  { "id": "c", "at": [] }
]"#;

fn bookmark(document: &Document, pointer: &str) -> Bookmark {
    document.value(pointer).unwrap().unwrap().bookmark()
}

fn pointer(document: &Document, bookmark: Bookmark) -> Option<String> {
    document.bookmarked(bookmark).map(|value| value.pointer())
}

/// Where the value at `start` is after `edit`.
fn follow(start: &str, edit: impl FnOnce(&mut Document)) -> Option<String> {
    let mut document = Document::parse(ROWS).unwrap();
    let bookmark = bookmark(&document, start);
    edit(&mut document);
    pointer(&document, bookmark)
}

#[test]
fn every_route_leads_to_the_same_value() {
    for mut route in [vec![], vec![1, 1, 0], vec![0, 0], vec![2, 9], vec![usize::MAX; 4]] {
        let mut document = Document::parse(ROWS).unwrap();
        let at =
            document.bookmarked_near(bookmark(&document, "/1/at"), &mut route.clone()).unwrap();
        assert_eq!(at.pointer(), "/1/at");
        let two = at.element(0).unwrap().range().start;
        document.set_near(two, &mut route, &7).unwrap();
        assert_eq!(document.text(), ROWS.replace('2', "7"));
        assert_eq!(document.set_near(two - 1, &mut route, &8).unwrap_err().code(), Code::NotFound);
    }
}

#[test]
fn a_value_is_read_without_being_decoded() {
    let text = r#"{ "a\n": ["\u0041", 1e999, 123456789012345678901234567890], "b": 1, "b": 2 }"#;
    let document = Document::parse(text).unwrap();
    let root = document.value("").unwrap().unwrap();
    let list = root.member("a\n").unwrap().unwrap();
    let spellings: Vec<_> = list.elements().map(|element| element.text()).collect();
    assert_eq!(spellings, [r#""\u0041""#, "1e999", "123456789012345678901234567890"]);
    assert_eq!(list.element(0).unwrap().as_str().unwrap(), "A");
    assert_eq!((list.kind(), list.len(), list.is_empty()), (Kind::Array, 3, false));
    assert_eq!(text[list.range()], list.text());

    assert!(root.element(0).is_none() && list.member("0").unwrap().is_none());
    assert!(document.value("/c/d").unwrap().is_none());
    assert_eq!(root.member("b").unwrap_err().code(), Code::RepeatedKey);
    assert_eq!(root.members().err().unwrap().code(), Code::RepeatedKey);
}

#[test]
fn a_bookmark_follows_its_value_through_a_patch() {
    let cases = [
        (r#"{ "op": "remove", "path": "/0" }"#, Some("/0/at")),
        (r#"{ "op": "copy", "from": "/1", "path": "/1" }"#, Some("/2/at")),
        (r#"{ "op": "move", "from": "/1", "path": "/0/at/0" }"#, Some("/0/at/0/at")),
        (r#"{ "op": "move", "from": "/1/at", "path": "/0/at" }"#, Some("/0/at")),
        (r#"{ "op": "move", "from": "/1", "path": "" }"#, Some("/at")),
        (r#"{ "op": "replace", "path": "/1/at/0", "value": 3 }"#, Some("/1/at")),
        (r#"{ "op": "replace", "path": "/1/at", "value": [3] }"#, None),
        (r#"{ "op": "add", "path": "/1/at", "value": [3] }"#, None),
        (r#"{ "op": "remove", "path": "/1" }"#, None),
        (
            r#"[{ "op": "copy", "from": "/1", "path": "/1" }, { "op": "remove", "path": "/2" }]"#,
            None,
        ),
        (r#"[{ "op": "remove", "path": "/1" }, { "op": "remove", "path": "/9" }]"#, Some("/1/at")),
    ];
    for (patch, wanted) in cases {
        let found = follow("/1/at", |document| drop(document.patch(&patch.parse().unwrap())));
        assert_eq!(found.as_deref(), wanted, "{patch}");
    }
}

#[test]
fn a_bookmark_stays_with_its_item_when_the_whole_is_set() {
    let cases = [
        ("/1/at", json!([{ "id": "b", "at": [5] }, { "id": "a" }]), Some("/0/at")),
        ("/0/at", json!([{ "id": "b" }, { "id": "c" }, { "id": "a", "at": [1] }]), Some("/2/at")),
        ("/2/at", json!([{ "id": "c", "at": [5] }]), Some("/0/at")),
        // These two take over the bytes of what they replace.
        ("/1/at", json!([{ "id": "a" }, { "id": "z", "at": [2] }, { "id": "c" }]), None),
        ("/1/at", json!([{ "id": "b", "to": [2] }]), None),
    ];
    for (start, value, wanted) in cases {
        let found = follow(start, |document| drop(document.set("", &value).unwrap()));
        assert_eq!(found.as_deref(), wanted, "{value}");
    }
}

#[test]
fn a_bookmark_outlasts_the_freeing_of_replaced_text() {
    let fill = |document: &mut Document| {
        for letter in ["p", "q", "r", "s", "t", "u"] {
            document.set("/0/id", &letter.repeat(500_000)).unwrap();
        }
    };
    assert_eq!(follow("/2", fill).unwrap(), "/2");
}

#[test]
fn a_bookmark_can_be_ended_and_means_nothing_to_another_document() {
    let end = |document: &mut Document| document.value("/1").unwrap().unwrap().end_bookmarks();
    assert_eq!((follow("/1/at", end), follow("/2", end)), (None, Some("/2".into())));

    let [own, other] = [ROWS; 2].map(|text| Document::parse(text).unwrap());
    assert_ne!(bookmark(&own, "/0"), bookmark(&other, "/0"));
    assert_eq!(bookmark(&own, "/0"), bookmark(&own, "/0"));
    assert_eq!(pointer(&other, bookmark(&own, "/0")), None);
}

#[test]
fn a_record_keeps_its_bookmark_through_edits_that_warn() {
    let mut map = Map::parse(ROWS.replace(r#""id""#, r#""$type": "object", "id""#)).unwrap();
    let a = map.record("a").unwrap().value().bookmark();
    map.apply([Edit::move_after("a", "b"), Edit::add("a")]).unwrap();
    let patch = r#"[{ "op": "move", "from": "/1", "path": "/-" }, { "op": "copy", "from": "/2", "path": "/0" }]"#;
    map.set_force(true);
    let changes = map.patch(&Patch::parse(patch).unwrap()).unwrap();
    assert_eq!(changes.warnings()[0].code(), Code::BrokenRecord);
    assert_eq!(pointer(map.document(), a).unwrap(), "/3");
}

#[test]
fn a_map_finds_its_records_and_slots_after_edits_inside_a_bookmarked_value() {
    let text =
        r#"{ "materials": { "oak": 1 }, "objects": [{ "$type": "boxBrush", "name": "a" }] }"#;
    let mut map = dhmap::Map::parse(text).unwrap();
    let wear = |slot: &str| [dhmap::Edit::set("b").with_material(slot)];
    let record = map.record("a").unwrap().value().bookmark();
    map.edit_inside(record, |it| it.set("/objects/0/name", "b")).unwrap();
    assert!(map.record("a").is_err() && map.apply(wear("ice")).is_err());

    map.apply(wear("oak")).unwrap();
    let slots = map.document().value("/materials").unwrap().unwrap().bookmark();
    map.edit_inside(slots, |it| it.set("/materials/ice", &2)).unwrap();
    map.apply(wear("ice")).unwrap();

    // A refusal parses the text anew.
    let refused = |it: &mut Document| {
        it.set("/objects/0/name", "c")?;
        it.remove("/nothing").map(drop)
    };
    map.edit_inside(record, |it| it.all_or_none(refused)).unwrap_err();
    assert_eq!(map.record("b").unwrap().value().bookmark(), record);
    assert!(map.record("c").is_err());
}
