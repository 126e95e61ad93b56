//! Prefab instances: nesting, overrides, and the three generations of field names.

use dhmap::import::Importer;
use dhmap::{Code, Shape};

use super::instance::Instance;
use super::scene::{
    HEADER, Project, RIGIDBODY, SPHERE, Transform, component, crate_at, guid, node,
};
use super::{assert_refused, objects, shapes, tally, written};

/// The keys for an instance's source, an object's source, and an object's instance.
const GENERATIONS: [[&str; 3]; 3] = [
    ["m_SourcePrefab", "m_CorrespondingSourceObject", "m_PrefabInstance"],
    ["m_SourcePrefab", "m_CorrespondingSourceObject", "m_PrefabInternal"],
    ["m_ParentPrefab", "m_PrefabParentObject", "m_PrefabInternal"],
];

/// Prefab 1 is a crate (10 to 12) with a lid (20 to 22) two meters along X.
fn project() -> Project {
    let project = Project::new();
    let documents = crate_at(10, "Crate", 0, 0.0, "") + &crate_at(20, "Lid", 11, 2.0, "");
    project.asset("Assets/Prefabs/Crate.prefab", 1, &documents);
    project
}

fn unit_box(x: i32, y: i32) -> Shape {
    Shape::cuboid([x, y, 0], [0.5; 3])
}

#[test]
fn instances_take_their_parent_and_overrides_in_every_generation() {
    let changes = [
        (11, "m_LocalPosition.y", "3"),
        (12, "m_Size.x", "4"),
        (22, "m_Center.y", "1"),
        (22, "m_IsTrigger", "1"),
        (20, "m_Name", "Latch"),
        (404, "m_Size.x", "9"),
        (30, "note", "'two\n\n        lines\n\n'"),
    ];
    let first =
        Instance { id: 500, source: 1, parent: 101, changes: &changes, ..Instance::default() };
    let changes = [(20, "m_IsActive", "0")];
    let second = Instance { id: 600, source: 1, changes: &changes, ..Instance::default() };
    let scene = node(100, "Dock", 0, Transform::at(10.0, 0.0, 0.0))
        + &first.text()
        + &first.stripped(4, 501, 21)
        + &crate_at(700, "Added", 501, 1.0, "")
        + &second.text();
    for names in GENERATIONS {
        let renamed = GENERATIONS[0].iter().zip(names);
        let scene = renamed.fold(scene.clone(), |scene, (now, then)| scene.replace(now, then));
        let map = written(&project().import(&scene).unwrap());
        assert_eq!(
            objects(&map),
            ["collision: solid 3", "collision-off: off 1", "collision-trigger-Latch: trigger 1"]
        );
        let stretched = Shape::cuboid([10, 3, 0], [2.0, 0.5, 0.5]);
        let expected =
            [stretched, unit_box(0, 0), unit_box(13, 3), unit_box(2, 0), unit_box(12, 4)];
        assert_eq!(shapes(&map), expected);
    }
}

#[test]
fn an_override_reaches_into_a_nested_instance_and_wins_over_the_inner_one() {
    let (project, id) = (project(), -7_000_000_000_000_000_001);
    let changes = [(11, "m_LocalPosition.y", "1"), (21, "m_LocalPosition.y", "1")];
    let inner = Instance { id, source: 1, parent: 31, changes: &changes, ..Instance::default() };
    let stack = node(30, "Stack", 0, Transform::at(0.0, 0.0, 0.0))
        + &inner.text()
        + &inner.stripped(4, 77, 11);
    project.asset("Assets/Stack.prefab", 2, &stack);

    // The crate's root has a stripped document in the stack, and its lid has none.
    let changes =
        [(77, "m_LocalPosition.x", "5"), ((id ^ 21) & i64::MAX, "m_LocalPosition.y", "8")];
    let outer = Instance { id: 500, source: 2, changes: &changes, ..Instance::default() };
    let untouched = Instance { id: 600, source: 2, ..Instance::default() };
    let map = written(&project.import(&(outer.text() + &untouched.text())).unwrap());
    assert_eq!(shapes(&map), [unit_box(5, 1), unit_box(7, 9), unit_box(0, 1), unit_box(2, 2)]);
}

#[test]
fn an_instance_can_lose_and_gain_components_and_objects() {
    let instance = |removed| Instance { id: 500, source: 1, removed, ..Instance::default() };
    let import = |scene: String| shapes(&written(&project().import(&scene).unwrap()));
    assert_eq!(import(instance(&[("m_RemovedComponents", 12)]).text()), [unit_box(2, 0)]);
    assert_eq!(import(instance(&[("m_RemovedGameObjects", 20)]).text()), [unit_box(0, 0)]);
    assert_eq!(import(instance(&[("m_RemovedGameObjects", 10)]).text()), []);

    let lid = instance(&[]).text() + &instance(&[]).stripped(1, 501, 20);
    assert_eq!(
        import(lid.clone() + &component(SPHERE, 502, 501, "m_Radius: 3")),
        [unit_box(0, 0), unit_box(2, 0), Shape::sphere([2, 0, 0], 3)]
    );
    assert_eq!(import(lid + &component(RIGIDBODY, 502, 501, "m_IsKinematic: 0")), [unit_box(0, 0)]);
}

#[test]
fn an_override_can_give_a_material() {
    let material = format!("{{fileID: 13400000, guid: {}, type: 2}}", guid(9));
    let changes = [(22, "m_Material", material.as_str())];
    let scene = Instance { id: 500, source: 1, changes: &changes, ..Instance::default() }.text();
    let collision = project().import_with(&Importer::new().with_material(guid(9), "ice"), &scene);
    let expected = [unit_box(0, 0), unit_box(2, 0).with_material("ice")];
    assert_eq!(shapes(&written(&collision.unwrap())), expected);
}

#[test]
fn an_instance_that_is_written_in_full_counts_once() {
    let instance = Instance { id: 500, source: 1, ..Instance::default() };
    let copied =
        format!("m_PrefabParentObject: {}; m_PrefabInternal: {{fileID: 500}}", instance.target(12));
    let scene = instance.text().replace("m_SourcePrefab", "m_ParentPrefab")
        + &crate_at(40, "Crate", 0, 6.0, &copied);
    assert_eq!(shapes(&written(&project().import(&scene).unwrap())), [unit_box(6, 0)]);
}

#[test]
fn a_collider_on_a_model_or_a_missing_prefab_is_never_put_at_the_origin() {
    let project = project();
    project.write("Assets/Bot.fbx", "Kaydara FBX Binary");
    project.write(
        "Assets/Bot.fbx.meta",
        format!("guid: {}\nModelImporter:\n    addColliders: 1\n", guid(5)),
    );
    let on_a_bone = |id, source| {
        let instance = Instance { id, source, ..Instance::default() };
        instance.text()
            + &instance.stripped(1, id + 1, 8)
            + &component(SPHERE, id + 2, id + 1, "m_Radius: 1")
    };
    let collision = project.import(&(on_a_bone(500, 5) + &on_a_bone(600, 6))).unwrap();
    let reasons: Vec<_> = collision.entries().iter().filter_map(|entry| entry.reason()).collect();
    assert_eq!(
        reasons,
        [
            "its place is in a model file, which is not read",
            "its place is in a prefab or model that was not found"
        ]
    );
    let warnings = collision.warnings().iter();
    let places: Vec<_> = warnings.map(|it| (it.code(), it.location().unwrap().line())).collect();
    assert_eq!(places, [(Code::UnreadPrefab, 3), (Code::UnreadPrefab, 22)]);
}

#[test]
fn prefabs_outside_assets_are_found_when_the_project_is_named() {
    let project = Project::new();
    project.asset("Packages/kit/Crate.prefab", 1, &crate_at(10, "Crate", 0, 0.0, ""));
    let scene = Instance { id: 500, source: 1, ..Instance::default() }.text();
    let strict = Importer::new().with_strict(true);
    assert_refused(project.import_with(&strict, &scene), "was not found");

    let path = project.write("Assets/Main.unity", format!("{HEADER}{scene}"));
    assert_eq!(tally(&strict.unity(&path, Some(&project.path(""))).unwrap()), [1, 0, 0]);
    assert_refused(strict.unity(&path, Some(&project.path("Nowhere"))), "Nowhere: error[io]");
}

#[test]
fn a_prefab_that_contains_itself_is_an_error() {
    let project = Project::new();
    let holding = |source| Instance { id: 500, source, ..Instance::default() }.text();
    let first = project.asset("A.prefab", 1, &holding(2));
    project.asset("B.prefab", 2, &holding(1));
    assert_refused(
        Importer::new().unity(&first, None),
        "a prefab contains itself: `B.prefab` holds `A.prefab` holds `B.prefab`",
    );
    let own = project.asset("C.prefab", 3, &holding(3));
    assert_refused(Importer::new().unity(&own, None), "`C.prefab` holds `C.prefab`");
}

#[test]
fn prefabs_that_multiply_past_all_use_are_refused() {
    let project = project();
    let many = |source, count: i64| {
        let instance = |at| Instance { id: at << (16 * source), source, ..Instance::default() };
        (1..=count).map(|at| instance(at).text()).collect::<String>()
    };
    project.asset("Assets/Pile.prefab", 2, &many(1, 900));
    assert_refused(project.import(&many(2, 900)), "come to over 4000000 objects");
}

#[test]
fn prefabs_that_double_are_refused_before_any_is_built() {
    let project = project();
    // Building the first of them would fail on its override.
    let twice = |source| {
        let changes = [(11, "m_LocalPosition.x", "far")];
        [1_i64, 2]
            .map(|at| {
                Instance {
                    id: at << (source + 8),
                    source,
                    changes: &changes,
                    ..Instance::default()
                }
                .text()
            })
            .concat()
    };
    for level in 2..=25 {
        project.asset(&format!("Assets/{level}.prefab"), level, &twice(level - 1));
    }
    assert_refused(project.import(&twice(2)), "`far` is not a number");
    assert_refused(project.import(&twice(25)), "come to over 4000000 objects");
}

#[test]
fn a_prefab_that_is_not_text_is_a_warning() {
    let project = project();
    let [odd, sound] = [2, 1].map(|source| Instance {
        id: 500 + 100 * source as i64,
        source,
        ..Instance::default()
    });
    let scene = odd.text()
        + &odd.stripped(4, 701, 11)
        + &crate_at(30, "Knob", 701, 0.0, "")
        + &sound.text();
    let contents = [
        (&b"\0\0\0\x16\xff\xfe binary"[..], "Force Text"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"", "the file is empty"),
    ];
    project.asset("Assets/Door.prefab", 2, "");
    for (bytes, words) in contents {
        project.write("Assets/Door.prefab", bytes);
        let collision = project.import(&scene).unwrap();
        assert_eq!(tally(&collision), [2, 0, 1]);
        assert_eq!(collision.entries()[0].source(), "Door/…/Knob (BoxCollider &32)");
        let [warning] = collision.warnings() else { panic!("{:?}", collision.warnings()) };
        let told = warning.to_string();
        assert!(told.contains("Main.unity:3:1: warning[unread-prefab]"), "{told}");
        assert!(told.contains("`Door.prefab`") && told.contains(words), "{told}");
    }
    assert_refused(project.import_with(&Importer::new().with_strict(true), &scene), "Door.prefab");
}

#[test]
fn a_guid_that_two_assets_have_is_a_warning_once_it_is_used() {
    let project = project();
    project.asset("Assets/Prefabs/Twin.prefab", 1, &crate_at(10, "Twin", 0, 9.0, ""));
    project.write("Assets/Gone.prefab.meta", format!("guid: {}\n", guid(1)));
    for name in ["Assets/a.png", "Assets/b.png"] {
        project.asset(name, 7, "");
    }
    let scene = [500, 600].map(|id| Instance { id, source: 1, ..Instance::default() }.text());
    let collision = project.import(&scene.concat()).unwrap();
    assert_eq!(tally(&collision), [4, 0, 0]);
    let [warning] = collision.warnings() else { panic!("{:?}", collision.warnings()) };
    assert_eq!(warning.code(), Code::DuplicateGuid);
    let names = "`Prefabs/Crate.prefab.meta` is also that of `Gone.prefab.meta`, `Prefabs/Twin.prefab.meta`";
    assert!(warning.message().replace('\\', "/").ends_with(names), "{warning}");
}

#[test]
fn each_of_many_missing_prefabs_is_told_on_its_own_line() {
    let missing =
        |at| Instance { id: 500 + i64::from(at), source: at, ..Instance::default() }.text();
    let collision = Project::new().import(&(1..=50).map(missing).collect::<String>()).unwrap();
    let lines = collision.warnings().iter().map(|it| it.location().unwrap().line());
    let step = missing(1).lines().count();
    assert_eq!(lines.collect::<Vec<_>>(), (0..50).map(|at| 3 + at * step).collect::<Vec<_>>());
}
