//! Which files a run takes.

use crate::sandbox::process::DISABLE;
use crate::sandbox::{GATE, GATE_OFF, Sandbox, utf16};

/// Each file of a run, in its order, with its status unless that is `changed`.
fn walked(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let json = sandbox.disable(&[arguments, &["--json"]].concat()).json();
    let describe = |file: &serde_json::Value| {
        let [path, status] = ["path", "status"].map(|key| file[key].as_str().unwrap());
        let path = path.replace('\\', "/").replace("./", "");
        if status == "changed" { path } else { format!("{path} {status}") }
    };
    json["files"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn folders_are_walked_by_name_for_three_extensions_less_hidden_files() {
    let taken = ["m/B.JSON", "m/a/z.jsonc", "m/b.dh-map", "m/c.json/d.json"];
    let left = ["m/a.txt", "m/b.dh-map.bak", "m/._b.dh-map", "m/.cache/a.json"];
    let sandbox = Sandbox::with_gates(taken.iter().rev().chain(&left));
    assert_eq!(walked(&sandbox, &["m"]), taken);
    assert_eq!(walked(&sandbox, &["m/.cache", "m/a.txt"]), ["m/.cache/a.json", "m/a.txt"]);
}

#[test]
fn a_file_is_taken_once_however_often_it_is_named() {
    let sandbox = Sandbox::with_gates(["m/a.json", "m/b.json"]);
    assert_eq!(
        walked(&sandbox, &["m/b.json", "m", "m/../m/a.json", "."]),
        ["m/b.json", "m/a.json"]
    );
}

#[test]
fn gitignore_is_honoured_as_git_would_and_without_a_repository_too() {
    let sandbox = Sandbox::with_gates(
        ["a.json", "build/a.json", "m/a.json", "m/a.gen.json", "m/keep.gen.json", "m/x.json"]
            .map(|name| format!("game/{name}")),
    );
    sandbox.write("game/.gitignore", "build/\r\n*.gen.json\r\n[\r\n");
    sandbox.write("game/m/.gitignore", "!keep.gen.json\n/x.json\n");
    sandbox.write("game/.ignore", "a.json\n");
    let kept = ["game/a.json", "game/m/a.json", "game/m/keep.gen.json"];
    assert_eq!(walked(&sandbox, &["game"]), kept);

    // As in a home folder that is itself under version control.
    sandbox.write(".gitignore", "*\n");
    sandbox.write("game/.git/HEAD", "");
    assert_eq!(walked(&sandbox, &["game"]), kept);
    assert_eq!(walked(&sandbox, &["game/m"]), kept[1..]);
    let named = ["game/build/a.json", "game/m/x.json"];
    assert_eq!(walked(&sandbox, &["game/build", "game/m/x.json"]), named);
}

#[test]
fn include_and_exclude_match_names_and_paths() {
    let [a, b, c, d] = ["m/a.json", "m/old/b.json", "m/old/c.map", "m/sea/d.dh-map"];
    let sandbox = Sandbox::with_gates([a, b, c, d, "m/old/b.json.orig"]);
    let cases: [(&[&str], &[&str]); 17] = [
        (&["--exclude", "old"], &[a, d]),
        (&["--exclude", "old/"], &[a, d]),
        (&["--exclude", "m/old/**"], &[a, d]),
        (&["--exclude", "./m/old"], &[a, d]),
        (&["--exclude", r".\m\old\"], &[a, d]),
        (&["--exclude", r"m\old\*.json"], &[a, d]),
        (&["--exclude", &sandbox.path("m/old").display().to_string()], &[a, d]),
        (&["--include", r"m\sea\"], &[d]),
        (&["--exclude", "*.json", "--exclude", "d.*"], &[]),
        (&["--exclude", "m/*.json"], &[b, d]),
        (&["--include", "*.dh-map"], &[d]),
        (&["--include", "*.{map,dh-map}"], &[c, d]),
        (&["--include", "old/**"], &[b]),
        (&["--include", "old"], &[b]),
        (&["--include", "b*", "--include", "m/sea/"], &[b, d]),
        (&["--include", "*.json", "--exclude", "old"], &[a]),
        (&[a, "--exclude", "*.json"], &[d, a]),
    ];
    for folder in ["m", "./m/"] {
        for (options, taken) in cases {
            assert_eq!(walked(&sandbox, &[&[folder], options].concat()), taken, "{options:?}");
        }
    }
    sandbox.disable(&["m", "--include", "[a"]).exits(2).says("`[a` is not a glob");
}

#[test]
fn a_folder_is_excluded_by_its_path_however_the_walk_reaches_it() {
    let sandbox = Sandbox::with_gates(["m/a.json", "m/[old]/b.json"]);
    let whole = sandbox.path("m").display().to_string();
    for folder in ["m", "m/../m", &whole, "m/*"] {
        assert_eq!(walked(&sandbox, &[folder, "--exclude", r".\m\[old]\"]).len(), 1, "{folder}");
    }
}

#[test]
fn a_wildcard_that_no_shell_has_expanded_is_expanded() {
    let [a, b, c, d] = ["a.dh-map", "b.map", "m/[v2]/c.dh-map", "m/old/d.dh-map"];
    let sandbox = Sandbox::with_gates([a, b, c, d, ".e.dh-map", ".git/f.dh-map"]);
    let cases: [(&[&str], &[&str]); 9] = [
        (&["*.dh-map"], &[a]),
        (&["?.*map", a], &[a, b]),
        (&["./*"], &[a, b, c, d]),
        (&[".*.dh-map"], &[".e.dh-map"]),
        (&["**/*.dh-map"], &[a, c, d]),
        (&["m/[v2]/*"], &[c]),
        (&["m/*/*.dh-map", "--exclude", r".\m\old\"], &[c]),
        (&["./m/*/*.dh-map", "--exclude", "old"], &[c]),
        (&["*map", "--exclude", "a.*"], &[b]),
    ];
    for (arguments, taken) in cases {
        assert_eq!(walked(&sandbox, arguments), taken, "{arguments:?}");
    }
    assert_eq!(walked(&sandbox, &[&sandbox.path("*map").display().to_string()]).len(), 2);
    sandbox
        .dhmap(&["check", a, "*.dh-mpa"])
        .exits(1)
        .says("no file matches the wildcard\n--> *.dh-mpa");
    sandbox.dhmap(&["check", "a**"]).exits(1).says("the wildcard is malformed");
}

#[cfg(windows)]
#[test]
fn on_windows_wildcards_and_globs_take_backslashes_and_either_letter_case() {
    let sandbox = Sandbox::with_gates(["m/A.DH-MAP", "m/Old/b.dh-map"]);
    assert_eq!(walked(&sandbox, &[r".\m\*.dh-map"]), ["m/A.DH-MAP"]);
    assert_eq!(walked(&sandbox, &[r".\m\", "--exclude", r".\m\old\"]), ["m/A.DH-MAP"]);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_named_like_a_wildcard_is_itself() {
    assert_eq!(walked(&Sandbox::with_gates(["a?", "ab"]), &["a?"]), ["a?"]);
}

#[test]
fn other_json_is_skipped_and_a_broken_map_fails() {
    let (sandbox, cut_off) = (Sandbox::new(), &GATE[..30]);
    let files: [(&str, &[u8], &str); 9] = [
        ("a.json", b"{ \"volume\": 3 }", "skipped"),
        ("b.json", b"{ not: json", "skipped"),
        ("c.json", b"\"caf\xe9\"", "skipped"),
        ("d.json", b"{ \"not a record\": { \"$type\": \"x\" } }", "skipped"),
        ("e.dh-map", b"{ \"objects\": [] }", "skipped"),
        ("f.dh-map", b"", "failed"),
        ("g.json", cut_off.as_bytes(), "failed"),
        ("h.json", &utf16(cut_off, u16::to_be_bytes), "failed"),
        ("i.jsonc", b"{ \"$type\": \"caf\xe9\" }", "failed"),
    ];
    files.iter().for_each(|(name, bytes, _)| sandbox.write(name, bytes));
    assert_eq!(walked(&sandbox, &["."]), files.map(|(name, _, status)| format!("{name} {status}")));
    sandbox.dhmap(&["check", "."]).exits(1).says("4 checked, 5 skipped, 4 failed");
    assert_eq!(walked(&sandbox, &["b.json"]), ["b.json failed"]);
}

#[test]
fn the_runs_own_files_are_no_maps() {
    let sandbox = Sandbox::with_gates(["a.json"]);
    sandbox
        .write("patch.json", r#"{ "op": "add", "path": "/x", "value": [{ "$type": "object" }] }"#);
    sandbox.write("edits.json", DISABLE);
    sandbox
        .dhmap(&["patch", "patch.json", "."])
        .exits(0)
        .says("1 would change, 0 unchanged, 1 skipped");
    let compiled =
        ["apply", "edits.json", ".", "--exclude", "p*", "--compiled", "built.json", "-w"];
    sandbox.write("built.json", GATE);
    sandbox.dhmap(&compiled).exits(0).says("1 changed, 0 unchanged, 0 skipped");
    assert_eq!([sandbox.text("a.json"), sandbox.text("built.json")], [GATE_OFF, GATE]);
}

#[test]
fn a_run_that_finds_no_map_says_so() {
    let sandbox = Sandbox::with_gates(["a.txt"]);
    sandbox.disable(&["."]).exits(0).says("warning[no-match]: no map was found");
    sandbox.dhmap(&["check", "."]).exits(0).says("warning[no-match]: no map was found");
}

#[cfg(unix)]
#[test]
fn links_to_files_are_followed_once_and_links_to_folders_and_pipes_are_not() {
    let sandbox = Sandbox::with_gates(["m/b.json", "far/c.json", "far/d.json"]);
    let script = "cd m; ln -s b.json a.json; ln -s ../far/c.json; ln -s ../far; ln -s . loop; \
                  mkfifo pipe.json; ln -s gone dangling.dh-map";
    sandbox.sh(script).exits(0);
    assert_eq!(walked(&sandbox, &["m"]), ["m/b.json", "m/c.json", "m/dangling.dh-map failed"]);
}

#[cfg(unix)]
#[test]
fn each_folder_and_file_that_cannot_be_read_fails_the_run() {
    let sandbox = Sandbox::with_gates(["a.json", "b/a.json", "c/a.json", "d.json"]);
    sandbox.sh("chmod 0 b c d.json").exits(0);
    let run = sandbox.disable_as_a_user(&[".", "--write"]);
    sandbox.sh("chmod 700 b c d.json").exits(0);
    let run = run.exits(1).says("cannot read the folder: permission denied\n--> ./b\n");
    run.says("--> ./c\n")
        .says("--> ./d.json\n")
        .says("1 would change, 0 unchanged, 0 skipped, 3 failed");
    assert_eq!(sandbox.text("a.json"), GATE);
}
