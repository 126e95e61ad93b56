//! The binary, run on single maps.

mod colliders;
mod diagnostics;
mod diff_all;
mod editing;
mod init;
#[cfg(unix)]
mod manual;
mod reading;
mod records;
mod shells;
mod terminal;

use std::process::Command;

use serde_json::Value;

use crate::sandbox::Sandbox;
use crate::sandbox::process::{self, DHMAP, DISABLE};

const MAP: &str = r#"{ "materials": { "wood": "w", "ice": "i" }, "objects": [
  { "$type": "boxBrush", "id": "b1", "name": "gate", "size": [2, 4, 1], "components": [
    { "$type": "dh.collider", "state":  "trigger" } // é
  ] },
  { "$type": "object", "name": "gull" }
] }
"#;

fn disabled() -> String {
    MAP.replace(r#""trigger""#, r#""off", "wasTrigger": true"#)
}

/// A folder to run in. It starts with `MAP` as `a.dh-map`.
struct Folder(Sandbox);

#[derive(Debug, PartialEq)]
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(Sandbox::new()).with("a.dh-map", MAP)
    }

    fn with(self, name: &str, text: &str) -> Self {
        self.0.write(name, text);
        self
    }

    fn map(&self) -> String {
        self.0.text("a.dh-map")
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.0.command(DHMAP);
        command.args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    fn feed(&self, input: &str, arguments: &[&str]) -> Run {
        self.0.feed(input, arguments).into()
    }
}

impl From<process::Run> for Run {
    fn from(run: process::Run) -> Self {
        let (status, out, err) = run.into_parts();
        Self { status, out, err }
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        process::Run::of(command).into()
    }

    /// The one value of a run with `--json`, which leaves standard error alone.
    fn json(&self) -> Value {
        assert_eq!(self.err, "");
        serde_json::from_str(&self.out).unwrap()
    }

    fn transcript(&self) -> String {
        format!("--- status {}\n--- stdout\n{}--- stderr\n{}", self.status, self.out, self.err)
    }
}

#[test]
fn a_script_for_the_other_command_is_named_as_that() {
    let sandbox = crate::sandbox::Sandbox::new();
    sandbox.write("a.dh-map", r#"{ "$type": "object", "name": "a" }"#);
    for (command, script, other) in [
        ("apply", r#"{ "op": "replace", "path": "/name", "value": "b" }"#, "`dhmap patch`"),
        ("patch", r#"{ "op": "disable", "owner": "a" }"#, "`dhmap apply`"),
    ] {
        sandbox.dhmap(&[command, "-e", script, "a.dh-map"]).exits(1).says(other);
    }
}
