//! The printed diff, applied by git, gives the bytes that `--write` saves.

use std::path::Path;

use crate::sandbox::process::{DHMAP, Run};
use crate::sandbox::{GATE, GATE_OFF, Sandbox};

/// Hunks at both ends of the file and in between, that add, remove and change lines.
const PATCH: &str = r#"[
  { "op": "move", "from": "/first", "path": "/1st" },
  { "op": "remove", "path": "/list/0" },
  { "op": "add", "path": "/list/9", "value": { "shapes": [{ "type": "auto" }] } },
  { "op": "add", "path": "/last", "value": true }
]"#;

fn git_applies(sandbox: &Sandbox, diff: &[u8]) {
    sandbox.write("change.diff", diff);
    Run::of(sandbox.command("git").args(["apply", "change.diff"])).exits(0);
}

/// `None` where there is no git.
fn repository() -> Option<Sandbox> {
    let sandbox = Some(Sandbox::new()).filter(Sandbox::has_git)?;
    Run::of(sandbox.command("git").arg("init")).exits(0);
    Some(sandbox)
}

#[test]
fn with_any_line_ends_a_mark_no_final_newline_or_one_line() {
    let Some(sandbox) = repository() else { return };
    let items: String = (0..20).map(|number| format!("  \"é{number}\",\n\n")).collect();
    let clean = format!("{{ \"first\": 1, \"list\": [\n{items}] }}\n");
    let mut texts = vec![clean.replace(['\n', ' '], ""), clean.replacen('\n', "\r\n", 21)];
    for (mark, end) in
        ["", "\u{feff}"].into_iter().flat_map(|m| ["\n", "\r\n", "\r"].map(|e| (m, e)))
    {
        let text = mark.to_owned() + &clean.replace('\n', end);
        texts.extend([text.trim_end().to_owned(), format!("{text}// end"), text]);
    }
    let names: Vec<String> = (0..texts.len()).map(|number| format!("{number}.json")).collect();
    let patch = |more: &[&str]| {
        names.iter().zip(&texts).for_each(|(name, text)| sandbox.write(name, text));
        Run::of(sandbox.command(DHMAP).args(["patch", "-e", PATCH]).args(&names).args(more))
            .exits(0)
    };
    let all = || names.iter().map(|name| sandbox.text(name)).collect::<Vec<_>>();
    patch(&["--write"]).says("20 changed");
    let saved = all();
    git_applies(&sandbox, &patch(&[]).out);
    assert_eq!(all(), saved);
}

#[test]
fn with_odd_names() {
    let Some(sandbox) = repository() else { return };
    let mut names: Vec<&Path> =
        ["a b/c d", "-dash", "港/é", "a/b/a", "it's (2) [x] #1", "2020-01-01 10"]
            .map(Path::new)
            .into();
    if cfg!(unix) {
        let odd =
            ["tab\tx", "line\nx", "q\"x", "back\\x", "esc\u{1b} é", " lead", "trail ", "cr\r"];
        names.extend(odd.map(Path::new));
    }
    #[cfg(target_os = "linux")]
    names
        .push(Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9")));

    names.iter().for_each(|name| sandbox.write(name, GATE));
    let mut command = sandbox.command(DHMAP);
    command.args(["apply", "-e", crate::sandbox::process::DISABLE, "--"]).args(&names);
    git_applies(&sandbox, &Run::of(&mut command).exits(0).out);
    names.iter().for_each(|name| assert_eq!(sandbox.text(name), GATE_OFF, "{name:?}"));
}

#[test]
fn however_the_path_is_spelled() {
    let Some(sandbox) = repository() else { return };
    let absolute = sandbox.path("m/a.json").display().to_string();
    let mut spellings = vec![".", "./m//a.json", "m/../m", &absolute];
    if cfg!(unix) {
        #[cfg(unix)]
        sandbox.sh("ln -s m folder-link && ln -s m/a.json file-link").exits(0);
        spellings.extend(["folder-link", "file-link"]);
    }
    for spelling in spellings {
        sandbox.write("m/a.json", GATE);
        let run = sandbox.disable(&[spelling]).exits(0);
        assert!(run.text().starts_with("--- a/m/a.json\n+++ b/m/a.json\n"), "{spelling}");
        git_applies(&sandbox, &run.out);
        assert_eq!(sandbox.text("m/a.json"), GATE_OFF);
    }
}

#[cfg(unix)]
#[test]
fn in_a_folder_below_the_root_of_a_repository_that_converts_line_ends() {
    let Some(sandbox) = repository() else { return };
    sandbox.write("m/a.json", GATE.replace('\n', "\r\n"));
    sandbox.sh("git config core.autocrlf true && git add m").exits(0);
    sandbox.sh(r#"cd m && dhmap apply -e "$DISABLE" . | git apply"#).exits(0);
    assert_eq!(sandbox.text("m/a.json"), GATE_OFF.replace('\n', "\r\n"));
}
