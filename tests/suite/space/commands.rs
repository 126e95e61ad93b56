//! The commands, as a level designer types them.

use crate::sandbox::Sandbox;
use crate::sandbox::process::Run;

const YARD: &str = r#"{ "objects": [
  { "$type": "boxBrush", "name": "wall", "position": [1, 0.50, 2], "size": [2, 1, 1] },
  { "$type": "light", "name": "lamp", "position": [3, 2, 0] }
] }
"#;

pub(super) fn run(sandbox: &Sandbox, words: &str) -> Run {
    sandbox.dhmap(&Vec::from_iter(words.split(' ')))
}

fn yard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.dh-map", YARD);
    sandbox
}

#[test]
fn each_command_makes_its_edit() {
    let lamp = "[3, 2, 0] }";
    for (words, old, new) in [
        ("translate a.dh-map lamp --by -1,0,.5", lamp, "[2, 2, 0.5] }"),
        (r#"translate a.dh-map --where {"type":"light"} --by=[1,0,0]"#, lamp, "[4, 2, 0] }"),
        ("rotate a.dh-map lamp --by 0,90,0", lamp, r#"[0, 2, -3], "rotation": [0, 90, 0] }"#),
        ("scale a.dh-map wall --by 3 --about wall", "[2, 1, 1]", "[6, 3, 3]"),
        ("mirror a.dh-map wall --axis z --about -1,0,-1", "0.50, 2]", "0.50, -4]"),
        ("snap a.dh-map wall lamp --grid 0,2,0", "0.50", "0.00"),
        (
            "duplicate a.dh-map lamp --offset 0,0,-2 --name torch",
            lamp,
            "[3, 2, 0] },\n  { \"$type\": \"light\", \"name\": \"torch\", \"position\": [3, 2, -2] }",
        ),
    ] {
        let run = run(&yard(), &format!("{words} --stdout")).exits(0);
        assert_eq!(run.text(), YARD.replace(old, new), "{words}");
    }
}

#[test]
fn records_go_into_a_group_and_out_again_and_into_another_map() {
    let sandbox = yard();
    run(&sandbox, "move a.dh-map lamp --into wall --write").exits(0);
    assert!(sandbox.text("a.dh-map").contains("[2, 1.5, -2]"));
    sandbox.write("b.dh-map", "[\n]");
    run(&sandbox, "copy a.dh-map lamp b.dh-map --offset 1,0,0 -w").exits(0);
    assert_eq!(
        sandbox.text("b.dh-map"),
        "[\n  { \"$type\": \"light\", \"name\": \"lamp\", \"position\": [4, 2, 0] }\n]"
    );
    run(&sandbox, "move a.dh-map lamp --after wall --write").exits(0);
    assert!(
        sandbox.text("a.dh-map").ends_with(&YARD[YARD.find("  { \"$type\": \"light").unwrap()..])
    );
}

#[test]
fn a_slip_is_named_and_nothing_is_written() {
    let sandbox = yard();
    run(&sandbox, "translate a.dh-map --by 1,0,0").exits(2).says("name a record");
    run(&sandbox, "translate a.dh-map wall --by 1,5,0,0").exits(2).says("3 numbers");
    run(&sandbox, "translate a.dh-map wall lump --by 1,0,0 -w")
        .exits(1)
        .says("did you mean `lamp`?");
    run(&sandbox, "scale a.dh-map wall --by 0 -w").exits(1).says("leaves nothing");
    run(&sandbox, "copy a.dh-map").exits(2).says("the map to copy to");
    assert_eq!(sandbox.text("a.dh-map"), YARD);
}
