//! Colliders that are added to an instance of a model, whose file is not read.

use dhmap::Shape;

use super::instance::Instance;
use super::scene::{Project, RIGIDBODY, SPHERE, component, crate_at, guid};
use super::{shapes, tally, told, written};

/// The ids of a model's root GameObject and transform.
const ROOT: [i64; 2] = [919_132_149_155_446_097, -8_679_921_383_154_817_045];
const OLD_ROOT: [i64; 2] = [100_004, 400_004];
const SCALE_IS_ASSUMED: &str = "its model's scale is in the model file, and is taken as 1";

type Changes = Vec<(i64, &'static str, &'static str)>;

/// To 5, 0, 0, and half a turn about Y.
fn moved(id: i64) -> Changes {
    vec![
        (id, "m_LocalPosition.x", "5"),
        (id, "m_LocalPosition.y", "0"),
        (id, "m_LocalPosition.z", "0"),
        (id, "m_LocalRotation.x", "0"),
        (id, "m_LocalRotation.y", "1"),
        (id, "m_LocalRotation.z", "0"),
        (id, "m_LocalRotation.w", "0"),
    ]
}

fn doubled(id: i64) -> Changes {
    ["m_LocalScale.x", "m_LocalScale.y", "m_LocalScale.z"].map(|path| (id, path, "2")).into()
}

/// Asset 5 is a model.
fn project(meta: &str) -> Project {
    let project = Project::new();
    project.write("Assets/Bot.fbx", "Kaydara FBX Binary");
    project.write("Assets/Bot.fbx.meta", format!("guid: {}\nModelImporter:\n{meta}", guid(5)));
    project
}

/// An instance with a ball on its root, and a crate a meter along X that hangs from the root.
fn dressed(source: u32, root: [i64; 2], changes: &Changes) -> String {
    let instance = Instance { id: 500, source, changes, ..Instance::default() };
    instance.text()
        + &instance.stripped(1, 501, root[0])
        + &instance.stripped(4, 502, root[1])
        + &component(SPHERE, 503, 501, "m_Radius: 1")
        + &crate_at(600, "Pack", 502, 1.0, "")
}

fn radius_and_places(shapes: &[Shape]) -> (f64, [f64; 2]) {
    use dhmap::Geometry::{Box, Sphere};
    match [shapes[0].geometry(), shapes[1].geometry()] {
        [Sphere { center, radius, .. }, Box { center: pack, .. }] => {
            (*radius, [center[0], pack[0]])
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn what_hangs_from_a_models_root_is_placed_by_the_overrides() {
    for root in [ROOT, OLD_ROOT] {
        let collision = project("").import(&dressed(5, root, &moved(root[1]))).unwrap();
        assert_eq!(radius_and_places(&shapes(&written(&collision))), (1.0, [5.0, 4.0]));
        let sources = ["Bot (SphereCollider)", "Bot/Pack (BoxCollider)"];
        assert_eq!(told(&collision), sources.map(|it| format!("{it}: {SCALE_IS_ASSUMED}")));

        let changes = [moved(root[1]), doubled(root[1]), vec![(root[0], "m_Name", "Guard")]];
        let collision = project("").import(&dressed(5, root, &changes.concat())).unwrap();
        assert_eq!(radius_and_places(&shapes(&written(&collision))), (2.0, [5.0, 3.0]));
        assert_eq!(told(&collision), ["Guard (SphereCollider): -", "Guard/Pack (BoxCollider): -"]);
    }
}

#[test]
fn an_older_root_is_told_from_a_node_that_is_moved_too() {
    let both = [moved(400_000), moved(OLD_ROOT[1])].concat();
    let count =
        |meta, changes| tally(&project(meta).import(&dressed(5, OLD_ROOT, changes)).unwrap());
    assert_eq!(count("", &both), [0, 0, 2]);
    let ordered = [both.clone(), vec![(OLD_ROOT[1], "m_RootOrder", "0")]].concat();
    assert_eq!(count("", &ordered), [0, 2, 0]);
    let tables = [
        "  fileIDToRecycleName:\n    100004: //RootNode\n    400000: Arm\n    400004: //RootNode\n",
        "  internalIDToNameTable:\n  - first:\n      1: 100004\n    second: //RootNode\n  - first:\n      4: 400004\n    second: //RootNode\n",
    ];
    for meta in tables {
        assert_eq!(count(meta, &both), [0, 2, 0]);
    }
}

#[test]
fn a_root_keeps_its_state_and_takes_the_overrides_of_a_variant() {
    let project = project("");
    project.asset("Assets/Guard.prefab", 6, &dressed(5, ROOT, &moved(ROOT[1])));
    let import = |changes: Changes, more: &str| {
        let instance = Instance { id: 900, source: 6, changes: &changes, ..Instance::default() };
        project.import(&(instance.text() + &instance.stripped(1, 901, 501) + more)).unwrap()
    };
    let scaled = import(doubled(502), "");
    assert_eq!(tally(&scaled), [2, 0, 0]);
    assert_eq!(radius_and_places(&shapes(&written(&scaled))), (2.0, [5.0, 3.0]));
    assert_eq!(tally(&import(doubled(502)[..2].to_vec(), "")), [0, 2, 0]);
    assert_eq!(tally(&import(vec![(501, "m_TagString", "EditorOnly")], "")), [0, 0, 2]);
    assert_eq!(tally(&import(vec![], &component(RIGIDBODY, 902, 901, "m_Mass: 1"))), [0, 0, 2]);
    let off = import(vec![(501, "m_IsActive", "0")], "");
    assert_eq!(super::objects(&written(&off)), ["collision-off: off 2"]);
}

#[test]
fn what_hangs_from_another_node_is_skipped_and_named_by_its_instance() {
    let sources = |source, names: Changes| {
        let scene = dressed(source, [77, 78], &[moved(ROOT[1]), names].concat());
        let collision = project("").import(&scene).unwrap();
        assert_eq!(tally(&collision), [0, 0, 2]);
        collision.entries().iter().map(|it| it.source().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        sources(5, vec![]),
        ["Bot/… (SphereCollider &503)", "Bot/…/Pack (BoxCollider &602)"]
    );
    let names = vec![(77, "m_Name", "Arm"), (ROOT[0], "m_Name", "Guard")];
    assert_eq!(sources(5, names.clone())[0], "Guard/Arm (SphereCollider &503)");
    assert_eq!(sources(9, names)[0], "Guard/Arm (SphereCollider &503)");
    assert_eq!(sources(9, vec![])[0], format!("{}/… (SphereCollider &503)", guid(9)));
}

#[test]
fn a_source_that_is_not_found_places_nothing_unless_its_ids_are_a_models() {
    let import = |root: [i64; 2]| {
        let changes = [moved(root[1]), vec![(root[0], "m_Name", "Cart")]].concat();
        Project::new().import(&dressed(9, root, &changes)).unwrap()
    };
    assert_eq!(tally(&import(ROOT)), [0, 2, 0]);
    for root in [OLD_ROOT, [31, 32]] {
        let why = "its place is in a prefab or model that was not found";
        assert_eq!(told(&import(root))[0], format!("Cart (SphereCollider &503): {why}"));
    }
}
