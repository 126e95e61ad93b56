//! The `Edit` builders, the edits file, and a whole record taken through every kind of edit.

use dhmap::{Code, Collider, Compiled, Edit, Field, Filter, Map, Method, Shape, State};

use crate::support::replayed;

/// The form in which the engine documents an object's collision.
const RECORD: &str = r#"{
  "$type": "object", "id": "9d4e7a10-0000-4000-8000-0000000000e2", "name": "collision",
  "components": [
    { "$type": "dh.collider", "material": "concrete", "shapes": [
      { "type": "box", "center": [0, -0.25, 0], "halfExtents": [12.5, 0.25, 12.5] },
      { "type": "sphere", "center": [3, 2, 3], "radius": 2 },
      { "type": "hull", "points": [[0, 0, 0], [3, 0, 0], [1, 0, 3], [1, 3, 1]] }
    ] }
  ]
}
"#;

#[test]
fn a_record_in_the_engines_form_passes_check_and_takes_each_kind_of_edit() {
    let mut map = Map::parse(RECORD).unwrap();
    let mut shapes = map.owner("collision").unwrap().collider().unwrap().unwrap().shapes().to_vec();
    shapes[1] = Shape::sphere([3, 2, 3], 0.7_f32);
    let (it, mut text) = ("collision", RECORD.to_owned());
    let components =
        &RECORD[RECORD.find(",\n  \"components").unwrap()..RECORD.len() - "\n}\n".len()];
    let default_box = r#""collision",
  "components": [
    { "$type": "dh.collider", "shapes": [
      { "type": "box", "center": [0, 0, 0], "halfExtents": [0.25, 0.25, 0.25] }
    ] }
  ]"#;
    let steps = [
        (Edit::tidy(it), "", ""),
        (Edit::set(it).with_state(State::Trigger), "    ] }", r#"    ], "state": "trigger" }"#),
        (Edit::disable(it), r#""trigger""#, r#""off", "wasTrigger": true"#),
        (Edit::enable(it), r#""off", "wasTrigger": true"#, r#""trigger""#),
        (Edit::set(it).without(Field::State), r#", "state": "trigger""#, ""),
        (Edit::rename_material(it, "concrete", "ice"), "concrete", "ice"),
        (Edit::add(it).with_material("concrete"), "ice", "concrete"),
        (Edit::set(it).with_shapes(shapes), r#""radius": 2"#, r#""radius": 0.7"#),
        (Edit::remove(it), &components.replace(r#""radius": 2"#, r#""radius": 0.7"#), ""),
        (Edit::add(it), r#""collision""#, default_box),
    ];
    for (edit, old, new) in steps {
        assert!(text.contains(old));
        text = text.replacen(old, new, 1);
        map.apply([edit]).unwrap();
        assert_eq!((map.text(), map.check()), (text.clone(), vec![]));
    }
}

#[test]
fn the_builders_and_the_edits_file_say_the_same() {
    let shapes = [
        Shape::cuboid([1, 2, 3], [0.1_f32; 3]).with_rotation([0, 90, 0]),
        Shape::sphere([0; 3], 2).with_material("ice"),
        Shape::capsule([0; 3], 1, 0.5),
        Shape::hull([[0, 1, 2]]),
        Shape::mesh(Some("Keel")),
        Shape::auto(Method::Hulls),
    ];
    let compiled = Collider::default().with_state(State::Off).with_was_trigger(true);
    let compiled =
        compiled.with_material("wood").with_shapes([Shape::mesh(None), Shape::mesh(None)]);
    let fields = [Field::State, Field::WasTrigger, Field::Material, Field::Shapes];
    let built = [
        Edit::set("a").with_state(State::Off).with_was_trigger(true).with_material("m"),
        Edit::add(("w", "p")).with_shapes(shapes),
        fields.into_iter().fold(Edit::set("a"), Edit::without),
        Edit::disable(Filter::new().with_state(State::Solid)),
        Edit::enable("a").with_compiled(Compiled::generated(Collider::default())),
        Edit::remove("a").with_compiled(Compiled::authored(compiled).with_auto_marks([1, 9])),
        Edit::rename_material(Filter::new(), "a", "b"),
        Edit::tidy("a"),
    ];
    let written = r#"[
      { "op": "set", "owner": "a", "state": "off", "wasTrigger": true, "material": "m" },
      { "op": "add", "owner": "w", "part": "p", "shapes": [
        { "type": "box", "center": [1, 2, 3], "halfExtents": [0.1, 0.1, 0.1], "rotation": [0, 90, 0] },
        { "type": "sphere", "radius": 2, "material": "ice" },
        { "type": "capsule", "radius": 1, "halfHeight": 0.5 },
        { "type": "hull", "points": [[0, 1, 2]] },
        { "type": "mesh", "node": "Keel" },
        { "type": "auto", "method": "hulls" },
      ] },
      { "op": "set", "owner": "a", "state": null, "wasTrigger": null, "material": null, "shapes": null },
      { "op": "disable", "where": { "state": "solid" } },
      { "op": "enable", "owner": "a", "compiled": { "$type": "dh.collider", "generated": true } },
      { "op": "remove", "owner": "a", "compiled": { "state": "off", "wasTrigger": true,
        "material": "wood", "shapes": [{ "type": "mesh" }, { "type": "mesh", "auto": true }] } },
      { "op": "renameMaterial", "from": "a", "to": "b" },
      { "op": "tidy", "owner": "a" }, // the last
    ]"#;
    assert_eq!(Edit::parse_list(written).unwrap(), built);
    assert_eq!(Edit::parse_list(serde_json::to_string(&built).unwrap()).unwrap(), built);
}

#[test]
fn a_built_edit_is_held_to_the_rules_of_a_parsed_one() {
    let set = |shape: Shape| Edit::set("collision").with_shapes([shape]);
    let compiled = Compiled::generated(Collider::default());
    let refusals = [
        (set(Shape::sphere([0; 3], f32::NAN)), Code::BadNumber),
        (set(Shape::cuboid([0; 3], [1; 3]).with_rotation([f64::INFINITY; 3])), Code::BadNumber),
        (set(Shape::hull([[f64::NAN; 3]])), Code::BadNumber),
        (set(Shape::capsule([0; 3], 1, -1)), Code::BadSize),
        (Edit::disable("collision").with_material("ice"), Code::BadEdit),
        (Edit::remove(Filter::new()).with_compiled(compiled), Code::BadEdit),
    ];
    for (edit, code) in refusals {
        let mut map = Map::parse(RECORD).unwrap();
        assert_eq!(map.apply([&edit]).unwrap_err().code(), code, "{edit:?}");
        assert_eq!(map.text(), RECORD);
    }
}

#[test]
fn an_edits_file_lists_every_fault_with_its_edit_and_line() {
    let error = Edit::parse_list(
        r#"[{ "op": "disable", "owner": "a", "state": "off" },
            { "op": "enable", "owner": "a" },
            { "op": "set", "Material": "m", "state": "on" }]"#,
    );
    let error = error.unwrap_err();
    let found = error.diagnostics().iter();
    let found = found.map(|d| (d.code(), d.edit_index().unwrap(), d.location().unwrap().line()));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            (Code::UnknownField, 0, 1),
            (Code::MissingField, 2, 3),
            (Code::KeyCase, 2, 3),
            (Code::UnknownValue, 2, 3),
        ]
    );
}

#[test]
fn l8_a_new_shape_takes_the_line_ending_beside_it() {
    let before = RECORD.replace("12.5] },\n", "12.5] },\r\n");
    let mut map = Map::parse(&before).unwrap();
    let mut shapes = map.owner("collision").unwrap().collider().unwrap().unwrap().shapes().to_vec();
    shapes.insert(1, Shape::auto(Method::Default));
    map.apply([Edit::set("collision").with_shapes(shapes)]).unwrap();
    assert_eq!(map.text(), before.replace("\r\n", "\r\n      { \"type\": \"auto\" },\r\n"));
}

#[test]
fn no_shape_is_written_deeper_than_a_file_may_nest() {
    let record = r#"{ "$type": "object", "id": "a", "components": [{ "$type": "dh.collider", "shapes": [] }] }"#;
    let save = |arrays: usize| {
        let mut map =
            Map::parse(["[".repeat(arrays), record.into(), "]".repeat(arrays)].concat()).unwrap();
        let outcome = map.apply([Edit::set("a").with_shapes([Shape::sphere([0; 3], 1)])]);
        Map::parse(map.text()).expect("the map opens again");
        outcome
    };
    assert_eq!(
        [122, 123].map(|arrays| save(arrays).err().map(|error| error.code())),
        [None, Some(Code::TooDeep)]
    );
}

#[test]
fn thousands_of_shuffled_shapes_keep_their_lines_and_comments() {
    let radius = |index: u32| if index.is_multiple_of(10) { 1 } else { index + 1 };
    let text = |order: &[u32]| {
        let line = |&index| {
            let (radius, comment) = (radius(index), format!("  // #{index}"));
            let comment = if radius == 1 { "" } else { &comment };
            format!("  {{ \"type\": \"sphere\",  \"radius\": {radius}.0 }},{comment}\n")
        };
        let lines: String = order.iter().map(line).collect();
        let head = r#"{ "$type": "object", "name": "it", "components": [{ "$type": "dh.collider""#;
        format!("{head}, \"shapes\": [\n{lines}] }}] }}\n")
    };
    let mut order: Vec<u32> = (0..3000).collect();
    let old = text(&order);
    fastrand::Rng::with_seed(7).shuffle(&mut order);

    let mut map = Map::parse(&old).unwrap();
    let shapes = order.iter().map(|&index| Shape::sphere([0; 3], radius(index)));
    let changes = map.apply([Edit::set("it").with_shapes(shapes)]).unwrap();
    assert_eq!(map.text(), text(&order));
    assert_eq!(replayed(&old, changes.text_edits()), map.text());
}
