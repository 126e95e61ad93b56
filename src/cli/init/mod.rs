//! `dhmap init`
//!
//! It does all of its work or none. First it only reads, and plans each change. Then it makes them,
//! and if one fails or Ctrl-C comes, it undoes those before.

mod attributes;
mod git;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use clap::Args;
use serde_json::json;

use self::attributes::{ATTRIBUTE, MAPS};
use self::git::git;
use super::console::Console;
use super::{Stop, Verdict};
use crate::diagnostic::{Code, Error, printable};
use crate::file::{INTERRUPT, SETTINGS_FILE, defer_interrupts, interrupted, save_bytes};

const EXAMPLES: &str = "It writes .dhmap.jsonc and a line in .gitattributes, which are to be committed, and the merge driver
and a difftool in the repository's own git configuration, which no clone inherits: each runs this
once. What is there already is kept.

Afterwards:
  git merge, git rebase, git cherry-pick           Merge maps by meaning
  git difftool --tool dhmap -- '*.dh-map'          Tell what changed, by record and field";

const SETTINGS: &str = "{\n  \"style\": \"aligned\"\n}\n";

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

/// What becomes of one thing that is set up, with the line that says so.
enum Step {
    Changed(String, Change),
    /// It is there already, and says something else.
    Kept(String),
    AlreadySo,
}

enum Change {
    /// A file gets new bytes. One with no `old` is created.
    Save { path: PathBuf, old: Option<Vec<u8>>, new: Vec<u8> },
    /// A key of git's configuration gets a value.
    Configure { key: &'static str, new: &'static str },
}

impl Init {
    pub(super) fn run(self, console: &mut Console) -> Result<Verdict, Stop> {
        let top = git(&self.folder, &["rev-parse", "--show-toplevel"])?;
        let root = PathBuf::from(top.unwrap_or_default());
        let mut steps = vec![plan_settings(&root), attributes::plan(&root)?];
        for (key, value) in CONFIGURATION {
            steps.push(plan_entry(&root, key, value)?);
        }
        make_all(&root, &steps)?;
        steps.extend(overruled(&root).map(Step::Kept));

        let (mut changed, mut kept) = (Vec::new(), Vec::new());
        for step in steps {
            let (list, line) = match step {
                Step::Changed(line, _) => (&mut changed, line),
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

fn plan_settings(root: &Path) -> Step {
    let path = root.join(SETTINGS_FILE);
    if path.symlink_metadata().is_ok() {
        return Step::AlreadySo;
    }
    let line = format!("wrote {SETTINGS_FILE}, with the style `aligned`");
    Step::Changed(line, Change::Save { path, old: None, new: SETTINGS.into() })
}

fn plan_entry(root: &Path, key: &'static str, new: &'static str) -> Result<Step, Error> {
    Ok(match git(root, &["config", "--local", "--get", key])? {
        Some(own) if own == new => Step::AlreadySo,
        Some(own) => Step::Kept(format!("kept git's {key}, which is `{own}`")),
        None => {
            Step::Changed(format!("set git's {key} to `{new}`"), Change::Configure { key, new })
        }
    })
}

/// A later line, or another file of attributes, may overrule ours.
fn overruled(root: &Path) -> Option<String> {
    let answer = git(root, &["check-attr", "merge", "--", MAPS]).ok()??;
    let other = answer.rsplit(' ').next().filter(|value| *value != "dhmap")?;
    Some(format!(
        "git gives maps the attribute merge `{other}`, and merges by meaning only with `{ATTRIBUTE}`"
    ))
}

/// Makes the changes of all the steps, or none.
fn make_all(root: &Path, steps: &[Step]) -> Result<(), Error> {
    let mut changes = Vec::from_iter(steps.iter().filter_map(|step| match step {
        Step::Changed(_, change) => Some(change),
        _ => None,
    }));
    // Only one file is ever replaced. It comes last, so it never has to be put back.
    changes.sort_by_key(|change| matches!(change, Change::Save { old: Some(_), .. }));
    defer_interrupts();
    for (index, change) in changes.iter().enumerate() {
        let Err(error) = change.make(root) else { continue };
        let mut found = error.diagnostics().to_vec();
        for fault in changes[..index].iter().rev().filter_map(|made| made.undo(root).err()) {
            let hint = "a part of the set-up is left: `dhmap init` finishes it";
            found.push(fault.diagnostics()[0].clone().with_code(Code::NotRestored).with_hint(hint));
        }
        return Err(Error::of(found));
    }
    Ok(())
}

impl Change {
    fn make(&self, root: &Path) -> Result<(), Error> {
        match self {
            _ if INTERRUPT.load(Ordering::Relaxed) => Err(interrupted().into()),
            Self::Save { path, old, new } => save_bytes(path, old.as_deref(), new),
            Self::Configure { key, new } => git(root, &["config", "--local", key, new]).map(drop),
        }
    }

    fn undo(&self, root: &Path) -> Result<(), Error> {
        match self {
            Self::Save { old: Some(_), .. } => Ok(()),
            Self::Save { path, .. } => {
                fs::remove_file(path).map_err(|cause| Error::io("remove", path, cause))
            }
            Self::Configure { key, .. } => {
                git(root, &["config", "--local", "--unset", key]).map(drop)
            }
        }
    }
}
