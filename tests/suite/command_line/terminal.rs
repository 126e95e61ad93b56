//! Help, usage errors, colours, pipes, and text that a terminal would obey.

use std::io::Write;
use std::process::Stdio;

use super::{DISABLE, Folder, MAP, Run};
use crate::support::snapshot;

const ESCAPE: char = '\u{1b}';

#[test]
fn every_help_has_examples() {
    let folder = Folder::new();
    let overview = folder.run(&["--help"]).out;
    assert!(overview.contains("Examples:\n  dhmap ") && overview.contains("Exit status"));
    for command in ["set", "enable", "disable", "apply", "patch", "show", "check", "completions"] {
        let run = folder.run(&[command, "--help"]);
        assert!(overview.contains(&format!("\n  {command} ")), "{command}");
        assert!(run.status == 0 && run.out.contains(&format!(":\n  dhmap {command} ")), "{run:?}");
    }
    assert_eq!(folder.run(&["--version"]).out, format!("dhmap {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn wrong_usage_exits_with_2_and_touches_nothing() {
    let misuses: [&[&str]; 10] = [
        &[],
        &["aply"],
        &["check"],
        &["apply", "a.dh-map"],
        &["apply", "-", "-"],
        &["apply", "-e", DISABLE, "-", "--write"],
        &["apply", "-e", DISABLE, "a.dh-map", "--write", "--stdout"],
        &["apply", "-e", DISABLE, "a.dh-map", "--json", "--stdout"],
        &["--json", "apply", "-e", DISABLE, "a.dh-map", "--stdout"],
        &["patch", "-e", "[]", "a.dh-map", "a.dh-map", "--stdout"],
    ];
    let folder = Folder::new();
    for arguments in misuses {
        let run = folder.run(arguments);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{arguments:?}");
        assert!(run.err.contains("--help"), "{}", run.err);
    }
    assert_eq!(folder.map(), MAP);
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Folder::new().run(&["completions", shell]);
        assert!(
            run.status == 0 && run.out.contains("apply") && run.out.contains("max-diagnostics")
        );
    }
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let folder = Folder::new();
    let run = |flag: &str, variables: &[&str]| {
        let edit = r#"{ "op": "remove", "owner": "gate" }"#;
        let mut command = folder.command(&["apply", "-e", edit, "a.dh-map", flag]);
        Run::of(command.envs(variables.iter().map(|name| (name, "1"))))
    };
    let (plain, coloured) = (run("--color=auto", &[]), run("--color=always", &[]));
    assert!(!plain.transcript().contains(ESCAPE));
    assert!(coloured.out.contains("\u{1b}[31m-") && coloured.out.contains("\u{1b}[32m+"));
    assert!(coloured.err.contains(ESCAPE));

    assert_eq!(run("--color=auto", &["CLICOLOR_FORCE"]), coloured);
    assert_eq!(run("--color=auto", &["CLICOLOR_FORCE", "NO_COLOR"]), plain);
    assert_eq!(run("--color=never", &["CLICOLOR_FORCE"]), plain);
    assert_eq!(run("--color=always", &["NO_COLOR"]), coloured);
    assert!(!run("--json", &["CLICOLOR_FORCE"]).transcript().contains(ESCAPE));
    snapshot("command-line", "a coloured diff", &coloured.out.replace(ESCAPE, "␛"));
}

#[test]
fn a_maps_text_cannot_command_the_terminal() {
    let text = MAP
        .replace("gate", r"\u001b[2J\u009b")
        .replace("trigger", r"\u001b[2J")
        .replace('é', "\u{1b}[2J");
    let uses: [&[&str]; 5] = [
        &["show", "-"],
        &["show", "-", "--json"],
        &["check", "-"],
        &["check", "-", "--json"],
        &["apply", "-e", r#"{ "op": "remove", "owner": "b1" }"#, "-", "--color=always"],
    ];
    for printed in uses.map(|arguments| Folder::new().feed(&text, arguments).transcript()) {
        assert!(printed.contains("[2J"), "{printed}");
        assert!(!printed.contains("\u{1b}[2J") && !printed.contains('\u{9b}'), "{printed:?}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let uses: [&[&str]; 3] =
        [&["show", "-"], &["check", "-", "--json"], &["apply", "-e", DISABLE, "-", "--stdout"]];
    for arguments in uses {
        let folder = Folder::new();
        let mut command = folder.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // The map comes only once the reader has gone, so every write meets the closed pipe.
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(MAP.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]), "{arguments:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_is_lost_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let run = Run::of(Folder::new().command(&["show", "a.dh-map"]).stdout(full));
    assert!(run.status == 1 && run.err.contains("cannot write to standard output"), "{run:?}");
}
