//! Each code as the command line draws it, or as it prints if only the library gives it.

use std::sync::Arc;

use dhmap::Code::{self, *};
use dhmap::migrate::Migration;
use dhmap::{Edit, Editor, Error, Map, MapFile, Severity, Shape};

use super::{DISABLE, Folder, MAP, Run};
use crate::support::{root, snapshot};

#[track_caller]
fn assert_draws(code: Code, run: Run) {
    assert_eq!(run.err.matches("= help: ").count(), 1, "{}", run.err);
    assert_reports(code, run);
}

/// As [`assert_draws`], where there may be no advice to give.
#[track_caller]
fn assert_reports(code: Code, run: Run) {
    assert_eq!(run.status, i32::from(code.severity() == Severity::Error), "{run:?}");
    assert!(run.err.starts_with(&format!("{}[{code}]: ", code.severity())), "{}", run.err);
    snapshot("diagnostics", code.as_str(), &run.err);
}

#[track_caller]
fn assert_prints(code: Code, error: Error, folder: &Folder) {
    assert_eq!(error.code(), code, "{error}");
    let path = folder.0.path("a.dh-map").display().to_string();
    snapshot("diagnostics", code.as_str(), &error.to_string().replace(&path, "a.dh-map"));
}

fn check(text: &str) -> Run {
    Folder::new().with("a.dh-map", text).run(&["check", "a.dh-map"])
}

fn edit(command: &str, text: &str, edit: &str) -> Run {
    Folder::new().with("a.dh-map", text).run(&[command, "-e", edit, "a.dh-map"])
}

/// The map, with other fields in its collider.
fn with(fields: &str) -> String {
    MAP.replace(r#""state":  "trigger""#, fields).replace(" // é", "")
}

#[test]
fn faults_in_the_text() {
    let texts = [
        (Syntax, with(r#""state": 'off'"#)),
        (EmptyFile, "// nothing yet\n".to_owned()),
        (CutOff, MAP[..MAP.find("ull").unwrap()].to_owned()),
        (
            ConflictMarker,
            MAP.replace("  ] },\n", "<<<<<<< ours\n  ] },\n=======\n>>>>>>> theirs\n"),
        ),
        (LfsPointer, "version https://git-lfs.github.com/spec/v1\nsize 12\n".to_owned()),
        (TooDeep, ["[\n".repeat(129), "]".repeat(129)].concat()),
    ];
    texts.into_iter().for_each(|(code, text)| assert_draws(code, check(&text)));
}

/// Elsewhere the file might not be sparse.
#[cfg(unix)]
#[test]
fn a_file_that_is_too_large() {
    let folder = Folder::new();
    let file = std::fs::File::create(folder.0.path("a.dh-map")).unwrap();
    file.set_len((1 << 30) + 1).unwrap();
    assert_draws(TooLarge, folder.run(&["check", "a.dh-map"]));
}

#[test]
fn faults_that_check_finds() {
    let shape = |fields: &str| with(&format!(r#""shapes": [{{ {fields} }}]"#));
    let gull = |members: &str| MAP.replace(r#""gull""#, &format!("\"gull\",\n    {members}"));
    let texts = [
        (WrongType, shape(r#""type": "sphere", "radius": "1,5""#)),
        (MissingField, shape(r#""type": "capsule", "radius": 1"#)),
        (UnknownField, shape(r#""type": "sphere", "radius": 1, "halfHeight": 2"#)),
        (UnknownValue, with(r#""state": "soild""#)),
        (BadNumber, shape(r#""type": "sphere", "radius": 1e999"#)),
        (RepeatedKey, with(r#""state": "off", "state": "solid""#)),
        (KeyCase, with(r#""State": "off""#)),
        (BadVector, shape(r#""type": "box", "halfExtents": [1, 0,5, 1]"#)),
        (BadSize, shape(r#""type": "sphere", "radius": -2"#)),
        (UnknownMaterial, with(r#""material": "wod""#)),
        (CompilerMark, with(r#""generated": true"#)),
        (NotAnOwner, MAP.replace("boxBrush", "light").replace(" // é", "")),
        (TriggerShape, gull(r#""components": [{ "$type": "dh.trigger" }]"#)),
        (MissingTrigger, gull(r#""connections": [{ "output": "onStartTouch" }]"#)),
        (DuplicateCollider, with(r#""state": "off" }, { "$type": "dh.collider""#)),
        (DuplicateOverride, gull(r#""children": [{ "path": "Wing" }, { "path": "Wing" }]"#)),
        (DuplicateId, gull(r#""id": "B1""#)),
        (DegenerateHull, shape(r#""type": "hull", "points": [[0, 0, 0], [1, 0, 0]]"#)),
        (StrayWasTrigger, with(r#""wasTrigger": true"#)),
        (MeshOffPart, shape(r#""type": "mesh""#)),
        (MissingSize, MAP.replace(r#""size": [2, 4, 1], "#, "")),
        (ZeroScale, gull(r#""scale": [1, 0, 1]"#)),
        (MissingType, MAP.replace(r#""$type": "object", "#, "")),
        (BadAutoCollision, gull(r#""autoCollision": "hull""#)),
        (AmbiguousTarget, gull(r#""connections": [{ "target": "gate" }]"#).replace("gull", "gate")),
        (
            CoincidentSolids,
            shape(r#""type": "auto" }, { "type": "box", "halfExtents": [1, 2, 0.5]"#),
        ),
    ];
    texts.into_iter().for_each(|(code, text)| assert_draws(code, check(&text)));
}

#[test]
fn what_a_patch_can_meet() {
    let patches = [
        (BadPointer, r#"{ "op": "remove", "path": "materials/ice" }"#),
        (NotFound, r#"{ "op": "remove", "path": "/materials/wod" }"#),
        (TestFailed, r#"{ "op": "test", "path": "/objects/1/name", "value": "tern" }"#),
        (DroppedComment, r#"{ "op": "remove", "path": "/objects/0" }"#),
    ];
    patches.into_iter().for_each(|(code, patch)| assert_draws(code, edit("patch", MAP, patch)));
}

#[test]
fn what_a_collider_edit_can_meet() {
    let world = r#"{ "$type": "world", "name": "dock", "children": [{ "path": "Crane" }] }"#;
    let marked = r#"{ "op": "remove", "owner": "gate", "compiled": { "shapes": [{ "type": "mesh", "auto": true }] } }"#;
    let mesh =
        r#"{ "op": "set", "owner": "dock", "part": "Crane", "shapes": [{ "type": "mesh" }] }"#;
    let edits = [
        (UnknownOwner, MAP, r#"{ "op": "disable", "owner": "gat" }"#),
        (AmbiguousOwner, &MAP.replace("gull", "gate"), r#"{ "op": "disable", "owner": "gate" }"#),
        (NeedsShapes, MAP, r#"{ "op": "disable", "owner": "gull" }"#),
        (BadEdit, MAP, r#"{ "op": "disable", "where": { "name": "gate[" } }"#),
        (UnknownMethod, &with(r#""shapes": []"#), marked),
        (
            LostMaterial,
            r#"{ "$type": "boxBrush", "name": "pier", "material": "wood", "materials": {} }"#,
            r#"{ "op": "set", "owner": "pier", "shapes": [] }"#,
        ),
        (NeedsRebuild, world, mesh),
        (
            Distorted,
            &with(r#""shapes": [{ "type": "sphere", "radius": 1 }]"#),
            r#"{ "op": "scale", "owner": "gate", "by": [2, 1, 1] }"#,
        ),
        (
            SlotDiffers,
            MAP,
            r#"{ "op": "copy", "where": {}, "source": { "materials": { "ice": "j" }, "all": [{ "$type": "boxBrush", "material": "ice" }] } }"#,
        ),
        (NoMatch, MAP, r#"{ "op": "disable", "where": { "kind": "part" } }"#),
    ];
    edits.into_iter().for_each(|(code, map, text)| assert_draws(code, edit("apply", map, text)));

    // An override that is addressed by `$type` is a record, and so is not found again.
    let folder = Folder::new().with("a.dh-map", world).with("layout", r#"{ "partKey": "$type" }"#);
    assert_draws(ReadBack, folder.run(&["apply", "-e", mesh, "a.dh-map", "--layout", "layout"]));
}

/// The message ends in the system's own words.
#[cfg(unix)]
#[test]
fn a_file_that_is_missing() {
    assert_reports(Io, Folder::new().run(&["check", "b.dh-map"]));
}

#[test]
fn what_a_file_can_meet() {
    let folder = Folder::new();
    folder.0.write("b.dh-map", b"{ \"name\": \"caf\xe9\" }");
    assert_draws(Encoding, folder.run(&["check", "b.dh-map"]));

    let mut file = MapFile::open(folder.0.path("a.dh-map")).unwrap();
    file.map_mut().apply([Edit::disable("gate")]).unwrap();
    folder.0.write("a.dh-map", MAP.replace("gull", "tern"));
    assert_prints(ChangedOnDisk, file.save().unwrap_err(), &folder);

    folder.0.make_read_only("a.dh-map");
    assert_draws(ReadOnly, folder.run(&["apply", "-e", DISABLE, "a.dh-map", "--write"]));
}

#[test]
fn what_a_migration_can_meet() {
    let folder = Folder::new();
    let migration = Migration::new([folder.0.path("a.dh-map")]).with_write(true);
    let refusal = migration.run(|_, _| Err("the map has no spawn point".into()));
    assert_prints(Script, refusal.unwrap_err(), &folder);
    let stopped = migration.with_interrupt(Arc::new(true.into())).run(|_, _| Ok(()));
    assert_prints(Interrupted, stopped.unwrap_err(), &folder);
}

#[test]
fn what_an_editor_or_a_diff_can_meet() {
    let folder = Folder::new().with("b.dh-map", &with(r#""state": "soild""#));
    assert_reports(NotCompared, folder.run(&["diff", "--colliders", "a.dh-map", "b.dh-map"]));

    let dock = Map::parse(r#"{ "$type": "world", "name": "dock" }"#).unwrap();
    let mesh = Edit::set(("dock", "Crane")).with_shapes([Shape::mesh(None)]);
    assert_prints(CookedMesh, Editor::new(dock).apply([mesh]).unwrap_err(), &folder);

    let mut editor = Editor::open(folder.0.path("a.dh-map")).unwrap();
    editor.apply([Edit::set("gate").with_material("ice")]).unwrap();
    folder.0.write("a.dh-map", with(r#""state": "trigger", "material": "wood""#));
    assert_prints(Conflict, editor.save().unwrap_err(), &folder);
}

#[cfg(feature = "import")]
#[test]
fn what_an_import_can_meet() {
    let ledge = r#"[{ "name": "ledge", "shape": "box", "halfExtents": [2, 1, 1], "rounding": 0.1, "isStatic": true }]"#;
    let scene = |document| format!("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- {document}\n");
    let instance = scene(
        "!u!1001 &1\nPrefabInstance:\n  m_SourcePrefab: {fileID: 100100000, guid: 5d4c3b2a1f0e9d8c7b6a5f4e3d2c1b0a, type: 3}",
    );
    let cut_off =
        scene("!u!1 &1\nGameObject:\n  m_Component:\n  - component: {fileID: 2}\n  m_Name: Crate");
    let imports = [
        (BadSource, "unity", ledge, "--name=dock"),
        (TooManyShapes, "zero", ledge, "--exact --max-shapes=10"),
        (Inexact, "zero", ledge, "--strict"),
        (NameTaken, "zero", ledge, "--exact --name=gull"),
        (UnusedMaterial, "zero", ledge, "--exact --material=Ice=ice"),
        (UnreadPrefab, "unity", &instance, "--name=dock"),
        (IncompleteSource, "unity", &cut_off, "--name=dock"),
    ];
    for (code, format, source, options) in imports {
        let words = format!("import {format} source a.dh-map {options}");
        let mut run =
            Folder::new().with("source", source).run(&words.split(' ').collect::<Vec<_>>());
        // The import's counts may come first.
        run.err.drain(..run.err.find(&format!("{}[", code.severity())).unwrap_or(0));
        assert_reports(code, run);
    }
}

#[test]
fn what_a_model_can_meet() {
    let world = |part| {
        format!(
            r#"{{ "$type": "world", "name": "dock", "model": "dock.dh-model", "children": [{{ "path": "{part}" }}] }}"#
        )
    };
    let model = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "Crane" }] }"#;
    let folder =
        |part, model| Folder::new().with("a.dh-map", &world(part)).with("dock.gltf", model);
    assert_draws(ModelNotFound, check(&world("Crane")));
    assert_draws(BadModel, folder("Crane", &model[..50]).run(&["check", "a.dh-map"]));
    assert_draws(UnknownPart, folder("Crate", model).run(&["check", "a.dh-map"]));
    assert_draws(
        NoFit,
        folder("Crane", model).run(&["fit", "a.dh-map", "dock", "--part=Crane", "--shape=box"]),
    );
}

#[test]
fn every_code_has_a_snapshot() {
    for code in Code::ALL {
        let path = root().join(format!("snapshots/diagnostics/{code}.snap"));
        let shown = std::fs::read_to_string(path).unwrap_or_default();
        assert!(shown.contains(&format!("{}[{code}]: ", code.severity())), "{code} has none");
    }
}
