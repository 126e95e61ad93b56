//! Models that trimesh wrote (`tests/models/make.py`), judged by the vertices that trimesh computed.

use std::fs;

use dhmap::{Code, Map, Model, Models, Settings, ShapeKind};
use glam::{DMat3, DVec3, EulerRot};
use parry3d_f64::math::Vector;
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::ConvexPolyhedron;
use serde_json::{Value, json};

use super::commands::run;
use crate::sandbox::Sandbox;
use crate::support::{read, root};

const FILES: [&str; 3] = ["crane.glb", "apart.gltf", "embedded.gltf"];

fn parts() -> Vec<Value> {
    serde_json::from_str(&read("tests/models/crane.json")).unwrap()
}

fn vector(value: &Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| value[axis].as_f64().unwrap_or(0.0)))
}

fn instance(model: &str, children: Value) -> String {
    json!([{ "$type": "instance", "name": "yard", "model": model, "children": children }])
        .to_string()
}

/// A project with the models in `art`.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in fs::read_dir(root().join("tests/models")).unwrap().flatten() {
        sandbox.write(
            format!("game/art/{}", file.file_name().display()),
            fs::read(file.path()).unwrap(),
        );
    }
    sandbox.write("game/.dhmap.jsonc", "{}");
    sandbox
}

/// How far a point lies outside a shape. It is negative inside.
fn outside(shape: &Value, points: &[DVec3]) -> Vec<f64> {
    let [x, y, z] = vector(&shape["rotation"]).to_array().map(f64::to_radians);
    let back = DMat3::from_euler(EulerRot::XYZ, x, y, z).transpose();
    let parry = |point: DVec3| Vector::from(point.to_array());
    let hull = shape["points"].as_array().map(|points| {
        let points = Vec::from_iter(points.iter().map(|point| parry(vector(point))));
        ConvexPolyhedron::from_convex_hull(&points).unwrap()
    });
    let distance = |point: &DVec3| {
        let point = back * (*point - vector(&shape["center"]));
        let height = shape["halfHeight"].as_f64().unwrap_or(0.0);
        match (&hull, shape["radius"].as_f64()) {
            (Some(hull), _) => hull.distance_to_local_point(parry(point), true),
            (_, Some(radius)) => point.distance(DVec3::Y * point.y.clamp(-height, height)) - radius,
            _ => (point.abs() - vector(&shape["halfExtents"])).max_element(),
        }
    };
    points.iter().map(distance).collect()
}

#[test]
fn every_vertex_of_a_part_lies_inside_its_fitted_shape_and_one_on_its_skin() {
    let models = Models::new(root().join("tests/models/any.dh-map"), &Settings::default());
    for (file, part) in
        FILES.into_iter().flat_map(|file| parts().into_iter().map(move |it| (file, it)))
    {
        let (path, vertices) =
            (part["path"].as_str().unwrap(), part["vertices"].as_array().unwrap());
        for kind in [ShapeKind::Box, ShapeKind::Sphere, ShapeKind::Capsule, ShapeKind::Hull] {
            let mut map = Map::parse(instance(file, json!([]))).unwrap();
            map.apply([models.fit(&map, ("yard", path), kind).unwrap()]).unwrap();
            let shape = map.document().get("/0/children/0/components/0/shapes/0").unwrap().unwrap();
            assert_eq!(shape["type"], kind.to_string());
            let distances = outside(&shape, &Vec::from_iter(vertices.iter().map(vector)));
            let farthest = distances.into_iter().fold(f64::MIN, f64::max);
            // The file has the vertices in 32 bits.
            assert!((-2e-4..2e-6).contains(&farthest), "{file} {path} {shape}: {farthest}");
        }
    }
}

#[test]
fn paths_and_bounds_are_those_that_trimesh_gives() {
    for file in FILES {
        let model = Model::open(root().join("tests/models").join(file)).unwrap();
        assert_eq!(
            Vec::from_iter(model.paths()),
            Vec::from_iter(parts().iter().map(|it| it["path"].clone()))
        );
        for (bounds, part) in model.bounds().unwrap().into_iter().zip(parts()) {
            let mut corners = bounds.unwrap().into_iter().enumerate();
            assert!(
                corners.all(|(at, it)| vector(&part["bounds"][at]).abs_diff_eq(it.into(), 1e-5)),
                "{part}"
            );
        }
    }
}

#[test]
fn check_names_the_nearest_part_and_finds_models_from_the_map_the_project_or_the_settings() {
    let sandbox = project();
    let mesh = json!([{ "$type": "dh.collider", "shapes": [{ "type": "mesh", "node": "Jib" }] }]);
    let children = json!([{ "path": "Crane/Towr" }, { "path": "Old Rock", "components": mesh }]);
    sandbox.write("game/.dhmap.jsonc", r#"{ "models": "art" }"#);
    for model in
        ["../art/crane.dh-model", "art\\apart.gltf", "/art/crane", "built/embedded.dh-model"]
    {
        sandbox.write("game/maps/a.dh-map", instance(model, children.clone()));
        let found = run(&sandbox, "check game --json").exits(0).json();
        let hints = found["diagnostics"].as_array().unwrap().iter().map(|it| it["hint"].clone());
        let wanted = ["did you mean `Crane/Tower`?", "did you mean `Crane/Tower/Jib`?"];
        assert_eq!(Vec::from_iter(hints), wanted, "{model}");
    }
}

#[test]
fn a_model_that_is_missing_is_said_once_and_nothing_outside_the_project_is_read() {
    let sandbox = project();
    sandbox.write("secret.glb", sandbox.bytes("game/art/crane.glb"));
    let mut names = vec![
        ("art/none.glb", "was not found"),
        ("../secret.glb", "outside the project"),
        ("data:model/crane.glb", "is not followed"),
    ];
    #[cfg(unix)]
    std::os::unix::fs::symlink("../secret.glb", sandbox.path("game/link.glb")).unwrap();
    names.extend(cfg!(unix).then_some(("link.glb", "outside the project")));
    for (model, why) in names {
        let record = json!({ "$type": "instance", "model": model, "children": [{ "path": "x" }] });
        for map in ["game/a.dh-map", "game/b.dh-map"] {
            sandbox.write(map, json!([record, record]).to_string());
        }
        run(&sandbox, "check game").exits(0).says(why).says("0 errors, 1 warning\n");
    }

    sandbox.write("secret.bin", sandbox.bytes("game/art/gltf_buffer.bin"));
    for (uri, why) in
        [("..%2F../secret.bin", "outside the project"), ("file:secret.bin", "is not followed")]
    {
        sandbox.write(
            "game/art/x.gltf",
            sandbox.text("game/art/apart.gltf").replace("gltf_buffer.bin", uri),
        );
        run(&sandbox, "parts game/art/x.gltf").exits(1).says(why);
    }
}

#[test]
fn a_broken_or_huge_model_gets_a_clear_error() {
    let sandbox = project();
    let glb = sandbox.bytes("game/art/crane.glb");
    let sound: Value = serde_json::from_str(&sandbox.text("game/art/embedded.gltf")).unwrap();
    let with = |pointer: &str, value: Value| {
        let mut model = sound.clone();
        *model.pointer_mut(pointer).unwrap() = value;
        model.to_string().into_bytes()
    };
    let positions =
        format!("/accessors/{}", sound["meshes"][0]["primitives"][0]["attributes"]["POSITION"]);
    for (bytes, why) in [
        (glb[..glb.len() / 2].to_vec(), "cut off"),
        ([&glb[..8], &[0; 4], &glb[12..]].concat(), "wrong length"),
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "git lfs pull"),
        (b"solid cube".to_vec(), "line 1"),
        (with("/scenes/0/nodes", json!([0, 0])), "two parents"),
        (with("/scenes/0/nodes", json!([99])), "a node that it does not have"),
        (with("/meshes/0/primitives/0/attributes/POSITION", json!(99)), "an accessor that"),
        (with(&format!("{positions}/count"), json!(99999)), "past their buffer"),
        (with(&format!("{positions}/count"), json!(u64::MAX)), "200 million vertices"),
        (with(&format!("{positions}/componentType"), json!(5122)), "quantized"),
    ] {
        sandbox.write("game/x.glb", bytes);
        run(&sandbox, "parts game/x.glb").exits(1).says("error[bad-model]").says(why);
    }
    sandbox.write("game/a.dh-map", instance("x.glb", json!([])));
    run(&sandbox, "parts game/a.dh-map").exits(1).says("no glTF file").says("a record's `model`");
    if cfg!(unix) {
        fs::File::create(sandbox.path("game/x.glb")).unwrap().set_len(600 << 20).unwrap();
        run(&sandbox, "check game/a.dh-map").exits(1).says("x.glb").says("larger than 512 MiB");
    }
}

#[test]
fn no_damage_to_a_model_causes_a_panic() {
    let (sandbox, mut dice) = (project(), fastrand::Rng::with_seed(1));
    let glb = sandbox.bytes("game/art/crane.glb");
    let digits = Vec::from_iter((0..glb.len()).filter(|at| *at < 20 || glb[*at].is_ascii_digit()));
    let map = Map::parse(instance("x.glb", json!([]))).unwrap();
    let fits = (0..300).filter(|_| {
        let mut damaged = glb.clone();
        (0..3).for_each(|_| damaged[digits[dice.usize(..digits.len())]] = dice.digit(10) as u8);
        sandbox.write("game/x.glb", damaged);
        let models = Models::new(sandbox.path("game/a.dh-map"), &Settings::default());
        let fit = models.fit(&map, ("yard", "Crane"), ShapeKind::Hull);
        let is_known = |code| [Code::BadModel, Code::NoFit, Code::UnknownPart].contains(&code);
        fit.inspect_err(|error| assert!(is_known(error.code()), "{error}")).is_ok()
    });
    assert!((30..290).contains(&fits.count()));
}

#[test]
fn an_object_is_fitted_in_the_frame_of_its_model_and_draw_shows_parts() {
    let sandbox = project();
    sandbox
        .write("game/a.dh-map", r#"{ "$type": "object", "name": "a", "model": "art/crane.glb" }"#);
    run(&sandbox, "fit game/a.dh-map a --shape box --write").exits(0);
    let shape = run(&sandbox, "get game/a.dh-map components/0/shapes/0").json();
    let bounds = parts().into_iter().flat_map(|it| [0, 1].map(|at| vector(&it["bounds"][at])));
    let farthest = outside(&shape, &Vec::from_iter(bounds)).into_iter().fold(f64::MIN, f64::max);
    assert!(farthest.abs() < 2e-4, "{shape}");
    run(&sandbox, "draw game/a.dh-map -o a.svg")
        .exits(0)
        .says("drew 1 shape and the bounds of 4 parts");
    run(&sandbox, "fit game/a.dh-map a --part Crane/Hok --shape box")
        .exits(1)
        .says("`Crane/Hook`?");
}

#[test]
fn an_edit_of_a_part_that_the_model_lacks_draws_a_warning() {
    let sandbox = project();
    sandbox.write("game/a.dh-map", instance("art/crane.dh-model", json!([{ "path": "Old" }])));
    let disable = |part| run(&sandbox, &format!("disable game/a.dh-map yard --part {part}"));
    disable("Crane/Hok").exits(0).says("warning[unknown-part]").says("`Crane/Hook`?");
    assert!(["Crane/Hook", "Old"].iter().all(|part| !disable(part).text().contains("warning")));
    sandbox.write("game/.dhmap.jsonc", r#"{ "codes": { "unknown-part": "allow" } }"#);
    assert!(!disable("Crane/Hok").text().contains("warning"));
}

#[cfg(unix)]
#[test]
fn the_guide_prints_and_draws_what_it_shows() {
    let (sandbox, page) = (Sandbox::new(), crate::support::guide("Move a room"));
    for file in ["examples/tavern.dh-map", "examples/models/tavern.glb"] {
        sandbox.write(file, fs::read(root().join(file)).unwrap());
    }
    let sessions = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    sessions.for_each(|session| sandbox.assert_session(session));
    assert!(
        sandbox.text("tavern.svg") == read("docs/tavern.svg"),
        "follow the guide, and keep its picture"
    );
}
