//! How an import lands in a map, the first time and every time after.

use dhmap::import::structured_3d::{Collider, Probe, Response};
use dhmap::import::zero::{Body, Rounding};
use dhmap::import::{Collision, Importer};
use dhmap::{Code, Layout, Map};

use super::scene::{Project, crate_at, guid};
use super::{EMPTY_MAP, Random, assert_refused, changed_lines, objects, shapes, written};

const SOLID_ID: &str = "592d992c-e141-53d5-a5b5-d066832e5db7";
const GOAL_ID: &str = "1f82a57a-0bed-56be-ae05-ec877618e545";

fn post(x: f64) -> Collider {
    Collider::sphere(1.0).with_position([x, 0.0, 0.0]).with_response("ball", Response::Block)
}

fn goal(name: &str) -> Collider {
    Collider::cuboid(2.0, 2.0, 2.0).with_name(name).with_response("ball", Response::Overlap)
}

fn import(colliders: &[Collider]) -> Collision {
    Importer::new().structured_3d(colliders, &Probe::new("ball")).unwrap()
}

fn imported(text: &str, colliders: &[Collider]) -> String {
    let mut map = Map::parse(text).unwrap();
    import(colliders).write_to(&mut map).unwrap();
    map.text()
}

/// Maps keep the ids, so a change to them would orphan every object that was ever imported.
#[test]
fn a_first_import_writes_these_bytes() {
    let expected = format!(
        r#"{{
  "objects": [
    {{ "$type": "object", "id": "{SOLID_ID}", "name": "collision", "components": [
      {{ "$type": "dh.collider", "shapes": [
        {{ "type": "sphere", "center": [1, 0, 0], "radius": 1 }},
        {{ "type": "sphere", "center": [0.33333, 0, 0], "radius": 1 }}
      ] }}
    ] }},
    {{ "$type": "object", "id": "{GOAL_ID}", "name": "collision-trigger-goal", "components": [
      {{ "$type": "dh.collider", "state": "trigger", "shapes": [
        {{ "type": "box", "center": [0, 0, 0], "halfExtents": [1, 1, 1] }}
      ] }}
    ] }}
  ]
}}
"#
    );
    let colliders = [goal("goal"), post(1.0), post(1.0 / 3.0)];
    assert_eq!(imported(EMPTY_MAP, &colliders), expected);

    let windows = |text: &str| text.replace('\n', "\r\n").replace("  ", "\t");
    assert_eq!(imported(&windows(EMPTY_MAP), &colliders), windows(&expected));
}

#[test]
fn what_people_add_to_imported_objects_stays() {
    let text = imported(EMPTY_MAP, &[post(1.0), post(2.0), goal("goal")])
        .replace("[2, 0, 0], \"radius\": 1 }", "[2, 0, 0],  \"radius\": 1.0 } // east post")
        .replace(r#""name": "collision","#, r#""name": "posts", "position": [0, 9, 0],"#)
        .replace(r#""dh.collider", "shapes""#, r#""dh.collider", "material": "iron", "shapes""#)
        .replace(
            "goal\", \"components\": [",
            "goal\", \"components\": [{ \"$type\": \"dh.trigger\" },",
        )
        .replace(GOAL_ID, &GOAL_ID.to_uppercase());
    assert_eq!(imported(&text, &[post(1.0), post(2.0), goal("goal")]), text);
    assert_eq!(
        changed_lines(&text, &imported(&text, &[post(1.0), post(5.0), goal("goal")])),
        [r#"        { "type": "sphere", "center": [5, 0, 0],  "radius": 1.0 } // east post"#]
    );
    assert_eq!(
        changed_lines(
            &text,
            &imported(&text, &[post(1.0), post(2.0), goal("goal").with_enabled(false)])
        ),
        [
            r#"      { "$type": "dh.collider", "state": "off", "shapes": ["#,
            r#"      ], "wasTrigger": true }"#
        ]
    );
}

#[test]
fn a_state_and_a_material_that_people_set_stay() {
    let text = imported(r#"{ "materials": { "ice": "i" }, "objects": [] }"#, &[post(1.0)])
        .replace(r#""dh.collider", "#, r#""dh.collider", "state": "off", "#)
        .replace(r#""radius": 1 "#, r#""radius": 1, "material": "ice" "#);
    assert!(text.contains(r#""off""#) && text.contains(r#""material": "ice""#));
    assert_eq!(imported(&text, &[post(1.0)]), text);
    assert_eq!(imported(&text, &[post(2.0)]), text.replace("[1, 0, 0]", "[2, 0, 0]"));
}

#[test]
fn a_shape_that_is_overwritten_is_named() {
    let text = imported(EMPTY_MAP, &[post(1.0)]);
    let warnings = |text: &str, source: &[Collider]| {
        import(source).write_to(&mut Map::parse(text).unwrap()).unwrap().warnings().to_vec()
    };
    assert_eq!(warnings(&text, &[post(1.0), post(2.0)]), []);
    let [found] = &warnings(&text.replace(r#""radius": 1"#, r#""radius": 3"#), &[post(1.0)])[..]
    else {
        panic!("one shape is overwritten")
    };
    crate::support::snapshot("diagnostics", "overwritten", &found.to_string());
}

#[test]
fn an_object_that_people_added_to_goes_only_by_force() {
    let text = imported(EMPTY_MAP, &[goal("goal")]).replace(
        r#"goal", "components": ["#,
        r#"goal", "components": [{ "$type": "dh.trigger" },"#,
    );
    let mut map = Map::parse(&text).unwrap();
    assert_refused(import(&[]).write_to(&mut map), "`dh.trigger` would go too");
    assert_eq!(map.text(), text);
    map.set_force(true);
    assert_eq!(import(&[]).write_to(&mut map).unwrap().warnings()[0].code(), Code::Overwritten);
    assert_eq!(map.owners().count(), 0);
}

#[test]
fn a_misspelt_word_is_refused_with_the_nearest() {
    let wall = [post(1.0).with_channel("wall")];
    let probed = |probe: Probe| Importer::new().structured_3d(&wall, &probe);
    assert_refused(probed(Probe::new("ball").with_response("wal", Response::Block)), "`wall`?");
    assert_refused(probed(Probe::new("bal")), "`ball`?");
    assert!(probed(Probe::new("ball").with_response("water", Response::Block)).is_ok());
}

#[test]
fn only_objects_that_this_import_made_are_taken_out() {
    let harbor = include_str!("../../../examples/harbor.dh-map");
    let text = imported(harbor, &[post(1.0), goal("goal"), goal("exit")]);
    assert_eq!(imported(&text, &[]), harbor);

    // A copy with one digit of its id changed, and imports of another name and another format.
    let mut map = Map::parse(text.replace(GOAL_ID, &format!("0{}", &GOAL_ID[1..]))).unwrap();
    let other = Importer::new().with_name("annex").structured_3d(&[post(1.0)], &Probe::new("ball"));
    other.unwrap().write_to(&mut map).unwrap();
    let off = Body::sphere(1.0).with_static(true).with_collision_enabled(false);
    Importer::new().zero(&[off], Rounding::Exact).unwrap().write_to(&mut map).unwrap();
    import(&[]).write_to(&mut map).unwrap();
    let names = map.owners().filter_map(|owner| Some(owner.name()?.into_owned()));
    let names: Vec<_> = names.skip_while(|name| name != "bollard").collect();
    assert_eq!(names, ["bollard", "collision-trigger-goal", "annex", "collision-off"]);
}

#[test]
fn a_comment_inside_an_object_that_goes_is_reported() {
    let text = imported(EMPTY_MAP, &[goal("goal")]).replace("[1, 1, 1] }", "[1, 1, 1] } // wide");
    let mut map = Map::parse(
        text.replace("    { \"$type\": \"object\"", "    // Scoring\n    { \"$type\": \"object\""),
    )
    .unwrap();
    let changes = import(&[]).write_to(&mut map).unwrap();
    let dropped: Vec<_> = changes.dropped_comments().iter().map(|comment| comment.text()).collect();
    assert_eq!(dropped, ["// wide"]);
    assert_eq!(map.text(), "{\n  \"objects\": [\n    // Scoring\n  ]\n}\n");
}

#[test]
fn new_objects_join_the_list_that_the_map_keeps_its_records_in() {
    let pointer = |text: &str, layout: &str| {
        let mut map = Map::parse(text).unwrap().with_layout(Layout::parse(layout).unwrap());
        import(&[post(1.0)]).write_to(&mut map).unwrap();
        map.owner("collision").unwrap().pointer().unwrap()
    };
    assert_eq!(pointer("{}", "{}"), "/objects/0");
    assert_eq!(pointer("[]", "{}"), "/0");
    assert_eq!(
        pointer(r#"{ "tags": [1], "things": [{ "$type": "boxBrush" }] }"#, "{}"),
        "/things/1"
    );
    assert_eq!(
        pointer(r#"{ "things": [{ "$type": "boxBrush" }], "objects": [] }"#, "{}"),
        "/objects/0"
    );
    assert_eq!(
        pointer("{}", r#"{ "objectsKey": "nodes", "objectType": "empty", "idKey": "uid" }"#),
        "/nodes/0"
    );

    let moved = format!(
        r#"{{ "objects": [], "ported": {{ "all": [{{ "$type": "object", "id": "{SOLID_ID}" }}] }} }}"#
    );
    let map = Map::parse(imported(&moved, &[post(1.0), goal("goal")])).unwrap();
    assert_eq!(map.owner(GOAL_ID).unwrap().pointer().unwrap(), "/ported/all/1");
}

#[test]
fn a_refused_import_changes_nothing() {
    let refused = |text: &str, collision: &Collision, words: &str| {
        let mut map = Map::parse(text).unwrap();
        let owners = map.owners().count();
        assert_refused(collision.write_to(&mut map), words);
        assert_eq!((map.text().as_str(), map.owners().count()), (text, owners));
    };
    let solid = import(&[post(1.0)]);
    let own = "[\n  { \"$type\": \"object\", \"name\": \"collision\" }]";
    refused(own, &solid, "2:32: error[name-taken]");
    refused(r#"{ "objects": {} }"#, &solid, "`objects` must be an array");
    refused(r#"{ "Objects": [] }"#, &solid, "error[key-case]");
    refused("7", &solid, "a map must be an object or an array");
    refused(
        &format!(r#"[{{ "$type": "boxBrush", "id": "{SOLID_ID}" }}]"#),
        &solid,
        "is not a plain object",
    );

    let material = format!("m_Material: {{fileID: 1, guid: {}, type: 2}}", guid(1));
    let importer = Importer::new().with_material(guid(1), "ise");
    let icy =
        Project::new().import_with(&importer, &crate_at(10, "Rink", 0, 0.0, &material)).unwrap();
    let text = r#"{ "materials": { "ice": "" }, "objects": [] }"#;
    refused(text, &icy, "the map has no material slot `ise` (did you mean `ice`?");
    let error = icy.write_to(&mut Map::parse(text).unwrap()).unwrap_err();
    assert_eq!((error.code(), error.diagnostics()[0].edit_index()), (Code::UnknownMaterial, None));
}

#[test]
fn after_any_history_the_map_holds_what_a_first_import_would_write() {
    let (mut random, mut map) = (Random(9), Map::parse(EMPTY_MAP).unwrap());
    let contents = |map: &Map| {
        let mut objects: Vec<_> = objects(map);
        objects.extend(shapes(map).iter().map(|shape| format!("{shape:?}")));
        objects.sort();
        objects
    };
    for _ in 0..60 {
        let colliders = (0..8).filter_map(|index| {
            let collider = match random.between(0.0, 4.0) as u8 {
                0 => return None,
                1 => goal(&format!("\"{index}\n")),
                kind => post(f64::from(index * kind)),
            };
            Some(collider.with_enabled(random.between(0.0, 1.0) < 0.7))
        });
        let collision = import(&colliders.collect::<Vec<_>>());
        collision.write_to(&mut map).unwrap();
        assert_eq!(contents(&map), contents(&written(&collision)));
        let codes = |map: &Map| Vec::from_iter(map.check().iter().map(|found| found.code()));
        assert_eq!(codes(&Map::parse(map.text()).unwrap()), codes(&written(&collision)));
    }
}
