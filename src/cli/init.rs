//! `dhmap init`

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
use serde_json::json;

use super::console::Console;
use super::{Stop, Verdict};
use crate::diagnostic::{Code, Diagnostic, Error, printable};
use crate::file::{SETTINGS_FILE, TextFile};
use crate::text::{BYTE_ORDER_MARK, newline_in};

const EXAMPLES: &str = "It writes .dhmap.jsonc and a line in .gitattributes, which are to be committed, and the merge driver
and a difftool in the repository's own git configuration, which no clone inherits: each runs this
once. What is there already is kept.

Afterwards:
  git merge, git rebase, git cherry-pick           Merge maps by meaning
  git difftool --tool dhmap -- '*.dh-map'          Tell what changed, by record and field";

const SETTINGS: &str = "{\n  \"style\": \"aligned\"\n}\n";
const ATTRIBUTES_FILE: &str = ".gitattributes";
const MAPS: &str = "*.dh-map";
const ATTRIBUTE: &str = "merge=dhmap";

/// Git quotes each path that it puts into these.
const CONFIGURATION: [(&str, &str); 3] = [
    ("merge.dhmap.name", "dhmap's merge of maps by meaning"),
    ("merge.dhmap.driver", "dhmap merge %O %A %B --write --marker-size %L --path %P"),
    ("difftool.dhmap.cmd", r#"dhmap diff --all "$LOCAL" "$REMOTE""#),
];

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Init {
    /// A folder of the git repository
    #[arg(default_value = ".")]
    folder: PathBuf,
}

/// What became of one thing that is set up.
enum Step {
    Changed(String),
    /// It is there already, and says something else.
    Kept(String),
    AlreadySo,
}

impl Init {
    pub(super) fn run(self, console: &mut Console) -> Result<Verdict, Stop> {
        let top = git(&self.folder, &["rev-parse", "--show-toplevel"])?;
        let root = PathBuf::from(top.unwrap_or_default());
        let files = [write_settings, write_attributes, check_attributes]
            .into_iter()
            .map(|write| write(&root));
        let entries = CONFIGURATION.into_iter().map(|(key, value)| configure(&root, key, value));

        let (mut changed, mut kept) = (Vec::new(), Vec::new());
        for step in files.chain(entries) {
            let (list, line) = match step? {
                Step::Changed(line) => (&mut changed, line),
                Step::Kept(line) => (&mut kept, line),
                Step::AlreadySo => continue,
            };
            if !console.is_json {
                console.text(&format!("{}\n", printable(&line)));
            }
            list.push(line);
        }
        if console.is_json {
            console.json(&json!({ "changed": changed, "kept": kept }));
        } else if changed.is_empty() && kept.is_empty() {
            console.text("nothing to change: the repository is set up\n");
        }
        Ok(Verdict::Pass)
    }
}

fn write_settings(root: &Path) -> Result<Step, Error> {
    let path = root.join(SETTINGS_FILE);
    if path.symlink_metadata().is_ok() {
        return Ok(Step::AlreadySo);
    }
    TextFile::to_be_created(&path).save(SETTINGS.to_owned())?;
    Ok(Step::Changed(format!("wrote {SETTINGS_FILE}, with the style `aligned`")))
}

fn write_attributes(root: &Path) -> Result<Step, Error> {
    let path = root.join(ATTRIBUTES_FILE);
    let mut file =
        if path.exists() { TextFile::read(&path)? } else { TextFile::to_be_created(&path) };
    if *file.encode(MAPS) != *MAPS.as_bytes() {
        let advice = "save it as UTF-8, and run this again";
        return Ok(Step::Kept(format!("kept {ATTRIBUTES_FILE}, which is in UTF-16: {advice}")));
    }
    let says_how_to_merge = |word: &&str| {
        let name = word.trim_start_matches(['-', '!']).split('=').next();
        matches!(name, Some("merge" | "binary"))
    };
    let lines = file.text.trim_start_matches(BYTE_ORDER_MARK).lines().map(str::split_whitespace);
    let of_maps = lines.filter_map(|mut words| (words.next() == Some(MAPS)).then_some(words));
    match of_maps.flatten().rfind(says_how_to_merge) {
        Some(ATTRIBUTE) => Ok(Step::AlreadySo),
        Some(other) => Ok(Step::Kept(format!("kept `{MAPS} {other}` in {ATTRIBUTES_FILE}"))),
        None => {
            let newline = newline_in(&file.text).unwrap_or("\n");
            let ending =
                if file.text.is_empty() || file.text.ends_with('\n') { "" } else { newline };
            file.save(format!("{}{ending}{MAPS} {ATTRIBUTE}{newline}", file.text))?;
            Ok(Step::Changed(format!("added `{MAPS} {ATTRIBUTE}` to {ATTRIBUTES_FILE}")))
        }
    }
}

/// A later line, or another file of attributes, may overrule ours.
fn check_attributes(root: &Path) -> Result<Step, Error> {
    let answer = git(root, &["check-attr", "merge", "--", MAPS])?.unwrap_or_default();
    Ok(match answer.rsplit(' ').next().unwrap_or_default() {
        "dhmap" => Step::AlreadySo,
        other => Step::Kept(format!(
            "git gives maps the attribute merge `{other}`, and merges by meaning only with `{ATTRIBUTE}`"
        )),
    })
}

fn configure(root: &Path, key: &str, value: &str) -> Result<Step, Error> {
    Ok(match git(root, &["config", "--local", "--get", key])? {
        Some(own) if own == value => Step::AlreadySo,
        Some(own) => Step::Kept(format!("kept git's {key}, which is `{own}`")),
        None => {
            git(root, &["config", "--local", key, value])?;
            Step::Changed(format!("set git's {key} to `{value}`"))
        }
    })
}

/// The line that git prints, or `None` if it fails without a word, as for a key that is not set.
fn git(folder: &Path, arguments: &[&str]) -> Result<Option<String>, Error> {
    let failure = |cause: &dyn Display| {
        let found = Diagnostic::new(Code::Io, format!("git fails: {cause}")).in_file(folder);
        Error::from(found.with_hint("`dhmap init` needs git, and a folder of a repository"))
    };
    let output = Command::new("git")
        .arg("-C")
        .arg(folder)
        .args(arguments)
        .output()
        .map_err(|cause| failure(&cause))?;
    let [out, complaint] = [&output.stdout, &output.stderr]
        .map(|bytes| String::from_utf8_lossy(bytes).trim_end_matches(['\n', '\r']).to_owned());
    match output.status.success() {
        true => Ok(Some(out)),
        false if complaint.is_empty() => Ok(None),
        false => Err(failure(&complaint)),
    }
}
