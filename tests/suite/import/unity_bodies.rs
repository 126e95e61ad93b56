//! What a collider takes from the components and tags above it.

use super::scene::{RIGIDBODY, component, crate_at, import};
use super::told;

const ARTICULATION: u32 = 171_741_748;
const CHARACTER: u32 = 143;

/// A crate named `name` below the one with the id `parent`, with components.
fn part(id: i64, name: &str, parent: Option<i64>, components: &[(u32, &str)]) -> String {
    let components = (id + 3..).zip(components).map(|(at, it)| component(it.0, at, id, it.1));
    crate_at(id, name, parent.map_or(0, |it| it + 1), 0.0, "") + &components.collect::<String>()
}

#[test]
fn only_the_immovable_root_of_an_articulation_stands_still() {
    let (fixed, free) = ([(ARTICULATION, "m_Immovable: 1")], [(ARTICULATION, "m_Immovable: 0")]);
    let scene = [
        part(10, "Base", None, &fixed),
        part(20, "Plate", Some(10), &[]),
        part(30, "Arm", Some(20), &fixed),
        part(40, "Hand", Some(30), &[(RIGIDBODY, "m_IsKinematic: 1")]),
        part(50, "Rover", None, &free),
        part(60, "Statue", None, &[(ARTICULATION, "m_Enabled: 0; m_Immovable: 0")]),
    ];
    assert_eq!(
        told(&import(&scene.concat())),
        [
            "Base (BoxCollider): -",
            "Base/Plate (BoxCollider): -",
            "Base/Plate/Arm (BoxCollider): an ArticulationBody moves it",
            "Base/Plate/Arm/Hand (BoxCollider): an ArticulationBody moves it",
            "Rover (BoxCollider): an ArticulationBody moves it",
            "Statue (BoxCollider): -",
        ]
    );
}

#[test]
fn a_character_moves_everything_below_it() {
    let kinematic = (RIGIDBODY, "m_IsKinematic: 1");
    let scene = [
        part(10, "Room", None, &[]),
        part(20, "Hero", Some(10), &[(CHARACTER, "m_Enabled: 1"), kinematic]),
        part(30, "Sword", Some(20), &[kinematic]),
    ];
    assert_eq!(
        told(&import(&scene.concat())),
        [
            "Room (BoxCollider): -",
            "Room/Hero (BoxCollider): a CharacterController moves it",
            "Room/Hero (CharacterController): it is not level geometry",
            "Room/Hero/Sword (BoxCollider): a CharacterController moves it",
        ]
    );
}

#[test]
fn what_is_under_the_tag_editor_only_is_in_no_build() {
    let tagged =
        |text: String, tag| text.replace("m_Name", &format!("m_TagString: {tag}\n  m_Name"));
    let scene = [
        tagged(part(10, "Room", None, &[]), "Untagged"),
        tagged(part(20, "Guide", Some(10), &[]), "EditorOnly"),
        tagged(part(30, "Ruler", Some(20), &[]), "Untagged"),
    ];
    assert_eq!(
        told(&import(&scene.concat())),
        [
            "Room (BoxCollider): -",
            "Room/Guide (BoxCollider): it is under the tag EditorOnly, and so in no build",
            "Room/Guide/Ruler (BoxCollider): it is under the tag EditorOnly, and so in no build",
        ]
    );
}

#[test]
fn layers_that_a_collider_or_its_body_excludes_are_lost() {
    let excluding =
        |bits: u32| format!("m_ExcludeLayers:;   serializedVersion: 2;   m_Bits: {bits}");
    let scene = [
        crate_at(10, "Wall", 0, 0.0, &excluding(0)),
        crate_at(20, "Fence", 0, 0.0, &excluding(8)),
        crate_at(30, "Ghost", 0, 0.0, &excluding(u32::MAX)),
        part(40, "Lift", None, &[(RIGIDBODY, &format!("m_IsKinematic: 1; {}", excluding(8)))]),
    ];
    assert_eq!(
        told(&import(&scene.concat())),
        [
            "Wall (BoxCollider): -",
            "Fence (BoxCollider): it excludes some layers, and a map has none",
            "Ghost (BoxCollider): it excludes every layer",
            "Lift (BoxCollider): it excludes some layers, and a map has none",
        ]
    );
}
