//! Each code of the text, the checks and the edits, as the command line draws it.

use dhmap::Code::{self, *};
use dhmap::Severity;

use super::{Folder, MAP, Run};
use crate::support::snapshot;

#[track_caller]
fn assert_draws(code: Code, run: Run) {
    assert_eq!(run.status, i32::from(code.severity() == Severity::Error), "{run:?}");
    assert!(run.err.starts_with(&format!("{}[{code}]: ", code.severity())), "{}", run.err);
    assert_eq!(run.err.matches("= help: ").count(), 1, "{}", run.err);
    snapshot("diagnostics", code.as_str(), &run.err);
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
        (NeedsRebuild, world, mesh),
        (NoMatch, MAP, r#"{ "op": "disable", "where": { "kind": "part" } }"#),
    ];
    edits.into_iter().for_each(|(code, map, text)| assert_draws(code, edit("apply", map, text)));

    // An override that is addressed by `$type` is a record, and so is not found again.
    let folder = Folder::new().with("a.dh-map", world).with("layout", r#"{ "partKey": "$type" }"#);
    assert_draws(ReadBack, folder.run(&["apply", "-e", mesh, "a.dh-map", "--layout", "layout"]));
}
