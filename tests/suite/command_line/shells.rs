//! Arguments as PowerShell, cmd and Git Bash pass them on.

use super::{Folder, MAP, disabled};

#[test]
fn a_command_for_one_map_takes_a_wildcard_that_matches_one() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["show", "*.dh-map"]), folder.run(&["show", "a.dh-map"]));
    assert_eq!(folder.run(&["disable", "?.dh-map", "gate", "--stdout"]).out, disabled());

    let folder = folder.with("b.dh-map", MAP);
    assert_eq!(folder.run(&["diff", "*.dh-map", "--exit-code"]).status, 0);
    assert!(folder.run(&["show", "*.dh-map"]).out.contains("\n== b.dh-map\n"));
    let shown = folder.run(&["get", "*.dh-map"]);
    assert!(shown.status == 1 && shown.err.contains("matches 2 files"), "{shown:?}");
    let printed = folder.run(&["disable", "?.dh-map", "gate", "--stdout"]);
    assert_eq!((printed.status, printed.out.as_str()), (2, ""));
}

#[test]
fn json_that_has_lost_its_quotes_is_told_so_once() {
    let uses: [&[&str]; 4] = [
        &["apply", "-e", "'{", "op:", "tidy", "}'", "a.dh-map"],
        &["apply", "-e", "{ op: disable, owner: gate }", "a.dh-map"],
        &["list", "a.dh-map", "--where", "{ name: gate }"],
        &["set", "a.dh-map", "gate", "--shapes", "[{ type: auto }]"],
    ];
    for run in uses.map(|arguments| Folder::new().run(arguments)) {
        assert_eq!((run.status, run.err.matches("error[").count()), (1, 1));
        assert!(run.err.contains("the shell may have taken the quotes out"), "{run:?}");
    }
}

#[test]
fn a_pointer_needs_no_first_slash_which_git_bash_would_rewrite() {
    let get = |pointer| Folder::new().run(&["get", "a.dh-map", pointer, "--owner", "gate"]);
    assert_eq!([get("size/1").out, get("/size/1").out], ["4\n", "4\n"]);
    assert!(get("C:/Program Files/Git/size/1").err.contains("leave that `/` out"));
}

#[test]
fn a_picture_may_go_to_the_null_device() {
    let (folder, null) = (Folder::new(), if cfg!(windows) { "NUL" } else { "/dev/null" });
    assert_eq!(folder.run(&["draw", "a.dh-map", "-o", null]).status, 0);
    assert_eq!(folder.0.names(), ["a.dh-map"]);
}
