//! One Unity file: states, what is skipped, materials, and damage.

use dhmap::import::Importer;
use dhmap::{Code, Shape};

use super::scene::{
    HEADER, MESH, Project, RIGIDBODY, SPHERE, Transform, component, crate_at, document, guid,
    import, node,
};
use super::{assert_refused, changed_lines, objects, shapes, tally, told, written};

fn inactive(documents: &str) -> String {
    documents.replace("m_IsActive: 1", "m_IsActive: 0")
}

#[test]
fn disabled_colliders_and_those_under_inactive_objects_are_off() {
    let scene = [
        crate_at(10, "Door", 0, 1.0, "m_IsTrigger: 1"),
        inactive(&crate_at(20, "Hidden", 0, 2.0, "")),
        crate_at(30, "Below", 21, 3.0, ""),
        crate_at(40, "Disabled", 0, 4.0, "m_Enabled: 0"),
        crate_at(50, "Wall", 41, 5.0, ""),
        crate_at(60, "Door", 21, 6.0, "m_IsTrigger: 1"),
    ];
    assert_eq!(
        objects(&written(&import(&scene.concat()))),
        [
            "collision: solid 1",
            "collision-off: off 3",
            "collision-trigger-Door: trigger 1",
            "collision-trigger-Door-2: off (trigger) 1",
        ]
    );
}

#[test]
fn each_skipped_collider_says_why() {
    let scene = [
        crate_at(10, "Cart", 0, 0.0, ""),
        component(RIGIDBODY, 13, 10, "m_IsKinematic: 0"),
        crate_at(20, "Load", 11, 0.0, ""),
        crate_at(30, "Lift", 11, 0.0, ""),
        component(RIGIDBODY, 33, 30, "m_IsKinematic: 1"),
        node(40, "Rest", 0, Transform::at(0.0, 0.0, 0.0)),
        component(154, 42, 40, "m_Enabled: 1"),
        component(146, 44, 40, "m_Radius: 1"),
        component(61, 45, 40, "m_Size: {x: 1, y: 1}"),
        component(MESH, 46, 40, &format!("m_Mesh: {{fileID: 10202, guid: {}, type: 3}}", guid(1))),
        component(MESH, 47, 40, "m_Mesh: {fileID: 0}"),
        component(893_571_522, 48, 40, "m_Enabled: 1"),
        crate_at(50, "Orphan", 999, 0.0, ""),
    ];
    let collision = import(&scene.concat());
    assert_eq!(
        told(&collision),
        [
            "Cart (BoxCollider): a Rigidbody that is not kinematic moves it",
            "Cart/Load (BoxCollider): a Rigidbody that is not kinematic moves it",
            "Cart/Lift (BoxCollider): -",
            "Rest (TerrainCollider): a terrain's data is binary: export it as raw and import it as `heightmap`",
            "Rest (WheelCollider): it is not level geometry",
            "Rest (Collider2D): it belongs to 2D physics",
            "Rest (MeshCollider): its mesh is in an asset that was not found",
            "Rest (MeshCollider): it has no mesh",
            "Rest (Collider2D): it belongs to 2D physics",
            "…/Orphan (BoxCollider &52): its GameObject or a transform above it is not in the file",
        ]
    );
    let strict = Project::new().import_with(&Importer::new().with_strict(true), &scene.concat());
    let codes: Vec<Code> = strict.unwrap_err().diagnostics().iter().map(|it| it.code()).collect();
    assert_eq!(codes, [Code::Inexact; 9]);
}

#[test]
fn materials_are_matched_by_name_or_guid() {
    let project = Project::new();
    project.asset("Assets/Physics/Slick.physicMaterial", 1, &document(134, 1, "m_Name: Ice Lake"));
    let wearing = |id, number| {
        let field = format!("m_Material: {{fileID: 13400000, guid: {}, type: 2}}", guid(number));
        crate_at(id, "Floor", 0, 0.0, &field)
    };
    let scene = [wearing(10, 1), wearing(20, 2), wearing(30, 3), crate_at(40, "Bare", 0, 0.0, "")];
    let importer = Importer::new()
        .with_material("Ice Lake", "ice")
        .with_material(guid(2), "wood")
        .with_material("Gravel", "ice");
    let collision = project.import_with(&importer, &scene.concat()).unwrap();
    let shapes = shapes(&written(&collision));
    let materials: Vec<_> = shapes.iter().map(Shape::material).collect();
    assert_eq!(materials, [Some("ice"), Some("wood"), None, None]);
    let [warning] = collision.warnings() else { panic!("{:?}", collision.warnings()) };
    assert_eq!(warning.message(), "no imported shape has the material `Gravel`");
    assert!(warning.hint().unwrap().contains("`Ice Lake`"));
    let misspelt = importer.with_material("Ice lake", "ice");
    assert_refused(project.import_with(&misspelt, &scene.concat()), "did you mean `Ice Lake`?");
}

#[test]
fn moving_one_collider_changes_one_line_even_if_unity_reorders_the_file() {
    let crates = |moved: f64| {
        [(10, 1.0), (20, moved), (30, 3.0)].map(|(id, x)| crate_at(id, "Crate", 0, x, ""))
    };
    let mut map = written(&import(&crates(2.0).concat()));
    let (before, mut shuffled) = (map.text(), crates(7.5));
    shuffled.reverse();
    import(&shuffled.concat()).write_to(&mut map).unwrap();
    assert_eq!(
        changed_lines(&before, &map.text()),
        [r#"        { "type": "box", "center": [7.5, 0, 0], "halfExtents": [0.5, 0.5, 0.5] },"#]
    );
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let script = "--- !u!114 &5\nMonoBehaviour:\n  text: 'not\nYAML: [\n'\n";
    let scene =
        format!("{HEADER}{script}{}", crate_at(-10, r#""Tor \xFC""#, 0, 2.0, "m_IsTrigger: 1"));
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let forms = [
        scene.clone().into_bytes(),
        scene.replace('\n', "\r\n").into_bytes(),
        scene.replace('\n', "\r").into_bytes(),
        scene.trim_end().into(),
        format!("\u{feff}{scene}").into_bytes(),
        format!("\n{scene}").into_bytes(),
        utf16(format!("\u{feff}{scene}")),
        [scene.as_bytes(), b"--- !u!114 &6\nMonoBehaviour:\n  text: caf\xe9\n"].concat(),
    ];
    let project = Project::new();
    for bytes in forms {
        let map = written(&Importer::new().unity(project.write("a.unity", bytes), None).unwrap());
        assert_eq!(objects(&map), ["collision-trigger-Tor ü: trigger 1"]);
        assert_eq!(shapes(&map), [Shape::cuboid([2, 0, 0], [0.5; 3])]);
    }
}

#[test]
fn a_float_may_be_written_as_its_bits() {
    let sized =
        |size: &str| crate_at(10, "Crate", 0, 7.0, "").replace("x: 1, y: 1, z: 1}\n  \n", size);
    let scene = sized("x: 0x3F800000, y: 0x40000000(2), z: 0x3e4ccccd (0.2)}\n")
        .replace("x: 7,", "x: 0xc3960ccd(-300.1),")
        + &component(SPHERE, 13, 10, "m_Radius: 0x3ff8000000000000");
    assert_eq!(
        shapes(&written(&import(&scene))),
        [
            Shape::cuboid([-300.1, 0.0, 0.0], [0.5, 1.0, 0.1]),
            Shape::sphere([-300.1, 0.0, 0.0], 1.5)
        ]
    );
    assert_refused(Project::new().import(&sized("x: 0x3F8}\n")), "`0x3F8` is not a number");
}

#[test]
fn damage_is_named_with_its_place() {
    let scene = format!("{HEADER}{}", crate_at(10, "Crate", 0, 2.0, ""));
    let damaged = [
        (String::new(), "the file is empty"),
        ("\0\0\0\u{16}binary".to_owned(), "this is not a text Unity file"),
        ("version https://git-lfs.github.com/spec/v1\n".to_owned(), "error[lfs-pointer]"),
        (scene.replace("  m_Father", "<<<<<<< HEAD\n  m_Father"), "15:1: error[conflict-marker]"),
        (scene.replace("x: 2,", "x: two,"), "13:3: error[bad-source]: `two` is not a number"),
        (scene.replace("x: 2,", "x: 2,5,"), "13:3: error[bad-source]: `m_LocalPosition` has `5`"),
        (
            scene.replace("&12", "&11"),
            "16:1: error[bad-source]: an earlier document has the same id",
        ),
        (scene.replace("!u!65 &12", "!u!65"), "16:1: error[bad-source]: a document must start"),
        (scene[..scene.len() - 12].to_owned(), "this is not YAML"),
        (
            scene.replace("Father: {fileID: 0}", "Father: {fileID: 11}"),
            "`Crate` is its own ancestor",
        ),
        (scene.replace("Crate", &"[".repeat(100_000)), "error[bad-source]"),
    ];
    let project = Project::new();
    for (text, words) in damaged {
        assert_refused(Importer::new().unity(project.write("a.unity", text), None), words);
    }
    for end in (0..scene.len()).step_by(5) {
        if let Ok(collision) = Importer::new().unity(project.write("a.unity", &scene[..end]), None)
        {
            written(&collision);
        }
    }
}

#[test]
fn a_file_that_is_cut_off_between_documents_gets_a_warning() {
    let lists = [
        ("m_Name", "m_Component:\n  - component: {fileID: 22}"),
        ("m_Name", "m_Component:\n  - 65: {fileID: 22}"),
        ("m_Father", "m_Children:\n  - {fileID: 21}"),
    ];
    for (key, list) in lists {
        let start = crate_at(10, "Crate", 0, 0.0, "").replace(key, &format!("{list}\n  {key}"));
        let codes =
            |scene: &str| import(scene).warnings().iter().map(|it| it.code()).collect::<Vec<_>>();
        assert_eq!(codes(&start), [Code::IncompleteSource]);
        assert_eq!(codes(&(start + &crate_at(20, "Lid", 11, 0.0, ""))), []);
    }
}

#[test]
fn a_deep_hierarchy_needs_no_deep_stack() {
    let chain = (1..=1500).map(|at| {
        node(at * 10, "Link", if at > 1 { at * 10 - 9 } else { 0 }, Transform::at(1.0, 0.0, 0.0))
    });
    let scene = chain.collect::<String>() + &crate_at(1, "End", 15_001, 0.0, "");
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let collision = small_stack.spawn(move || import(&scene)).unwrap().join().unwrap();
    assert_eq!(tally(&collision), [1, 0, 0]);
    assert_eq!(shapes(&written(&collision)), [Shape::cuboid([1500, 0, 0], [0.5; 3])]);
}
