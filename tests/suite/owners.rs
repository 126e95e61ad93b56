//! `Map`, `Owner` and `Filter`: finding owners, and reading what they collide with.

use dhmap::{Code, Collider, Edit, Filter, Map, Method, OwnerKind, Shape, ShapeKind, State};

const MAP: &str = r#"{ "a/b": [
  { "$type": "object", "id": "O-1", "name": "gull" },
  { "$type": "object", "name": "buoy", "components": [{ "$type": "dh.collider", "state": "off",
    "wasTrigger": true, "shapes": [{ "type": "sphere", "radius": 1, "material": "iron" }] }] },
  { "$type": "boxBrush", "name": "pier", "size": [8, 1, 3], "material": "wood" },
  { "$type": "boxBrush", "name": "pier-2", "size": [2, 2, 2], "material": "wood", "components": [
    { "$type": "dh.collider", "state": "trigger", "shapes": [{ "type": "auto", "material": "ice" }] }] },
  { "$type": "world", "name": "world", "children": [
    { "path": "Dock/Lamp" },
    { "path": "Ship", "components": [{ "$type": "dh.collider", "material": "wood" }] },
    { "$type": "object", "name": "nested" }
  ] },
  { "$type": "sound", "name": "bell" }
] }"#;

fn map() -> Map {
    MAP.parse().unwrap()
}

/// The part, or else the name, of each owner that a filter selects.
fn selected(filter: Filter) -> String {
    assert_eq!(filter.to_string().parse::<Filter>().unwrap(), filter);
    let map = map();
    let owners = map.owners().filter(|owner| owner.matches(&filter));
    let names = owners.map(|owner| owner.part().unwrap_or(&owner.name().unwrap()).to_owned());
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn owners_come_in_the_order_of_the_text_with_their_addresses() {
    let map = map();
    let describe = |owner: dhmap::Owner<'_>| {
        let address = owner.address().unwrap();
        assert_eq!(map.owner(&address).unwrap().pointer(), owner.pointer());
        format!("{} {address} {}", owner.kind(), owner.pointer().unwrap())
    };
    assert_eq!(
        map.owners().map(describe).collect::<Vec<_>>(),
        [
            "object O-1 /a~1b/0",
            "object buoy /a~1b/1",
            "brush pier /a~1b/2",
            "brush pier-2 /a~1b/3",
            "part world: Dock/Lamp /a~1b/4/children/0",
            "part world: Ship /a~1b/4/children/1",
            "object nested /a~1b/4/children/2",
        ]
    );
}

#[test]
fn an_address_is_an_id_in_any_case_a_name_or_any_part() {
    let map = map();
    assert_eq!(map.owner("o-1").unwrap().name().unwrap(), "gull");
    assert_eq!(map.owner("gull").unwrap().id().unwrap(), "O-1");
    let part = map.owner(("world", "Never/Seen")).unwrap();
    assert_eq!(
        (part.kind(), part.pointer(), part.collider().unwrap()),
        (OwnerKind::Part, None, None)
    );
    assert_eq!(map.owner("gul").unwrap_err().code(), Code::UnknownOwner);
    assert_eq!(map.owner("bell").unwrap_err().code(), Code::NotAnOwner);
}

#[test]
fn the_effective_collider_fills_in_what_the_map_alone_decides() {
    let map = map();
    let both =
        |owner: dhmap::Owner<'_>| (owner.collider().unwrap(), owner.effective_collider().unwrap());
    let wooden = Collider::default().with_material("wood");
    assert_eq!(both(map.owner("gull").unwrap()), (None, None));
    assert_eq!(both(map.owner(("world", "Dock/Lamp")).unwrap()), (None, None));
    assert_eq!(
        both(map.owner(("world", "Ship")).unwrap()),
        (Some(wooden.clone()), Some(wooden.clone()))
    );

    let exact = wooden.with_shapes([Shape::cuboid([0; 3], [4.0, 0.5, 1.5])]);
    assert_eq!(both(map.owner("pier").unwrap()), (None, Some(exact)));

    let trigger = |shape: Shape| {
        Some(
            Collider::default()
                .with_state(State::Trigger)
                .with_shapes([shape.with_material("ice")]),
        )
    };
    assert_eq!(
        both(map.owner("pier-2").unwrap()),
        (trigger(Shape::auto(Method::Default)), trigger(Shape::cuboid([0; 3], [1; 3])))
    );
}

#[test]
fn a_collider_that_cannot_be_read_says_where_and_whose() {
    let map = Map::parse(MAP.replace(r#""off""#, r#""of""#)).unwrap();
    let error = map.owner("buoy").unwrap().collider().unwrap_err();
    let found = &error.diagnostics()[0];
    assert_eq!((found.code(), found.owner()), (Code::UnknownValue, Some("buoy")));
    assert_eq!(&map.text()[found.location().unwrap().range()], r#""of""#);
}

#[test]
fn owners_are_found_anew_after_a_general_edit() {
    let mut map = map();
    map.apply([Edit::disable("pier")]).unwrap();
    map.document_mut().set("/a~1b/2/name", "jetty").unwrap();
    map.document_mut().remove("/a~1b/0").unwrap();
    assert_eq!(map.owner("pier").unwrap_err().code(), Code::UnknownOwner);
    assert_eq!(map.owner("jetty").unwrap().pointer().unwrap(), "/a~1b/1");
}

#[test]
fn a_map_is_whole_and_usable_after_a_refused_batch() {
    let mut map = map();
    let error = map.apply([Edit::add(("world", "Keel")), Edit::disable("gull")]).unwrap_err();
    let found = &error.diagnostics()[0];
    assert_eq!((found.edit_index(), found.owner()), (Some(1), Some("gull")));
    assert_eq!(map.text(), MAP);
    assert_eq!(map.owner(("world", "Keel")).unwrap().pointer(), None);

    map.apply([Edit::enable("buoy")]).unwrap();
    assert_eq!(map.owner("buoy").unwrap().collider().unwrap().unwrap().state(), State::Trigger);
}

#[test]
fn a_fault_in_the_compiled_map_is_said_to_be_there() {
    let mut map = map().with_compiled(Map::parse(MAP.replace(r#""trigger""#, "1")).unwrap());
    let error = map.apply([Edit::remove("pier-2")]).unwrap_err();
    assert!(error.to_string().contains("in the compiled map, line 7: `state`"), "{error}");
}

#[test]
fn each_condition_selects_with_defaults_filled_in() {
    let all = Filter::new;
    assert_eq!(selected(all()), "gull buoy pier pier-2 Dock/Lamp Ship nested");
    assert_eq!(selected(all().with_kind(OwnerKind::Object)), "gull buoy nested");
    assert_eq!(selected(all().with_has_collider(true)), "buoy pier-2 Ship");
    assert_eq!(selected(all().with_has_collider(false)), "gull pier Dock/Lamp nested");
    assert_eq!(selected(all().with_state(State::Solid)), "pier Dock/Lamp Ship");
    assert_eq!(selected(all().with_state(State::Trigger)), "pier-2");
    assert_eq!(selected(all().with_material("wood")), "pier pier-2 Ship");
    assert_eq!(selected(all().with_material("iron")), "buoy");
    assert_eq!(selected(all().with_shape(ShapeKind::Sphere)), "buoy");
    assert_eq!(selected(all().with_shape(ShapeKind::Box)), "pier pier-2");
    assert_eq!(selected(all().with_shape(ShapeKind::Auto)), "pier pier-2 Dock/Lamp Ship");
    assert_eq!(selected(all().with_material("wood").with_kind(OwnerKind::Part)), "Ship");
}

#[test]
fn globs_match_whole_names_in_their_letter_case() {
    let named = |glob| selected(Filter::new().with_name(glob).unwrap());
    assert_eq!(named("pier"), "pier");
    assert_eq!(named("pier-[0-9]"), "pier-2");
    assert_eq!(named("{gull,b?oy}"), "gull buoy");
    assert_eq!(named("w*"), "Dock/Lamp Ship");
    assert_eq!([named("Pier*"), named(r"pier\*")], ["", ""]);
    assert_eq!(selected(Filter::new().with_part("*p").unwrap()), "Dock/Lamp Ship");
    assert_eq!(Filter::new().with_part("[a").unwrap_err().code(), Code::BadEdit);
}
