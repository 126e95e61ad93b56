//! `dhmap import`

use std::fs;

use dhmap::import::{Heightmap, Importer, Mirror, Terrain};
use dhmap::{Map, Shape};
use serde_json::{Value, json};

use super::ground::Ground;
use super::instance::Instance;
use super::scene::{HEADER, Project, RIGIDBODY, component, crate_at, guid};
use super::{objects, shapes, written};
use crate::support::{root, snapshot};

const POST: &str = r#"[{ "shape": "sphere", "radius": 1, "isStatic": true }]"#;

impl Project {
    fn run(&self, words: &str) -> (i32, String, String) {
        self.0.feed(POST, format!("import {words}").split(' ')).into_parts()
    }

    /// The map that a command prints.
    fn printed(&self, words: &str) -> Map {
        let (status, out, err) = self.run(&format!("{words} new.dh-map --stdout"));
        assert_eq!(status, 0, "{err}");
        Map::parse(out).unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn a_new_map_is_shown_then_created_then_left_alone() {
    let project = Project::new();
    let (status, diff, _) = project.run("zero - park.dh-map");
    assert_eq!(status, 0);
    assert!(diff.starts_with("--- /dev/null\n+++ b/park.dh-map\n@@ -0,0 +1,9 @@\n+{\n"), "{diff}");
    assert_eq!(project.run("zero - park.dh-map --check").0, 1);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 0);

    assert_eq!(project.run("zero - park.dh-map --write").0, 0);
    let added: String = diff.lines().skip(3).flat_map(|line| [&line[1..], "\n"]).collect();
    assert_eq!(project.read("park.dh-map"), added);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
    let access = |path| fs::metadata(path).unwrap().permissions();
    assert_eq!(access(project.path("park.dh-map")), access(project.write("plain", "")));

    let (status, diff, _) = project.run("zero - park.dh-map --check");
    assert_eq!((status, diff.as_str()), (0, ""));
}

#[test]
fn a_map_that_exists_keeps_its_text_and_its_encoding() {
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_be_bytes).collect() };
    let (project, text) = (Project::new(), "\u{feff}[ // café\r\n]");
    let path = project.write("park.dh-map", utf16(text));
    assert_eq!(project.run("zero - park.dh-map -w").0, 0);

    let mut map = Map::parse(text).unwrap();
    let bodies = dhmap::import::zero::Body::parse_list(POST).unwrap();
    Importer::new().zero(&bodies, Default::default()).unwrap().write_to(&mut map).unwrap();
    assert_eq!(fs::read(path).unwrap(), utf16(&map.text()));
}

#[test]
fn what_is_not_exact_is_told_by_reason_and_in_full_as_json() {
    let project = Project::new();
    let carts = (1..=6).map(|at| {
        crate_at(at * 10, &format!("\"Cart \\e{at}\""), 0, 0.0, "")
            + &component(RIGIDBODY, at * 10 + 3, at * 10, "m_IsKinematic: 0")
    });
    let mat = crate_at(70, "Mat", 0, 0.0, "").replace("Size: {x: 1, y: 1", "Size: {x: 1, y: 0");
    project.write("a.unity", format!("{HEADER}{}{mat}", carts.collect::<String>()));

    let (status, _, told) = project.run("unity a.unity a.dh-map --material Ice=ice");
    assert_eq!(status, 0);
    snapshot("import", "what was approximated and skipped", &told);
    assert!(!told.contains('\u{1b}'));

    let (status, out, err) = project.run("unity a.unity a.dh-map --material Ice=ice --json -w");
    assert!(status == 0 && !err.contains("skipped"), "{err}");
    let report: Value = serde_json::from_str(&out).unwrap();
    let import = &report["import"];
    let counts = ["imported", "approximated", "skipped", "shapes"].map(|key| import[key].clone());
    assert_eq!(counts, [0, 1, 6, 1]);
    assert_eq!(
        import["colliders"][6],
        json!({ "source": "Mat (BoxCollider)", "outcome": "approximated", "reason": "a flat box became 1 mm thick" })
    );
    assert_eq!(import["diagnostics"][0]["code"], "unused-material");
    assert_eq!(report["written"], json!(["a.dh-map"]));

    assert_eq!(project.run("unity a.unity b.dh-map --strict -w").0, 1);
    assert!(!project.path("b.dh-map").exists());
}

#[test]
fn a_guid_that_two_assets_have_names_both() {
    let project = Project::new();
    for name in ["Crate.prefab", "Crate 1.prefab"] {
        project.asset(name, 1, &crate_at(10, "Crate", 0, 0.0, ""));
    }
    let instance = Instance { id: 500, source: 1, ..Instance::default() };
    project.write("a.unity", format!("{HEADER}{}", instance.text()));
    let (status, _, told) = project.run("unity a.unity a.dh-map");
    assert_eq!(status, 0);
    assert!(told.contains("`Crate 1.prefab.meta` is also that of `Crate.prefab.meta`"), "{told}");
    snapshot("diagnostics", "duplicate-guid", &told.replace('\\', "/"));
}

#[test]
fn the_settings_hold_for_a_map_that_is_created_and_for_one_that_is_there() {
    let project = Project::new();
    project.write("maps/.dhmap.jsonc", r#"{ "layout": { "objectsKey": "things" } }"#);
    project.write("maps/old.dh-map", "{}");
    for name in ["maps/new.dh-map", "maps/old.dh-map"] {
        let (status, _, told) = project.run(&format!("zero - {name} -w"));
        assert_eq!(status, 0, "{told}");
        let map: Value = serde_json::from_str(&project.read(name)).unwrap();
        assert_eq!(map["things"][0]["name"], "collision", "{name}");
    }
    project.write("maps/.dhmap.jsonc", r#"{ "style": "fancy" }"#);
    let (status, _, told) = project.run("zero - maps/other.dh-map -w");
    assert!(status == 1 && told.contains(".dhmap.jsonc:1:12"), "{told}");
}

#[test]
fn each_option_reaches_its_importer() {
    let (project, ground) = (Project::new(), Ground::hills([2, 1]));
    project.write("a.r16", ground.raw());
    project.write("a.vxterrain", ground.file());
    let options = "--origin -1,2,3 --tolerance 0.2 --thickness 4 --mirror x --name hill --comments";
    let importer = Importer::new().with_name("hill").with_mirror(Mirror::X).with_comments(true);
    let terrain =
        Terrain::new().with_origin([-1.0, 2.0, 3.0]).with_tolerance(0.2).with_thickness(4.0);
    assert_eq!(
        project.printed(&format!("vixen {options} a.vxterrain")).text(),
        written(&importer.vixen(&ground.file(), &terrain).unwrap()).text()
    );
    let heightmap = Heightmap::new(2.0, [-5.0, 5.0]).with_width(15).with_tile(4);
    let grid = "--spacing 2 --heights -5,5 --width 15 --tile 4";
    assert_eq!(
        project.printed(&format!("heightmap {options} {grid} a.r16")).text(),
        written(&importer.heightmap(&ground.raw(), &heightmap, &terrain).unwrap()).text()
    );

    let material = format!("m_Material: {{fileID: 1, guid: {}, type: 2}}", guid(1));
    project.asset("kit/A=B.physicMaterial", 1, "");
    project.write("scenes/a.unity", format!("{HEADER}{}", crate_at(10, "Rink", 0, 0.0, &material)));
    let map = project.printed("unity --project kit --material A=B=ice scenes/a.unity");
    assert_eq!(shapes(&map), [Shape::cuboid([0, 0, 0], [0.5; 3]).with_material("ice")]);
}

/// The JSON forms are dhmap's own, so the examples in the manual are their definition.
#[test]
fn the_json_examples_of_the_manual_import() {
    let (project, page) = (Project::new(), root().join("docs/importing.md"));
    let page = fs::read_to_string(page).unwrap();
    let blocks = page.split("```jsonc\n").skip(1).map(|block| block.split("```").next().unwrap());
    for (name, block) in ["arena.json", "park.json"].into_iter().zip(blocks) {
        project.write(name, block);
    }
    let arena = project.printed("structured-3d --probe player --response wall=block arena.json");
    assert_eq!(objects(&arena), ["collision: solid 1", "collision-trigger-goal: trigger 1"]);
    assert_eq!(objects(&project.printed("zero park.json")), ["collision: solid 3"]);
    assert_eq!(objects(&project.printed("zero --exact park.json")), ["collision: solid 17"]);
}

#[test]
fn refusals_name_their_cause_and_write_nothing() {
    let project = Project::new();
    project.write("post.json", POST);
    project.write("bad.json", "[{ \"shape\": \"sphere\",\n  \"radius\": 0 }]");
    project.write("broken.dh-map", "{ \"objects\": [");
    let refusals = [
        ("zero bad.json a.dh-map", 1, "bad.json:2:13"),
        ("zero none.json a.dh-map", 1, "none.json"),
        ("vixen post.json a.dh-map", 1, "this is not a Vixen terrain"),
        ("zero post.json broken.dh-map", 1, "broken.dh-map:1:"),
        ("zero post.json none/a.dh-map", 1, "cannot create the file"),
        ("zero post.json a.dh-map --max-shapes 0", 1, "too-many-shapes"),
        ("zero post.json ./post.json", 2, "the same file"),
        ("zero post.json .", 2, "one map"),
        ("zero post.json -", 2, "standard input cannot be saved"),
        ("unity - a.dh-map", 2, "read from its file"),
        ("zero post.json a.dh-map --material ice", 2, "both sides"),
        ("vixen post.json a.dh-map --origin 1,2", 2, "3 numbers"),
        ("structured-3d post.json a.dh-map --probe a --response a=stop", 2, "`block`"),
        ("structured-3d post.json a.dh-map --probe a --response a=overlpa", 2, "mean `overlap`?"),
    ];
    for (words, expected, cause) in refusals {
        let (status, _, err) = project.run(&format!("{words} --write"));
        assert!(status == expected && err.contains(cause), "{words}: {status}, {err}");
    }
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 3);
    assert_eq!(
        [project.read("post.json"), project.read("broken.dh-map")],
        [POST, "{ \"objects\": ["]
    );
}
