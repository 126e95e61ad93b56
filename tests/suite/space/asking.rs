//! Questions over folders of maps, and `check` as a gate.

use dhmap::{Edit, Map};
use serde_json::{Value, json};

use super::commands::run;
use crate::sandbox::Sandbox;

fn codes(map: &Value) -> String {
    let found = Map::parse(map.to_string()).unwrap().check();
    Vec::from_iter(found.iter().map(|it| it.code().as_str())).join(" ")
}

fn solid(members: Value, shape: Value) -> Value {
    let mut record =
        json!({ "$type": "object", "components": [{ "$type": "dh.collider", "shapes": [shape] }] });
    record.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    record
}

#[test]
fn each_doubtful_thing_is_found_and_its_sound_twin_is_not() {
    let wired =
        |other| json!([{ "$type": "a", "name": "x", "connections": [{ "target": "x" }] }, other]);
    for (code, faulty, sound) in [
        (
            "missing-size",
            json!({ "$type": "boxBrush" }),
            json!({ "$type": "boxBrush", "size": [1, 1, 1] }),
        ),
        (
            "zero-scale",
            json!({ "$type": "a", "scale": [1, 0, 1] }),
            json!({ "$type": "a", "scale": [1, -1, 1] }),
        ),
        (
            "missing-type",
            json!({ "objects": [{ "name": "a" }] }),
            json!({ "waves": [{ "name": "a" }] }),
        ),
        (
            "missing-type",
            json!({ "$type": "a", "components": [{ "state": "off" }] }),
            json!({ "$type": "a", "components": [] }),
        ),
        (
            "missing-type",
            json!({ "all": [{ "$type": "a" }, { "$type": 1 }] }),
            json!({ "all": [{ "$type": "a" }, 1] }),
        ),
        (
            "bad-auto-collision",
            json!({ "autoCollision": "hull" }),
            json!({ "autoCollision": "hulls" }),
        ),
        (
            "ambiguous-target",
            wired(json!({ "$type": "b", "id": "X" })),
            wired(json!({ "$type": "b", "name": "X" })),
        ),
    ] {
        assert_eq!([codes(&faulty), codes(&sound)], [code, ""], "{faulty}");
    }
}

#[test]
fn solids_coincide_by_the_space_that_they_fill_however_that_is_spelled() {
    let brush = json!({ "$type": "boxBrush", "position": [0.3, 0, 0], "size": [2, 4, 6] });
    let turned = json!({ "type": "box", "center": [0.2, 0, 0], "halfExtents": [3, 2, 1], "rotation": [0, 90, 0] });
    let ball = |radius| json!({ "type": "sphere", "radius": radius });
    let nested =
        json!({ "$type": "group", "scale": [2, 2, 2], "all": [solid(json!({}), ball(1))] });
    let mut trigger = brush.clone();
    trigger["components"] = json!([{ "$type": "dh.collider", "state": "trigger" }]);
    for (pair, coincide) in [
        (json!([brush, solid(json!({ "position": [0.1, 0, 0] }), turned.clone())]), true),
        (json!([brush, solid(json!({ "position": [0.101, 0, 0] }), turned)]), false),
        (json!([nested, solid(json!({ "rotation": [10, 20, 30] }), ball(2))]), true),
        (json!([nested, solid(json!({}), ball(1))]), false),
        (json!([brush, trigger]), false),
    ] {
        assert_eq!(codes(&pair), if coincide { "coincident-solids" } else { "" }, "{pair}");
    }
}

#[test]
fn no_edit_is_refused_for_a_doubtful_thing() {
    let mut map =
        Map::parse(r#"[{ "$type": "boxBrush", "name": "a", "size": [1, 1, 1] }]"#).unwrap();
    let sizeless = Edit::create(&json!({ "$type": "boxBrush" })).unwrap();
    assert_eq!(map.apply([Edit::duplicate("a"), sizeless]).unwrap().warnings(), []);
    assert_eq!(map.check().len(), 2);
}

fn maps() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "maps/a,1.dh-map",
        r#"{ "materials": { "wood": "w", "ice": "i", "paint": "p" }, "objects": [
  { "$type": "boxBrush", "name": "pier", "material": "wood" },
  { "$type": "world", "name": "dock", "children": [
    { "path": "Hut", "components": [{ "$type": "dh.collider", "material": "wood" }, { "$type": "skin", "material": "paint" }] }] }
] }"#,
    );
    sandbox.write("maps/b.dh-map", r#"[{ "$type": "sound", "name": "bell", "gain": 2 }]"#);
    sandbox
}

#[test]
fn list_show_and_slots_take_folders() {
    let (sandbox, here) =
        (maps(), |text: &str| text.replace("maps/", &format!("maps{}", std::path::MAIN_SEPARATOR)));
    let listed = run(&sandbox, r#"list maps --where {"fields":{"gain":2}}"#).exits(0);
    assert_eq!(
        listed.text(),
        here("== maps/b.dh-map\ntype   id  name  line  pointer\nsound  -   bell  1     /0\n")
    );
    let shown = run(&sandbox, "show maps --owner pier --json").exits(0).json();
    assert_eq!(shown["owners"][0]["file"], here("maps/a,1.dh-map"));
    run(&sandbox, "show maps --owner pie").exits(0).says("no owner matches");

    let slots = run(&sandbox, "slots maps/a,1.dh-map").exits(0);
    assert_eq!(
        slots.text(),
        "slot   users  who\nwood   2      pier, dock: Hut\nice    0\npaint  1      dock: Hut\n"
    );
    let unused = run(&sandbox, "slots maps --unused --json").json();
    assert_eq!(
        unused["slots"],
        json!([{ "slot": "ice", "users": [], "file": here("maps/a,1.dh-map") }])
    );

    sandbox.write("maps/a0.dh-map", "{");
    assert!(run(&sandbox, "list maps").exits(1).says("cut-off").text().contains("bell"));
}

#[test]
fn settings_and_flags_decide_what_fails() {
    let sandbox = maps();
    run(&sandbox, "check maps").exits(0).says("0 errors, 1 warning");
    run(&sandbox, "check maps --deny-warnings").exits(1);
    sandbox.write(
        ".dhmap.jsonc",
        r#"{ "codes": { "missing-size": "allow", "duplicate-id": "warn" } }"#,
    );
    run(&sandbox, "check maps --deny-warnings").exits(0).says("0 errors, 0 warnings");
    sandbox.write("c.dh-map", r#"[{ "$type": "a", "id": "1" }, { "$type": "a", "id": "1" }]"#);
    run(&sandbox, "check c.dh-map").exits(0).says("warning[duplicate-id]");

    sandbox.write(".dhmap.jsonc", r#"{ "codes": { "missing-size": "deny", "cut-off": "allow" } }"#);
    assert_eq!(
        run(&sandbox, "check maps --format github").exits(1).text(),
        "::error file=maps/a%2C1.dh-map,line=2,col=34,title=missing-size::the brush has no `size`\
         %0Agive its full size, such as `[1, 1, 1]`\n"
    );
    sandbox.write("c.dh-map", "{");
    run(&sandbox, "check c.dh-map").exits(1).says("error[cut-off]");
    sandbox.write(".dhmap.jsonc", r#"{ "codes": { "mising-size": "deny" } }"#);
    run(&sandbox, "check maps").exits(1).says("did you mean `missing-size`?");
}

#[test]
fn a_name_cannot_start_a_workflow_command() {
    let sandbox = Sandbox::new();
    sandbox.write("a.dh-map", r#"{ "autoCollision": "%0A\n::error::x" }"#);
    let run = run(&sandbox, "check a.dh-map --format github").exits(0);
    assert!(
        run.text().lines().count() == 1 && run.text().contains(r"`%250A\n::error::x`"),
        "{}",
        run.text()
    );
}
