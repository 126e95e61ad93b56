//! Saves by real processes that fail, are killed, and race each other.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::process::DHMAP;
use crate::sandbox::{GATE, GATE_OFF, Sandbox};

#[test]
fn of_many_processes_that_save_one_map_each_has_its_edit_in_it_or_says_why_not() {
    let sandbox = Sandbox::new();
    // Comparing a long file takes long enough for a save without the lock to lose edits.
    sandbox.write("a", format!("[] //{}", "-".repeat(1 << 20)));
    let (mut saved, mut refused) = (Vec::new(), 0);
    for round in 0..4 {
        let start = |number: i32| {
            let patch = json!({ "op": "add", "path": "/-", "value": number }).to_string();
            let mut command = sandbox.command(DHMAP);
            command.args(["patch", "-e", &patch, "a", "--write"]).stderr(Stdio::piped());
            (number, command.spawn().unwrap())
        };
        for (number, child) in (10 * round..10 * round + 10).map(start).collect::<Vec<_>>() {
            let output = child.wait_with_output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            if output.status.success() {
                saved.push(number);
            } else {
                assert!(said.starts_with("error[changed-on-disk]"), "{said}");
                refused += 1;
            }
        }
    }
    let text = sandbox.text("a");
    let mut found: Vec<i32> = serde_json::from_str(text.split("//").next().unwrap()).unwrap();
    found.sort();
    assert_eq!(found, saved, "{refused} were refused");
    assert!(saved.len() >= 4, "someone wins each round");
    assert_eq!(sandbox.names(), ["a"]);
}

#[test]
fn only_write_saves_and_only_what_changed() {
    let sandbox = Sandbox::with_gates(["a"]);
    sandbox.disable(&["a"]).exits(0);
    sandbox.disable(&["a", "--stdout"]).exits(0);
    assert_eq!(sandbox.text("a"), GATE);
    sandbox.disable(&["a", "--write"]).exits(0).says("wrote a\n");
    assert_eq!(sandbox.text("a"), GATE_OFF);

    sandbox.make_read_only("a");
    let again = sandbox.disable(&["a", "--write", "--json"]).exits(0).json();
    assert_eq!(again["written"], Value::Array(Vec::new()));
}

#[test]
fn a_read_only_file_is_refused() {
    let sandbox = Sandbox::with_gates(["a"]);
    sandbox.make_read_only("a");
    sandbox.disable(&["a", "--write"]).exits(1).says("error[read-only]: the file is read-only");
    assert_eq!(sandbox.text("a"), GATE);
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{BufRead, BufReader, Read};
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::sandbox::process::{DISABLE, Run};

    /// A small map, and one that a limit of 8 blocks on the size of files stops halfway.
    fn small_and_large() -> (Sandbox, String) {
        let (sandbox, large) = (Sandbox::with_gates(["a"]), GATE.to_owned() + &"\n".repeat(20_000));
        sandbox.write("b", &large);
        (sandbox, large)
    }

    #[test]
    fn a_write_that_fails_leaves_every_file_of_the_run_as_it_was() {
        let (sandbox, large) = small_and_large();
        let run = sandbox.sh(r#"ulimit -f 8; dhmap apply -e "$DISABLE" a b --write"#);
        run.exits(1).says("error[io]: cannot write the file: File too large").says("--> b");
        assert_eq!([sandbox.text("a"), sandbox.text("b")], [GATE, &large]);
        assert_eq!(sandbox.names(), ["a", "b"]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_system_with_no_locks_is_saved_to() {
        for error in ["ENOLCK", "ENOSYS", "EINVAL"] {
            let Some(sandbox) = traceable(["a"]) else { return };
            sandbox.sh(&failing(&format!("flock:error={error}"), "a")).exits(0);
            assert!(sandbox.text("calls").contains(error));
            assert_eq!(sandbox.text("a"), GATE_OFF);
        }
    }

    /// As a share on macOS, which refuses the full flush that is tried first.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_flush_that_is_not_supported_is_followed_by_a_plain_one() {
        for error in ["EOPNOTSUPP", "ENOTTY", "EINVAL"] {
            let Some(sandbox) = traceable(["a"]) else { return };
            sandbox.sh(&failing(&format!("fsync:error={error}:when=1"), "a")).exits(0);
            let calls = sandbox.text("calls");
            let after = calls.lines().skip_while(|call| !call.contains("(INJECTED)")).nth(1);
            assert!(after.unwrap().starts_with("fsync("), "{calls}");
            assert_eq!(sandbox.text("a"), GATE_OFF);
        }
    }

    /// Every call by which a run saves is made to fail in turn.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_system_call_that_fails_leaves_all_maps_old_or_all_new() {
        let names = ["a", "b", "c"];
        for call in ["write", "fchmod", "fsync", "/^rename"] {
            for turn in 1.. {
                let Some(sandbox) = traceable(names) else { return };
                let run = sandbox.sh(&failing(&format!("{call}:error=EIO:when={turn}"), "a b c"));
                let all = if run.code == Some(0) { GATE_OFF } else { GATE };
                assert_eq!(names.map(|name| sandbox.text(name)), [all; 3], "{call} {turn}");
                assert_eq!(sandbox.names(), ["a", "b", "c", "calls"]);
                if !sandbox.text("calls").contains("(INJECTED)") {
                    assert!(turn > names.len(), "{call}");
                    break;
                }
            }
        }
    }

    /// `None` where there is no strace, or it may not trace.
    #[cfg(target_os = "linux")]
    fn traceable<const N: usize>(names: [&str; N]) -> Option<Sandbox> {
        Some(Sandbox::with_gates(names)).filter(|sandbox| sandbox.sh("strace true").code == Some(0))
    }

    #[cfg(target_os = "linux")]
    fn failing(injection: &str, maps: &str) -> String {
        format!(r#"strace -o calls -e 'inject={injection}' dhmap apply -e "$DISABLE" {maps} -wj1"#)
    }

    #[test]
    fn a_folder_that_takes_no_new_file_is_named_as_the_cause() {
        let sandbox = Sandbox::with_gates(["a", "shut/b"]);
        sandbox.sh("chmod 555 shut").exits(0);
        let run = sandbox.disable_as_a_user(&["a", "shut/b", "--write"]);
        sandbox.sh("chmod 755 shut").exits(0);
        run.exits(1).says("cannot write in the folder of the file: permission denied\n--> shut/b");
        assert_eq!([sandbox.text("a"), sandbox.text("shut/b")], [GATE, GATE]);
        assert_eq!(sandbox.names(), ["a", "shut"]);
    }

    #[test]
    fn a_file_that_only_others_may_write_is_read_only() {
        let sandbox = Sandbox::with_gates(["a"]);
        sandbox.sh("chmod 464 a").exits(0);
        sandbox.disable_as_a_user(&["a", "--write"]).exits(1).says("error[read-only]");
        assert_eq!(sandbox.text("a"), GATE);
    }

    /// Signals a run that has written `a` and waits for the lock on `b`.
    fn signalled(signal: Signal) -> (Sandbox, Run) {
        let names: Vec<String> = ('a'..='z').map(String::from).collect();
        let sandbox = Sandbox::with_gates(&names);
        let locks: Vec<File> =
            names[1..].iter().map(|name| File::open(sandbox.path(name)).unwrap()).collect();
        locks.iter().for_each(|file| file.lock().unwrap());

        let mut command = sandbox.command(DHMAP);
        command.args(["apply", "-e", DISABLE, "--write"]).args(&names).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut said, mut err) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        said.read_line(&mut err).unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        // One file at a time is let through, however long the signal takes to be noticed.
        for file in locks {
            if child.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_millis(100));
            }
            file.unlock().unwrap();
        }
        said.read_to_string(&mut err).unwrap();

        for name in &names {
            let is_told = err.contains(&format!("wrote {name}\n"))
                && !err.contains(&format!("put back {name}\n"));
            assert_eq!(sandbox.text(name), if is_told { GATE_OFF } else { GATE }, "{name}: {err}");
        }
        (sandbox, Run { code: child.wait().unwrap().code(), out: Vec::new(), err })
    }

    #[test]
    fn an_interrupt_puts_back_what_was_saved_and_leaves_nothing_behind() {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
            let (sandbox, run) = signalled(signal);
            let told = "error[interrupted]: the run stopped with every file as it was";
            run.exits(1).says("put back a\n").says(told).says("; nothing was written");
            assert!(sandbox.names().iter().all(|name| sandbox.text(name) == GATE));
            assert_eq!(sandbox.names().len(), 26);
        }
    }

    #[test]
    fn a_killed_run_has_said_what_it_wrote_and_a_second_one_finishes() {
        let (sandbox, run) = signalled(Signal::KILL);
        assert_eq!((run.code, run.err.as_str()), (None, "wrote a\n"));
        let left = &sandbox.names()[0];
        assert!(left.starts_with(".dhmap-") && left.ends_with(".tmp"), "{left}");
        sandbox.dhmap(&["check", ".", "--include", "*.tmp"]).exits(0).says("0 checked, 0 skipped");
        sandbox.sh(r#"dhmap apply -e "$DISABLE" ? -w"#).exits(0).says("25 changed, 1 unchanged");
    }

    #[test]
    fn a_reader_that_goes_away_does_not_stop_a_run() {
        let sandbox = Sandbox::with_gates(["a", "b"]);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(DHMAP);
        command.args(["apply", "-e", DISABLE, "a", "b", "--write", "--json"]);
        Run::of(command.stdout(writer.try_clone().unwrap()).stderr(writer)).exits(0);
        assert_eq!([sandbox.text("a"), sandbox.text("b")], [GATE_OFF, GATE_OFF]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_new_file_is_flushed_before_the_rename_and_the_folder_after_it() {
        let Some(sandbox) = traceable(["maps/a"]) else { return };
        let script = r#"strace -yqo calls -e 'trace=/^(fsync|rename.*)$' dhmap apply -e "$DISABLE" maps/a -w"#;
        sandbox.sh(script).exits(0);
        let calls = sandbox.text("calls");
        let [file, rename, folder, ..] = calls.lines().collect::<Vec<_>>()[..] else {
            panic!("{calls}")
        };
        assert!(file.starts_with("fsync(") && file.contains("/maps/.dhmap-"), "{calls}");
        assert!(rename.starts_with("rename") && rename.contains("/maps/a\""), "{calls}");
        assert!(folder.starts_with("fsync(") && folder.contains("/maps>)"), "{calls}");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn output_that_does_not_fit_on_the_disk_is_an_error() {
        let run =
            Sandbox::with_gates(["a"]).sh(r#"dhmap apply -e "$DISABLE" a --stdout >/dev/full"#);
        run.exits(1).says("error[io]: cannot write to standard output: No space left");
    }
}
