//! Runs what the pages about commands show.

use crate::sandbox::Sandbox;
use crate::sandbox::process::Run;
use crate::support::{guide, read};

/// Each `console` block of a page, with a folder to run it in.
fn sessions(page: &str) -> Vec<(Sandbox, &str)> {
    assert!(page.contains("```console\n"));
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let with_folder = |session| {
        let sandbox = Sandbox::new();
        sandbox.write("examples/harbor.dh-map", read("examples/harbor.dh-map"));
        (sandbox, session)
    };
    blocks.map(with_folder).collect()
}

#[test]
fn each_session_prints_what_its_page_says() {
    for page in ["README.md", "docs/command-line.md", "docs/diffs.md", "docs/drawing.md"].map(read)
    {
        sessions(&page).iter().for_each(|(sandbox, session)| sandbox.assert_session(session));
    }
}

#[test]
fn the_guide_saves_a_collider() {
    let part = guide("Save a collider");
    sessions(&part).iter().for_each(|(sandbox, session)| sandbox.assert_session(session));
}

#[test]
fn the_guide_merges_two_branches() {
    let part = guide("Merge two branches");
    for (sandbox, session) in sessions(&part).iter().filter(|(sandbox, _)| sandbox.has_git()) {
        sandbox.write(".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
        let set_up = part.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
        sandbox.sh(&format!("set -e; git init; {set_up}")).exits(0);
        sandbox.assert_session(session);
    }
}

/// `Legacy` passes arguments as Windows PowerShell 5 does.
#[test]
fn the_readme_and_the_sessions_of_set_work_as_typed_in_powershell() {
    if Sandbox::new().command("pwsh").arg("-Version").output().is_err() {
        return eprintln!("skipped: PowerShell is not installed");
    }
    let commands = read("docs/command-line.md");
    let of_set = commands.split("\n## ").find(|section| section.starts_with("set,")).unwrap();
    let pages = read("README.md") + of_set + &guide("Save a collider");
    for passing in ["Standard", "Legacy"] {
        for (sandbox, session) in sessions(&pages) {
            sandbox.assert_session_in(session, |typed| {
                let script = format!("$PSNativeCommandArgumentPassing = '{passing}'; {typed}");
                let joined = r#"exec pwsh -NoProfile -Command "$0" 2>&1"#;
                Run::of(sandbox.shell("sh").args(["-c", joined, &script]))
            });
        }
    }
}
