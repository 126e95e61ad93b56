//! What a real terminal receives.

use crate::sandbox::process::DISABLE;
use crate::sandbox::{GATE, GATE_OFF, Sandbox};

/// Sets the window's title, clears the screen in one byte, and turns the text around.
const RAW: &str = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}\u{7f}\u{200e}\u{200f}\u{61c}\u{2028}\u{206a}";
const ESCAPED: &str = r"\u001b]0;x\u0007\u009b2J\u202e\u007f\u200e\u200f\u061c\u2028\u206a";

#[test]
fn no_control_character_of_a_map_an_edit_or_a_file_name_reaches_it() {
    let (sandbox, name) = (Sandbox::new(), format!("{RAW}.dh-map"));
    let map = format!(
        r#"{{ "objects": [ /*{RAW}*/
          {{ "$type": "object", "id": "{ESCAPED}1", "name": "{ESCAPED}", "components": [ //{RAW}
            {{ "$type": "dh.collider", "material": "{ESCAPED}", "shapes": [
              {{ "type": "mesh", "node": "{ESCAPED}" }}] }}] }},
          {{ "$type": "world", "name": "w", "children": [{{ "path": "{ESCAPED}", "components": [
            {{ "$type": "dh.collider", "{ESCAPED}": 1 }}] }}] }}
        ] }}"#
    );
    let remove = format!(r#"{{ "op": "remove", "owner": "{ESCAPED}" }}"#);
    let unknown = format!(r#"{{ "op": "remove", "owner": "{ESCAPED}x" }}"#);
    let unmatched = format!(r#"{{ "op": "remove", "where": {{ "material": "{ESCAPED}x" }} }}"#);
    let test = format!(r#"{{ "op": "test", "path": "/objects", "value": [/*{RAW}*/] }}"#);
    let (flag, glob, missing) = (format!("--{RAW}"), format!("{{{RAW}"), format!("{RAW}x"));
    let commands: [&[&str]; 20] = [
        &["diff", "--all", &name, "plain"],
        &["list", &name],
        &["get", &name],
        &["get", &name, "/objects/0/id"],
        &["diff", "--colliders", &name, "plain"],
        &["show", &name],
        &["check", "."],
        &["check", &missing],
        &["get", &name, "--raw"],
        &["apply", "-e", &remove, &name],
        &["apply", "-e", &remove, &name, "--stdout"],
        &["apply", "-e", &remove, &name, "--write"],
        &["apply", "-e", &unknown, &name],
        &["apply", "-e", &unmatched, &name],
        &["apply", "-e", RAW, &name],
        &["patch", "-e", &test, &name],
        // Wrong usage, which quotes the argument.
        &["show", &name, &name],
        &["check", &flag],
        &["check", ".", "--include", &glob],
        &[&name],
    ];
    sandbox.write("plain", GATE);
    for command in commands {
        for more in [&[][..], &["--json"]] {
            if more == ["--json"]
                && command.iter().any(|word| matches!(*word, "--stdout" | "--raw"))
            {
                continue;
            }
            sandbox.write(&name, &map);
            let shown = sandbox.on_a_terminal(&[command, more].concat());
            assert!(
                shown.contains("]0;x") || shown.contains("U+001B"),
                "{command:?} shows nothing of it: {shown:?}"
            );
            let is_raw = shown.contains("\u{1b}]")
                || RAW.chars().skip(1).any(|c| !c.is_ascii_graphic() && shown.contains(c));
            assert!(!is_raw, "{command:?} {more:?}: {shown:?}");
        }
    }
}

#[test]
fn nor_does_one_that_is_itself_what_makes_an_argument_wrong() {
    let shown = Sandbox::new().on_a_terminal(&["check", ".", "--include", "[\u{9b}-~]"]);
    assert!(shown.contains("holds a control character") && !shown.contains('\u{9b}'), "{shown:?}");
}

#[test]
fn a_pipe_gets_the_exact_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("a", GATE.replace("bell", RAW));
    assert_eq!(sandbox.disable(&["a", "--stdout"]).text(), GATE_OFF.replace("bell", RAW));
    assert_eq!(sandbox.disable(&["a"]).text().matches(RAW).count(), 2);
}

#[test]
fn it_gets_a_progress_bar_for_several_files_and_a_pipe_gets_none() {
    let sandbox = Sandbox::with_gates(["a", "b", "c"]);
    let checked = sandbox.on_a_terminal(&["check", "a", "b", "c"]);
    assert!(checked.contains("checking ") && checked.contains("/3"), "{checked:?}");
    assert!(!sandbox.on_a_terminal(&["check", "a"]).contains("checking"));
    assert!(!sandbox.dhmap(&["check", "a", "b", "c"]).err.contains("checking"));

    let shown = sandbox.on_a_terminal(&["apply", "-e", DISABLE, "a", "b", "c", "--write"]);
    assert!(shown.contains("editing ") && shown.contains("saving "), "{shown:?}");
    // Each line starts where the bar has been wiped.
    let lines: Vec<_> = shown.lines().filter_map(|line| line.rsplit("\u{1b}[2K").next()).collect();
    assert_eq!(
        lines,
        ["wrote a", "wrote b", "wrote c", "3 changed, 0 unchanged, 0 skipped, 0 failed"]
    );
}
