//! Runs what the guide and docs/migrations.md show.

use crate::sandbox::Sandbox;
use crate::support::{guide, read, root};

fn blocks(language: &str) -> Vec<String> {
    let page = guide("Migrate a folder") + &read("docs/migrations.md");
    let fenced = page.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into()))
        .collect()
}

/// A repository with the sample maps in its one commit, or `None` where there is no git.
fn repository() -> Option<Sandbox> {
    let sandbox = Some(Sandbox::with_sample_maps()).filter(Sandbox::has_git)?;
    sandbox.write(".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n");
    sandbox.sh("git init && git add . && git commit -m maps").exits(0);
    Some(sandbox)
}

#[test]
fn each_session_prints_what_the_page_says() {
    let sessions = blocks("console");
    assert!(sessions.len() >= 5);
    for session in sessions {
        let Some(sandbox) = repository() else { return };
        sandbox.assert_session(&session);
    }
}

#[test]
fn the_pre_commit_hook_judges_what_is_staged() {
    let Some(sandbox) = repository() else { return };
    let hook = blocks("sh").into_iter().find(|block| block.starts_with("#!/bin/sh")).unwrap();
    sandbox.write(".git/hooks/pre-commit", hook);
    sandbox.sh("chmod +x .git/hooks/pre-commit").exits(0);
    let (commit, tidy) =
        ("git commit --allow-empty -m next", r#"dhmap apply -e '{ "op": "tidy" }' maps -w"#);

    sandbox.sh(commit).exits(1).says("1 would change");
    sandbox.sh(&format!("{tidy} && {commit}")).exits(1);
    sandbox.sh(&format!("git add maps && {commit}")).exits(0);
    sandbox.write("maps/new one.dh-map", "{");
    sandbox.sh(commit).exits(0);
    sandbox.sh(&format!("git add maps && {commit}")).exits(1).says("error[cut-off]");
}

#[test]
fn the_script_is_the_one_that_the_modules_documentation_runs() {
    let source = std::fs::read_to_string(root().join("src/migrate/mod.rs")).unwrap();
    let [script] = &blocks("rust")[..] else { panic!("the page has one script") };
    for line in script.lines().filter(|line| !line.is_empty()) {
        assert!(source.contains(&format!("//! {line}\n")), "{line}");
    }
}
