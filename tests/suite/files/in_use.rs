//! `dhmap` saves a map that this process is using.

use std::fs::File;
use std::io::Write;
use std::process::{Child, Stdio};
use std::time::Duration;

#[cfg(unix)]
use crate::sandbox::process::interrupt;
use crate::sandbox::process::{DHMAP, Run};
use crate::sandbox::{GATE, GATE_OFF, Sandbox};

const IN_USE: &str = "the file: it is in use by another program\n--> a\n";
const SAVE: [&str; 4] = ["disable", "a", "gate", "--write"];

/// Keeps a save out. On Windows any open file does, and elsewhere it takes a lock.
fn hold(sandbox: &Sandbox) -> File {
    let mut options = File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, windows::SHARE_READ_WRITE);
    let file = options.read(true).write(true).open(sandbox.path("a")).unwrap();
    #[cfg(not(windows))]
    file.lock().unwrap();
    file
}

fn start(sandbox: &Sandbox, arguments: &[&str]) -> Child {
    sandbox.command(DHMAP).args(arguments).stderr(Stdio::piped()).spawn().unwrap()
}

/// A command that has written its temporary file, and now waits for the map.
fn waiting(sandbox: &Sandbox, arguments: &[&str]) -> Child {
    let mut child = start(sandbox, arguments);
    while !sandbox.names().iter().any(|name| name.starts_with(".dhmap-")) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(child.try_wait().unwrap(), None);
    child
}

fn finish(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

fn assert_only_file(sandbox: &Sandbox, text: &str) {
    assert_eq!((sandbox.names(), sandbox.text("a")), (vec!["a".into()], text.into()));
}

#[test]
fn a_brief_hold_is_waited_for() {
    let sandbox = Sandbox::with_gates(["a"]);
    let held = hold(&sandbox);
    let child = waiting(&sandbox, &SAVE);
    drop(held);
    finish(child).exits(0).says("wrote a\n1 changed");
    assert_only_file(&sandbox, GATE_OFF);
}

#[test]
fn a_lasting_hold_is_named_and_the_map_is_whole() {
    let sandbox = Sandbox::with_gates(["a"]);
    let _held = hold(&sandbox);
    sandbox.dhmap(&SAVE).exits(1).says(IN_USE).says("0 changed, 0 unchanged, 0 skipped, 1 failed");
    assert_only_file(&sandbox, GATE);
}

#[test]
fn what_the_holder_writes_meanwhile_is_not_lost() {
    let (sandbox, theirs) = (Sandbox::with_gates(["a"]), GATE.replace("bell", "well"));
    let mut held = hold(&sandbox);
    let child = waiting(&sandbox, &SAVE);
    held.write_all(theirs.as_bytes()).unwrap();
    drop(held);
    finish(child).exits(1).says("error[changed-on-disk]");
    assert_only_file(&sandbox, &theirs);
}

#[cfg(unix)]
#[test]
fn every_command_that_is_interrupted_as_it_waits_leaves_nothing_behind() {
    let patch = r#"{ "op": "add", "path": "/x", "value": 1 }"#;
    let commands: [(&str, &[&str]); 4] = [
        (GATE, &SAVE),
        (GATE, &["patch", "-e", patch, "a", "--write"]),
        (GATE, &["merge", "base", "a", "theirs", "--write"]),
        ("<svg/>", &["draw", "base", "-o", "a"]),
    ];
    for (old, command) in commands {
        let sandbox = Sandbox::with_gates(["base"]);
        sandbox.write("a", old);
        sandbox.write("theirs", GATE_OFF);
        let _held = hold(&sandbox);
        interrupt(waiting(&sandbox, command));
        assert_eq!(sandbox.names(), ["a", "base", "theirs"], "{command:?}");
        assert_eq!(sandbox.text("a"), old);
    }
}

#[cfg(unix)]
#[test]
fn the_summary_calls_only_saved_maps_changed() {
    for (more, counts) in
        [(&[][..], "2 would change,"), (&["--keep-going"], "1 changed, 1 more would change,")]
    {
        let sandbox = Sandbox::with_gates(["a", "b"]);
        let _held = hold(&sandbox);
        let child = waiting(&sandbox, &[&["disable", "b", "a", "gate", "--write"], more].concat());
        while sandbox.text("b") != GATE_OFF {
            std::thread::sleep(Duration::from_millis(5));
        }
        interrupt(child).says(&format!("\n{counts} 0 unchanged"));
    }
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    const SHARE_READ: u32 = 1;
    pub(super) const SHARE_READ_WRITE: u32 = 3;

    fn reader(sandbox: &Sandbox, share_mode: u32) -> File {
        File::options().read(true).share_mode(share_mode).open(sandbox.path("a")).unwrap()
    }

    #[test]
    fn readers_that_share_only_reading_are_never_kept_out() {
        let sandbox = Sandbox::with_gates(["a"]);
        let scanner = reader(&sandbox, SHARE_READ);
        let child = waiting(&sandbox, &SAVE);
        for _ in 0..200 {
            assert_eq!(std::io::read_to_string(reader(&sandbox, SHARE_READ)).unwrap(), GATE);
            std::thread::sleep(Duration::from_millis(1));
        }
        drop(scanner);
        finish(child).exits(0);
        assert_only_file(&sandbox, GATE_OFF);
    }

    #[test]
    fn a_reader_that_never_lets_go_is_named() {
        let sandbox = Sandbox::with_gates(["a"]);
        let _engine = reader(&sandbox, SHARE_READ);
        sandbox.dhmap(&SAVE).exits(1).says(&format!("cannot write {IN_USE}"));
        assert_only_file(&sandbox, GATE);
    }

    #[test]
    fn a_program_that_shares_nothing_is_waited_for_and_then_named() {
        let sandbox = Sandbox::with_gates(["a"]);
        let held = reader(&sandbox, 0);
        sandbox.dhmap(&SAVE).exits(1).says(&format!("cannot read {IN_USE}"));
        let child = start(&sandbox, &SAVE);
        std::thread::sleep(Duration::from_secs(1));
        drop(held);
        finish(child).exits(0);
        assert_only_file(&sandbox, GATE_OFF);
    }

    #[test]
    fn the_lock_of_a_folder_is_waited_for_and_a_stale_one_is_taken_over() {
        let sandbox = Sandbox::with_gates(["a", ".dhmap-lock.tmp"]);
        let held = File::open(sandbox.path(".dhmap-lock.tmp")).unwrap();
        let child = waiting(&sandbox, &SAVE);
        assert_eq!(sandbox.text("a"), GATE);
        drop(held);
        finish(child).exits(0);
        assert_only_file(&sandbox, GATE_OFF);
    }
}
