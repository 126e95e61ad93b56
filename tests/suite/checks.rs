//! Everything that `check` looks for. In each text, a `§` stands before every place that is reported.

use dhmap::Code::{self, *};
use dhmap::Map;

/// The record and the part that a finding names.
type Blame<'a> = (Option<&'a str>, Option<&'a str>);

const IT: Blame<'_> = (Some("it"), None);
const HULL: Blame<'_> = (Some("it"), Some("Hull"));
const NOBODY: Blame<'_> = (None, None);

#[track_caller]
fn assert_finds(marked: &str, codes: &[Code], blame: Blame<'_>) {
    let places = marked.lines().zip(1..).flat_map(|(line, number)| {
        let columns = line.chars().enumerate().filter(|(_, c)| *c == '§').map(|(index, _)| index);
        columns.enumerate().map(move |(marks, index)| (number, index - marks + 1))
    });
    assert_eq!(places.clone().count(), codes.len(), "{marked}");
    let wanted: Vec<_> = codes.iter().zip(places).map(|(code, at)| (*code, at, blame)).collect();

    for newline in ["\n", "\r\n", "\r"] {
        let found = Map::parse(marked.replace('§', "").replace('\n', newline)).unwrap().check();
        let summary = found.iter().map(|found| {
            assert!(found.hint().is_some(), "{found}");
            let place = found.location().unwrap();
            (found.code(), (place.line(), place.column()), (found.owner(), found.part()))
        });
        assert_eq!(summary.collect::<Vec<_>>(), wanted, "{marked}");
    }
}

#[derive(Clone, Copy)]
enum On {
    Object,
    Brush,
    Part,
}
use On::*;

/// Checks each kind of owner with these members.
#[track_caller]
fn owner(kinds: &[On], members: &str, codes: &[Code]) {
    for kind in kinds {
        let (record, blame) = match kind {
            Object => (format!(r#""$type": "object", {members}"#), IT),
            Brush if members.starts_with(r#""size""#) => {
                (format!(r#""$type": "boxBrush", {members}"#), IT)
            }
            Brush => (format!(r#""$type": "boxBrush", "size": [1, 1, 1], {members}"#), IT),
            Part => (
                format!(r#""$type": "world", "children": [{{ "path": "Hull", {members} }}]"#),
                HULL,
            ),
        };
        let map = format!(
            "{{ \"materials\": {{ \"wood\": 1 }}, \"all\": [\n/* é */ {{ \"name\": \"it\", {record} }}] }}"
        );
        assert_finds(&map, codes, blame);
    }
}

const ALL: &[On] = &[Object, Brush, Part];

#[track_caller]
fn collider(fields: &str, codes: &[Code]) {
    owner(ALL, &format!("\"components\": [\n  {{ \"$type\": \"dh.collider\", {fields} }}]"), codes);
}

#[track_caller]
fn shape(fields: &str, codes: &[Code]) {
    collider(&format!(r#""shapes": [{{ {fields} }}]"#), codes);
}

#[test]
fn a_shape_has_only_the_fields_that_its_type_owns() {
    let fields = [
        ("center", "[0, 0, 0]", "box sphere capsule"),
        ("halfExtents", "[1, 1, 1]", "box"),
        ("rotation", "[0, 0, 0]", "box capsule"),
        ("radius", "1", "sphere capsule"),
        ("halfHeight", "0", "capsule"),
        ("points", "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]", "hull"),
        ("node", r#""Keel""#, "mesh"),
        ("method", r#""box""#, "auto"),
        ("material", r#""wood""#, "box sphere capsule hull mesh auto"),
    ];
    for kind in ["box", "sphere", "capsule", "hull", "mesh", "auto"] {
        let mark = |owners: &str| if owners.contains(kind) { "" } else { "§" };
        let members =
            fields.map(|(key, value, owners)| format!(r#"{}"{key}": {value}"#, mark(owners)));
        let members = members.join(", ");
        let list = format!(r#""shapes": [{{ "type": "{kind}", {members} }}]"#);
        let codes = vec![UnknownField; members.matches('§').count()];
        owner(&[Part], &format!(r#""components": [{{ "$type": "dh.collider", {list} }}]"#), &codes);
    }
}

#[test]
fn required_fields_are_demanded() {
    collider(r#""shapes": [§{}, §{ "type": "box" }, §{ "type": "hull" }]"#, &[MissingField; 3]);
    collider(r#""shapes": [§{ "type": "sphere" }]"#, &[MissingField]);
    collider(r#""shapes": [§{ "type": "capsule", "radius": 1 }]"#, &[MissingField]);
    collider(r#""shapes": [§{ "type": "capsule", "halfHeight": 1 }]"#, &[MissingField]);
    let unaddressed = r#"{ "$type": "world", "id": "it", "children": [§{ "components": [{ "$type": "dh.collider" }] }] }"#;
    assert_finds(unaddressed, &[MissingField], IT);
}

#[test]
fn unknown_words_and_members_are_named() {
    shape(r#""type": §"cone""#, &[UnknownValue]);
    shape(r#""type": §"Box""#, &[UnknownValue]);
    shape(r#""type": "auto", "method": §"hull""#, &[UnknownValue]);
    collider(r#""state": §"on", §"layer": 1"#, &[UnknownValue, UnknownField]);
}

#[test]
fn values_have_their_types() {
    collider(
        r#""state": §1, "wasTrigger": §"true", "material": §null, "shapes": §{}"#,
        &[WrongType; 4],
    );
    collider(r#""shapes": [§"box", { "type": §1 }]"#, &[WrongType; 2]);
    shape(r#""type": "sphere", "center": §0, "radius": §"1", "material": §1"#, &[WrongType; 3]);
    shape(r#""type": "hull", "points": [§1, [0, §null, 0]]"#, &[WrongType; 2]);
    shape(r#""type": "mesh", "node": §[]"#, &[WrongType]);
    shape(r#""type": "sphere", "radius": §1e999"#, &[BadNumber]);
    owner(ALL, r#""components": §{}"#, &[WrongType]);
    assert_finds(r#"{ "$type": "world", "id": "it", "children": §{} }"#, &[WrongType], IT);
    assert_finds(r#"{ "materials": §[] }"#, &[WrongType], NOBODY);
}

#[test]
fn a_vector_has_three_numbers() {
    shape(
        r#""type": "box", "center": §[], "halfExtents": §[1, 1], "rotation": §[0, 0, 0, 1]"#,
        &[BadVector; 3],
    );
    shape(r#""type": "hull", "points": [[0, 0, 0], §[1, 1]]"#, &[BadVector]);
    owner(&[Brush], r#""size": §[1, 1]"#, &[BadVector]);
}

#[test]
fn sizes_are_positive() {
    shape(r#""type": "box", "halfExtents": §[1, 0, 1]"#, &[BadSize]);
    shape(r#""type": "sphere", "radius": §-0.0"#, &[BadSize]);
    shape(r#""type": "capsule", "radius": §-1, "halfHeight": §-1e-9"#, &[BadSize; 2]);
    shape(r#""type": "capsule", "center": [-1, 0, 0], "radius": 1e-9, "halfHeight": 0"#, &[]);
    owner(&[Brush], r#""size": §[1, -1, 1]"#, &[BadSize]);
    owner(&[Object, Part], r#""size": 0"#, &[]);
}

#[test]
fn one_fault_in_a_shape_hides_no_other() {
    shape(r#""type": "box", "center": §[0], "halfExtents": §[0, 1, 1]"#, &[BadVector, BadSize]);
    shape(
        r#""type": "capsule", "radius": §0, "halfHeight": §"1", §"auto": true"#,
        &[BadSize, WrongType, CompilerMark],
    );
    shape(r#""type": "sphere", "center": §[0], "radius": §0"#, &[BadVector, BadSize]);
    shape(r#""type": §"cone", "material": §"oak""#, &[UnknownValue, UnknownMaterial]);
}

#[test]
fn materials_are_slots_where_the_map_has_its_own() {
    collider(
        r#""material": §"Wood", "shapes": [{ "type": "auto", "material": §"oak" }]"#,
        &[UnknownMaterial; 2],
    );
    let record =
        r#""$type": "object", "components": [{ "$type": "dh.collider", "material": "oak" }]"#;
    assert_finds(&format!("{{ {record} }}"), &[], NOBODY);
    assert_finds(&format!(r#"{{ "materials": {{}}, "inherits": "base", {record} }}"#), &[], NOBODY);
}

#[test]
fn the_compilers_marks_are_errors_whatever_they_say() {
    collider(
        r#"§"generated": false, "shapes": [{ "type": "auto", §"auto": true }]"#,
        &[CompilerMark; 2],
    );
}

#[test]
fn only_owners_have_colliders() {
    for kind in ["light", "instance"] {
        let record = format!(
            r#"{{ "$type": "{kind}", "id": "it", "components": [{{ "$type": §"dh.collider" }}] }}"#
        );
        assert_finds(&record, &[NotAnOwner], IT);
    }
}

#[test]
fn a_trigger_needs_one_box() {
    let check = |kinds: &[On], collider: &str, is_sound: bool| {
        let (mark, codes) = if is_sound { ("", &[][..]) } else { ("§", &[TriggerShape][..]) };
        owner(
            kinds,
            &format!(r#""components": [{{ "$type": {mark}"dh.trigger" }}, {collider}]"#),
            codes,
        );
    };
    let with = |shapes: &str| format!(r#"{{ "$type": "dh.collider", "shapes": [{shapes}] }}"#);
    let cube = r#"{ "type": "box", "halfExtents": [1, 1, 1] }"#;
    check(ALL, &with(cube), true);
    check(ALL, &with(r#"{ "type": "auto", "method": "box" }"#), true);
    check(ALL, &with(""), false);
    check(ALL, &with(&[cube, &cube.replace("1]", "2]")].join(",")), false);
    check(ALL, &with(r#"{ "type": "sphere", "radius": 1 }"#), false);
    for automatic in ["", r#"{ "$type": "dh.collider" }"#, &with(r#"{ "type": "auto" }"#)] {
        check(&[Brush], automatic, true);
        check(&[Object, Part], automatic, false);
    }
}

#[test]
fn a_touch_connection_needs_a_trigger() {
    owner(ALL, r#""connections": [{ "output": §"onStartTouch" }]"#, &[MissingTrigger]);
    owner(ALL, r#""connections": { §"onStartTouch": [] }"#, &[MissingTrigger]);
    owner(ALL, r#""connections": [{ "output": "onUse" }], "note": "onStartTouch""#, &[]);
    owner(
        &[Brush],
        r#""connections": ["onStartTouch"], "components": [{ "$type": "dh.trigger" }]"#,
        &[],
    );
}

#[test]
fn a_repeated_key_is_ambiguous_anywhere() {
    collider(r#""state": "off", §"st\u0061te": "off""#, &[RepeatedKey]);
    owner(ALL, r#""tags": [{ "a": 1, §"a": 1, "A": 1 }]"#, &[RepeatedKey]);
    let many: String = (0..20).map(|key| format!(r#""{key}": 0, "#)).collect();
    assert_finds(&format!(r#"{{ {many} §"0": 0, §"19": 0 }}"#), &[RepeatedKey; 2], NOBODY);
}

#[test]
fn a_known_key_in_another_letter_case_is_ambiguous() {
    collider(r#"§"State": "off", §"wastrigger": true"#, &[KeyCase; 2]);
    shape(r#""type": "box", §"halfextents": [1, 1, 1]"#, &[KeyCase]);
    shape(r#"§"Type": "box""#, &[KeyCase]);
    owner(ALL, r#"§"Components": [], §"Connections": []"#, &[KeyCase; 2]);
    owner(ALL, r#""components": [{ §"$Type": "dh.collider" }]"#, &[KeyCase]);
    owner(&[Brush], r#"§"ID": "b", §"Size": [1, 1, 1], §"Material": "wood""#, &[KeyCase; 3]);
    owner(&[Part], r#"§"Path": "Keel""#, &[KeyCase]);
    assert_finds(r#"{ §"Materials": {}, "all": [{ §"$TYPE": "object" }] }"#, &[KeyCase; 2], NOBODY);
}

#[test]
fn two_of_one_thing_are_ambiguous() {
    let two = r#""components": [{ "$type": "dh.collider" }, { "$type": §"dh.collider" }]"#;
    owner(ALL, two, &[DuplicateCollider]);
    let overrides = r#"{ "$type": "world", "name": "it", "children": [{ "path": "Hull" }, { "path": "hull" }, { "path": §"Hull" }] }"#;
    assert_finds(overrides, &[DuplicateOverride], HULL);
    let ids = r#"[{ "$type": "light", "id": "Ä", "name": "it" }, { "$type": "object", "id": §"ä", "name": "it" }]"#;
    assert_finds(ids, &[DuplicateId], IT);
}

#[test]
fn a_hull_that_encloses_nothing_is_a_warning() {
    let hull =
        |points: &str, codes| shape(&format!(r#""type": "hull", "points": {points}"#), codes);
    hull("§[[0, 0, 0], [1, 0, 0], [0, 1, 0]]", &[DegenerateHull]);
    hull("§[[1, 1, 1], [1, 1, 1], [1, 1, 1], [1, 1, 1]]", &[DegenerateHull]);
    hull("§[[0, 0, 0], [1, 1, 1], [2, 2, 2], [3, 3, 3]]", &[DegenerateHull]);
    hull("§[[1, 0, 0], [0, 1, 0], [0, 0, 1], [0.1, 0.2, 0.7]]", &[DegenerateHull]);
    hull("[[0, 0, 0], [100, 0, 0], [0, 0, 100], [0, 0.01, 0]]", &[]);
    hull("[[900, 0, 0], [900.001, 0, 0], [900, 0.001, 0], [900, 0, 0.001]]", &[]);
}

#[test]
fn was_trigger_beside_anything_but_off_is_a_warning() {
    collider(r#"§"wasTrigger": false"#, &[StrayWasTrigger]);
    collider(r#""state": "trigger", §"wasTrigger": true"#, &[StrayWasTrigger]);
    collider(r#""state": "off", "wasTrigger": true"#, &[]);
}

#[test]
fn a_mesh_off_a_part_is_a_warning() {
    let mesh = r#""components": [{ "$type": "dh.collider", "shapes": [{ "type": §"mesh" }] }]"#;
    owner(&[Object, Brush], mesh, &[MeshOffPart]);
    owner(&[Part], &mesh.replace('§', ""), &[]);
}

#[test]
fn a_name_that_is_nearly_a_known_one_is_a_warning() {
    for name in ["dh.colider", "dh.Collider", "dh.colliders", "dh.colidor", "collider", "dh.triger"]
    {
        owner(ALL, &format!(r#""components": [{{ "$type": §"{name}" }}]"#), &[NearMiss]);
    }
    for name in ["boxbrush", "box_brush", "Object", "objcet", "instanse"] {
        assert_finds(&format!(r#"{{ "$type": §"{name}", "id": "it" }}"#), &[NearMiss], IT);
    }
    owner(ALL, r#"§"componets": [], §"component": [], §"conections": []"#, &[NearMiss; 3]);
    owner(ALL, r#""components": [{ §"$tpye": "dh.collider" }]"#, &[NearMiss]);
    owner(&[Object, Brush], r#"§"Position": 1, §"rotaton": 1, §"nmae": 1"#, &[NearMiss; 3]);
    assert_finds(r#"{ §"materails": {} }"#, &[NearMiss], NOBODY);
}

#[test]
fn other_words_are_no_near_misses() {
    let keys = r#""game": 1, "side": 1, "location": 1, "positions": 1, "collections": 1, "type": 1, "patch": 1, "": 1"#;
    owner(ALL, keys, &[]);
    owner(
        ALL,
        r#""components": [{ "$type": "dh.light", "type": 1, "state": 1 }, { "$type": "dh.collision" }]"#,
        &[],
    );
    assert_finds(r#"{ "$type": "boxBrush", "size": [1, 1, 1], "material": "wood" }"#, &[], NOBODY);
    assert_finds(
        r#"[{ "$type": "sound" }, { "$type": "" }, §{ "type": "object" }]"#,
        &[MissingType],
        NOBODY,
    );
}

#[test]
fn a_brushs_own_material_has_to_be_a_slot() {
    owner(&[Brush], r#""material": §"wod""#, &[UnknownBrushMaterial]);
    owner(&[Brush], r#""material": "wood""#, &[]);
    owner(&[Object, Part], r#""material": "wod""#, &[]);
}

#[test]
fn a_transform_has_to_be_what_draw_needs() {
    let faulty = r#""position": §[1, 2], "rotation": [0, §"9", 0]"#;
    owner(&[Object, Brush], faulty, &[BadTransform; 2]);
    owner(&[Object], r#""scale": §2, "position": [§1e999, 0, 0]"#, &[BadTransform; 2]);
    owner(&[Brush], r#""scale": 2, "position": [1, 2, 3]"#, &[]);
    assert_finds(r#"{ "$type": "sound", "id": "it", "position": §null }"#, &[BadTransform], IT);
}

#[test]
fn a_connection_has_to_name_a_record() {
    owner(
        ALL,
        r#""connections": [{ "target": "it" }, { "target": §"It" }, { "target": 1 }]"#,
        &[UnknownTarget],
    );
    let relay = r#"{ "$type": "relay", "id": "it", "connections": [{ "target": "IT" }, { "target": §"x" }] }"#;
    assert_finds(relay, &[UnknownTarget], IT);
}

#[test]
fn overrides_that_all_lack_the_part_key_are_told_of_once() {
    let world =
        |entries: &str| format!(r#"{{ "$type": "world", "name": "it", "children": [{entries}] }}"#);
    let first = world(r#"{ "enabled": false }, { "note": 1, §"node": "a" }, { "node": "b" }"#);
    assert_finds(&format!("[{first}, {}]", world(r#"{ "node": "c" }"#)), &[MissingPartKey], IT);
    assert_finds(&world(r#"{ "node": "a" }, { "path": "b" }"#), &[], IT);
    assert_finds(
        &world(r#"{ "target": "a" }, { "path": §"a" }"#),
        &[DuplicateOverride],
        (Some("it"), Some("a")),
    );
}

#[test]
fn only_the_first_unknown_names_cost_a_suggestion() {
    let brush = |number| {
        format!(
            r#"{{ "$type": "boxBrush", "size": [1, 1, 1{number}], "material": "planks{number}" }}"#
        )
    };
    let brushes: Vec<_> = (0..101).chain([0]).map(brush).collect();
    let text = format!(r#"{{ "materials": {{ "planks": 1 }}, "all": [{}] }}"#, brushes.join(","));
    let mut found = Map::parse(text).unwrap().check();
    assert_eq!(found.remove(101).code(), CoincidentSolids);
    let hints: Vec<_> = found[99..].iter().filter_map(|found| found.hint()).collect();
    assert_eq!(
        hints,
        ["did you mean `planks`?", "add it to the map's `materials`", "did you mean `planks`?"]
    );
}
