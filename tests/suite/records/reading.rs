//! Listing records, selecting them, and finding the one at an offset.

use dhmap::{Code, Filter, Map};

const MAP: &str = r#"{ "objects": [
  { "$type": "sound", "id": "S-1", "name": "bell" }, // between
  { "$type": "boxBrush", "name": "pier", "components": [{ "$type": "dh.collider", "state": "off" }] },
  { "$type": "world", "name": "world", "look": { "$type": "sky" }, "children": [
    { "path": "Rope", "components": [{ "$type": "dh.collider" }] },
    { "$type": "soundZone", "name": "hut" }
  ] }
] }"#;

#[test]
fn a_record_of_any_type_has_its_pointer_and_its_range() {
    let map = Map::parse(MAP).unwrap();
    let pointers: Vec<_> = map.records().map(|record| record.pointer()).collect();
    assert_eq!(pointers, ["/objects/0", "/objects/1", "/objects/2", "/objects/2/children/1"]);
    let bell = map.record("s-1").unwrap();
    assert_eq!(&MAP[bell.range()], r#"{ "$type": "sound", "id": "S-1", "name": "bell" }"#);
    assert_eq!(map.record("belle").unwrap_err().code(), Code::UnknownOwner);
}

#[test]
fn the_record_at_an_offset_is_the_innermost_that_holds_it() {
    let map = Map::parse(MAP).unwrap();
    for offset in 0..MAP.len() + 2 {
        let innermost = map.records().filter(|record| record.range().contains(&offset)).last();
        let [found, wanted] = [map.record_at(offset), innermost].map(|it| it.map(|it| it.range()));
        assert_eq!(found, wanted, "at {offset}");
    }
}

#[test]
fn any_record_meets_type_and_name_and_only_an_owner_the_rest() {
    let map = Map::parse(MAP).unwrap();
    for (filter, records, owners) in [
        ("{}", "bell pier world hut", 2),
        (r#"{ "type": "sound*" }"#, "bell hut", 0),
        (r#"{ "type": "world" }"#, "world", 1),
        (r#"{ "type": "sound*", "name": "h*" }"#, "hut", 0),
        (r#"{ "hasCollider": true }"#, "pier", 2),
        (r#"{ "hasCollider": false }"#, "", 0),
    ] {
        let filter = Filter::parse(filter).unwrap();
        let found = map.records().filter(|record| record.matches(&filter));
        let names: Vec<_> = found.map(|record| record.name().unwrap()).collect();
        assert_eq!(names.join(" "), records, "{filter}");
        assert_eq!(map.owners().filter(|owner| owner.matches(&filter)).count(), owners, "{filter}");
    }
}
