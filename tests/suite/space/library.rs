//! The builders, the editor, and which records a `where` selects.

use dhmap::{Axis, Code, Edit, Editor, Filter, Map};

use crate::support::read;

fn harbor() -> Map {
    Map::parse(read("examples/harbor.dh-map")).unwrap()
}

#[test]
fn there_and_back_gives_the_harbor_its_very_bytes() {
    let all = || Filter::new().with_records(["pier", "steps", "gate", "quay", "buoy", "bollard"]);
    let trips = [
        [Edit::translate(all(), [0.5, -2.0, 7.35]), Edit::translate(all(), [-0.5, 2.0, -7.35])],
        [30, -30].map(|by| Edit::rotate(all(), [0, by, 0]).about("pier")),
        [2.0, 0.5].map(|by| Edit::scale("buoy", [by; 3]).about([1, 2, 3])),
        [(); 2].map(|()| Edit::mirror(all(), Axis::X)),
    ];
    for [there, back] in trips {
        let mut map = harbor();
        assert!(!map.apply([&there]).unwrap().is_empty());
        let mut map = Map::parse(map.text()).unwrap();
        map.apply([back]).unwrap();
        assert_eq!(map.text(), harbor().text(), "{there:?}");
    }
}

#[test]
fn each_edit_reads_back_from_an_edits_file_and_is_one_step_of_an_editor() {
    let region = Filter::new().touching([[0, 0, 5], [9, 9, 20]]).with_field("size/0", &3).unwrap();
    let edits = [
        Edit::translate(region, [1, 2, 3]),
        Edit::rotate("quay", [0.0, 22.5, 0.0]).about("buoy"),
        Edit::scale("pier", [1, 1, 2]).about([0, 0, 4]),
        Edit::mirror("world", Axis::Z),
        Edit::snap("buoy", [2, 0, 5]),
        Edit::duplicate("bollard").with_count(2).with_offset([4, 0, 0]),
        Edit::move_into("bollard", "buoy"),
        Edit::copy(harbor().document(), "steps").with_offset([0, 0, 9]),
    ];
    assert_eq!(Edit::parse_list(serde_json::to_string(&edits).unwrap()).unwrap(), edits);
    for edit in edits {
        let mut editor = Editor::new(harbor());
        editor.apply([&edit]).unwrap();
        assert_ne!(editor.map().text(), harbor().text(), "{edit:?}");
        editor.undo().unwrap();
        assert_eq!(editor.map().text(), harbor().text());
    }
}

#[test]
fn numbers_that_mean_nothing_are_refused() {
    let edits = [
        Edit::translate("pier", [f64::NAN, 0.0, 0.0]),
        Edit::rotate("pier", [0, 1, 0]).about([1e300, 0.0, 0.0]),
        Edit::scale("pier", [1, 0, 1]),
        Edit::snap("pier", [-1, 1, 1]),
        Edit::duplicate("pier").with_count(0),
        Edit::duplicate("pier").with_count(2).with_id("x"),
        Edit::translate("pier", [1, 0, 0]).about("gate"),
        Edit::translate(("world", "Dock/Lamp"), [1, 0, 0]),
    ];
    for edit in edits {
        assert_eq!(harbor().apply([&edit]).unwrap_err().code(), Code::BadEdit, "{edit:?}");
    }
    let refusal = |by: f64| harbor().apply([Edit::scale("pier", [by; 3])]).unwrap_err().code();
    assert_eq!([refusal(1e-12), refusal(1e38)], [Code::BadSize, Code::BadNumber]);
}

#[test]
fn a_copy_has_new_ids_and_its_wiring_leads_to_them() {
    let source = Map::parse(
        r#"[{ "$type": "relay", "id": "r", "connections": [{ "target": "S" }] }, { "$type": "sound", "id": "s" }]"#,
    );
    let mut map = Map::parse("[]").unwrap();
    map.apply([Edit::copy(source.unwrap().document(), Filter::new())]).unwrap();
    let [relay, sound] = Vec::from_iter(map.records())[..] else { panic!("{map}") };
    assert_eq!([relay.id().unwrap().len(), sound.id().unwrap().len()], [36, 36]);
    assert_eq!(relay.get("/connections/0/target").unwrap().unwrap(), *sound.id().unwrap());
}

#[test]
fn where_takes_any_field_and_a_region() {
    let map = harbor();
    for (filter, wanted) in [
        (r#"{ "records": ["B-02", "bell"] }"#, "steps bell"),
        (r#"{ "fields": { "clip": "sounds/*" } }"#, "bell"),
        (r#"{ "fields": { "/size/1": 0.5, "material": "w*" } }"#, "pier"),
        (r#"{ "fields": { "position": [-3.0, 0, 12] } }"#, "buoy"),
        (r#"{ "fields": { "position": null } }"#, "world quay bell"),
        (r#"{ "fields": { "components/*/$type": "dh.trigger" } }"#, "gate"),
        (r#"{ "inside": [[2.5, 0.5, 3.5], [5.5, 3, 14]] }"#, "pier gate"),
        (r#"{ "inside": [[5.5, 3, 13.9], [2.5, 0.5, 3.5]] }"#, "gate"),
        (r#"{ "touches": [[-9, 1.1, 2], [-2.3, 2, 13]] }"#, "quay bollard"),
        (r#"{ "touches": [[-1, -1, -1], [1, 1, 1]], "kind": "object" }"#, "quay"),
        (r#"{ "touches": [[-2.3, 0, 12], [0, 0, 12]] }"#, "buoy"),
    ] {
        let filter = Filter::parse(filter).unwrap();
        let found = map.records().filter(|it| it.matches(&filter)).map(|it| it.name().unwrap());
        assert_eq!(Vec::from_iter(found).join(" "), wanted, "{filter}");
        assert_eq!(Filter::parse(filter.to_string()).unwrap(), filter);
    }
    let unlit = Filter::new().with_field("enabled", &false).unwrap();
    let parts =
        map.owners().filter(|it| it.matches(&unlit)).map(|it| it.part().unwrap().to_owned());
    assert_eq!(Vec::from_iter(parts), ["Dock/Lamp"]);
}
