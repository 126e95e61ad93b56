//! `dhmap init`, and real git in a repository that it has set up.

use std::path::Path;

use crate::sandbox::Sandbox;
use crate::sandbox::process::{DHMAP, Run};

const MAP: &str = "my maps/it's the $bay.dh-map";

struct Repository(Sandbox);

impl Repository {
    fn new() -> Option<Self> {
        let repository = Self(Sandbox::new());
        if !repository.0.has_git() {
            eprintln!("skipped: git is not installed");
            return None;
        }
        for words in
            ["init -q -b main", "config user.name Ann", "config user.email ann@example.org"]
        {
            repository.git(words).exits(0);
        }
        Some(repository)
    }

    /// On `main`, with a branch `other`. Each has changed one line of the map that they share.
    fn forked(ours: &str, theirs: &str) -> Option<Self> {
        let repository = Self::new()?;
        repository.0.dhmap(&["init"]).exits(0);
        repository.commit(&map(1, 1));
        repository.git("checkout -q -b other").exits(0);
        repository.commit(theirs);
        repository.git("checkout -q main").exits(0);
        repository.commit(ours);
        Some(repository)
    }

    fn git(&self, words: &str) -> Run {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = Path::new(DHMAP).parent().map(Path::to_owned).into_iter();
        let path = std::env::join_paths(folders.chain(std::env::split_paths(&path))).unwrap();
        Run::of(self.0.command("git").args(words.split(' ')).env("PATH", path))
    }

    fn commit(&self, text: &str) {
        self.0.write(MAP, text);
        self.git("add -A").exits(0);
        self.git("commit -q -m edit").exits(0);
    }
}

fn line(x: u8, width: u8) -> String {
    format!(
        r#"  {{ "$type": "boxBrush", "name": "pier", "position": [{x}, 0, 0], "size": [{width}, 1, 1] }} // old"#
    )
}

fn map(x: u8, width: u8) -> String {
    format!("{{ \"objects\": [\n{}\n] }}\n", line(x, width))
}

const COMMANDS: [&str; 3] = ["merge --no-edit other", "rebase other", "cherry-pick other"];

#[test]
fn git_merges_rebases_and_picks_two_changes_of_one_line() {
    for command in COMMANDS {
        let Some(repository) = Repository::forked(&map(2, 1), &map(1, 2)) else { return };
        repository.git(command).exits(0);
        assert_eq!(repository.0.text(MAP), map(2, 2), "{command}");
        assert_eq!(repository.git("status --porcelain").text(), "", "{command}");
    }
}

#[test]
fn git_shows_a_true_conflict_as_unmerged() {
    for command in COMMANDS {
        let Some(repository) = Repository::forked(&map(2, 1), &map(3, 2)) else { return };
        repository.git(command).exits(1).says("`position` of `pier`").says(MAP);
        assert_eq!(
            repository.git("status --porcelain -z").text(),
            format!("UU {MAP}\0"),
            "{command}"
        );
        // In a rebase, git calls the branch that is built on ours.
        let [ours, theirs] =
            if command.starts_with("rebase") { [3, 2] } else { [2, 3] }.map(|x| line(x, 2));
        // From 2.44 on, git passes its own names for the sides.
        let text = repository.0.text(MAP);
        let label = |marker| text.lines().find_map(|line| line.strip_prefix(marker)).unwrap();
        let [first, last] = ["<<<<<<< ", ">>>>>>> "].map(label);
        let is_named = first == "HEAD" && (last == "other" || last.ends_with(" (edit)"));
        assert!(is_named || [first, last] == ["ours", "theirs"], "{text}");
        let marked = format!(
            "{{ \"objects\": [\n<<<<<<< {first}\n{ours}\n=======\n{theirs}\n>>>>>>> {last}\n] }}\n"
        );
        assert_eq!(text, marked, "{command}");
    }
}

#[test]
fn git_difftool_tells_changes_by_record_and_field() {
    let Some(repository) = Repository::forked(&map(2, 1), &map(2, 3)) else { return };
    let difftool = repository.git("difftool --no-prompt --tool dhmap main other");
    let told = format!("== {MAP}\npier (boxBrush)\n  size: [1, 1, 1] -> [3, 1, 1]\n");
    assert_eq!(difftool.exits(0).text(), told);
}

#[test]
fn init_says_what_it_changed_and_changes_nothing_the_second_time() {
    let Some(Repository(sandbox)) = Repository::new() else { return };
    sandbox.write("maps/readme", "");
    crate::support::snapshot("merge", "init", sandbox.dhmap(&["init", "maps"]).exits(0).text());
    let files = || [".dhmap.jsonc", ".gitattributes", ".git/config"].map(|name| sandbox.text(name));
    let first = files();
    assert_eq!(first[..2], ["{\n  \"style\": \"aligned\"\n}\n", "*.dh-map merge=dhmap\n"]);
    assert_eq!(
        sandbox.dhmap(&["init"]).exits(0).text(),
        "nothing to change: the repository is set up\n"
    );
    assert_eq!(files(), first);
}

#[test]
fn init_keeps_what_is_there() {
    let Some(repository) = Repository::new() else { return };
    let sandbox = &repository.0;
    sandbox.write(".dhmap.jsonc", "{} // ours");
    sandbox.write(".gitattributes", "*.png binary\r\n# *.dh-map merge=dhmap");
    repository.git("config merge.dhmap.driver our-wrapper").exits(0);
    let report = sandbox.dhmap(&["init", "--json"]).exits(0).json();
    assert_eq!(
        report["kept"],
        serde_json::json!(["kept git's merge.dhmap.driver, which is `our-wrapper`"])
    );
    assert_eq!(repository.git("config merge.dhmap.driver").text(), "our-wrapper\n");
    assert_eq!(sandbox.text(".dhmap.jsonc"), "{} // ours");
    let attributes = "*.png binary\r\n# *.dh-map merge=dhmap\r\n*.dh-map merge=dhmap\r\n";
    assert_eq!(sandbox.text(".gitattributes"), attributes);

    sandbox.write(".gitattributes", "*.dh-map filter=lfs merge=lfs\n");
    assert!(sandbox.dhmap(&["init"]).exits(0).text().starts_with("kept `*.dh-map merge=lfs`"));
    assert_eq!(sandbox.text(".gitattributes"), "*.dh-map filter=lfs merge=lfs\n");
}

#[test]
fn init_says_when_git_will_not_use_the_driver() {
    let Some(Repository(sandbox)) = Repository::new() else { return };
    let overruled = "*.dh-map merge=dhmap\n* merge=text\n";
    sandbox.write(".gitattributes", overruled);
    let (_, said, _) = sandbox.dhmap(&["init"]).into_parts();
    assert!(said.contains("attribute merge `text`") && !said.contains("is set up"), "{said}");
    assert_eq!(sandbox.text(".gitattributes"), overruled);
}

#[test]
fn git_difftool_takes_a_map_that_came_or_went() {
    let Some(repository) = Repository::forked(&map(2, 1), &map(2, 3)) else { return };
    repository.0.write("new.dh-map", map(1, 1));
    repository.commit(&map(2, 1));
    for (range, side) in [("HEAD~ HEAD", "new"), ("HEAD HEAD~", "old")] {
        let difftool = repository.git(&format!("difftool --no-prompt --tool dhmap {range}"));
        let ending = format!("new.dh-map: only in the {side} version\n");
        assert!(difftool.exits(0).text().ends_with(&ending));
    }
}

#[test]
fn outside_a_repository_init_changes_nothing() {
    let sandbox = Sandbox::new();
    let above = sandbox.root().parent().unwrap();
    Run::of(sandbox.command(DHMAP).arg("init").env("GIT_CEILING_DIRECTORIES", above))
        .exits(1)
        .says("git");
    assert_eq!(sandbox.names(), [""; 0]);
}

#[test]
fn diff_compares_files_and_folders_with_a_revision() {
    let Some(repository) = Repository::new() else { return };
    let sandbox = &repository.0;
    ["my maps/gone.dh-map", "my maps/same.dh-map"]
        .iter()
        .for_each(|name| sandbox.write(name, map(1, 1)));
    repository.commit(&map(1, 1));
    sandbox.dhmap(&["diff", "--rev", "HEAD", ".", "--exit-code"]).exits(0).says("nothing differs");
    sandbox.write(MAP, map(2, 1));
    sandbox.write("my maps/new.dh-map", map(1, 1));
    sandbox.write("my maps/notes.json", "{}");
    std::fs::remove_file(sandbox.path("my maps/gone.dh-map")).unwrap();

    let told = |path| {
        sandbox
            .dhmap(&["diff", "--rev", "HEAD", path, "--exit-code"])
            .exits(1)
            .text()
            .replace('\\', "/")
    };
    let changed = format!("== {MAP}\npier (boxBrush)\n  position: [1, 0, 0] -> [2, 0, 0]\n");
    let gone = "== my maps/gone.dh-map: only in HEAD\n";
    assert_eq!((told(MAP), &*told("my maps/gone.dh-map")), (changed.clone(), gone));
    assert_eq!(
        told("my maps"),
        format!("{gone}{changed}== my maps/new.dh-map: only in the working tree\n")
    );
    sandbox.dhmap(&["diff", "--rev=--output=x", MAP]).exits(1).says("git has no revision");
    sandbox.dhmap(&["diff", "--rev", "HEAD", "no such.dh-map"]).exits(1).says("no such.dh-map");
}

#[test]
fn the_null_device_of_either_system_is_a_version_without_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "[1, 2, 3, 4, 5]");
    for nothing in ["/dev/null", "nul", "NUL"] {
        assert_eq!(
            sandbox.dhmap(&["merge", nothing, "a", "a", "--stdout"]).exits(0).text(),
            "[1, 2, 3, 4, 5]"
        );
        let told = sandbox.dhmap(&["diff", nothing, "a", "--path", "bay.dh-map"]);
        assert_eq!(told.exits(0).text(), "== bay.dh-map: only in the new version\n");
    }
}
