//! `dhmap init` sets up a git repository, and keeps what a person has set.
//!
//! It does all of its work or none. First it only reads, and plans each change. Then it makes them,
//! and if one fails or Ctrl-C comes, it undoes those before.

mod attributes;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use clap::Args;
use serde_json::json;

use self::attributes::{ATTRIBUTE, MAPS};
use super::console::Console;
use super::{Stop, Verdict, git};
use crate::diagnostic::{Code, Error, printable};
use crate::file::{INTERRUPT, SETTINGS_FILE, defer_interrupts, interrupted, save_bytes};

const EXAMPLES: &str = "It writes .dhmap.jsonc and a line in .gitattributes, which are to be committed, and the merge driver
and a difftool in the repository's own git configuration, which no clone inherits: each runs this
once. What is there already is kept, unless an earlier dhmap wrote it.

Afterwards:
  git merge, git rebase, git cherry-pick           Merge maps by meaning
  git difftool --tool dhmap -- '*.dh-map'          Tell what changed, by record and field";

const SETTINGS: &str = "{\n  \"style\": \"aligned\"\n}\n";

/// A key of git's configuration.
struct GitSetting {
    key: &'static str,
    value: &'static str,
    /// What earlier releases wrote. Such a value is not the user's own, so it is replaced.
    outdated: &'static [&'static str],
}

/// Git quotes each path and label that it puts into these.
const CONFIGURATION: [GitSetting; 3] = [
    GitSetting {
        key: "merge.dhmap.name",
        value: "dhmap's merge of maps by meaning",
        outdated: &[],
    },
    GitSetting {
        key: "merge.dhmap.driver",
        value: "dhmap merge %O %A %B --write --marker-size %L --path %P \
                --base-label %S --ours-label %X --theirs-label %Y",
        outdated: &["dhmap merge %O %A %B --write --marker-size %L --path %P"],
    },
    GitSetting {
        key: "difftool.dhmap.cmd",
        value: r#"dhmap diff "$LOCAL" "$REMOTE" --path "$MERGED""#,
        outdated: &[r#"dhmap diff --all "$LOCAL" "$REMOTE""#],
    },
];

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Init {
    /// A folder of the git repository
    #[arg(default_value = ".")]
    folder: PathBuf,
}

/// What becomes of one thing that is set up, with the line that says so.
enum Planned {
    Changed(String, SetupStep),
    /// It is there already, and says something else.
    Kept(String),
    AlreadySo,
}

enum SetupStep {
    /// A file gets new bytes. One with no `old` is created.
    Save { path: PathBuf, old: Option<Vec<u8>>, new: Vec<u8> },
    /// A key of git's configuration gets a value.
    Configure { key: &'static str, old: Option<String>, new: &'static str },
}

impl Init {
    pub(super) fn run(self, console: &mut Console) -> Result<Verdict, Stop> {
        let top = git::line(&self.folder, &["rev-parse", "--show-toplevel"])?;
        let root = PathBuf::from(top.unwrap_or_default());
        let mut steps = vec![plan_settings(&root), attributes::plan(&root)?];
        for entry in CONFIGURATION {
            steps.push(plan_entry(&root, entry)?);
        }
        make_all(&root, &steps)?;
        steps.extend(overruled(&root).map(Planned::Kept));

        let (mut changed, mut kept) = (Vec::new(), Vec::new());
        for step in steps {
            let (list, line) = match step {
                Planned::Changed(line, _) => (&mut changed, line),
                Planned::Kept(line) => (&mut kept, line),
                Planned::AlreadySo => continue,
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

fn plan_settings(root: &Path) -> Planned {
    let path = root.join(SETTINGS_FILE);
    if path.symlink_metadata().is_ok() {
        return Planned::AlreadySo;
    }
    let line = format!("wrote {SETTINGS_FILE}, with the style `aligned`");
    Planned::Changed(line, SetupStep::Save { path, old: None, new: SETTINGS.into() })
}

fn plan_entry(
    root: &Path,
    GitSetting { key, value, outdated }: GitSetting,
) -> Result<Planned, Error> {
    Ok(match git::line(root, &["config", "--local", "--get", key])? {
        Some(own) if own == value => Planned::AlreadySo,
        Some(own) if !outdated.contains(&own.as_str()) => {
            Planned::Kept(format!("kept git's {key}, which is `{own}`"))
        }
        old => {
            let change = SetupStep::Configure { key, old, new: value };
            Planned::Changed(format!("set git's {key} to `{value}`"), change)
        }
    })
}

/// A later line, or another file of attributes, may overrule ours.
fn overruled(root: &Path) -> Option<String> {
    let answer = git::line(root, &["check-attr", "merge", "--", MAPS]).ok()??;
    let other = answer.rsplit(' ').next().filter(|value| *value != "dhmap")?;
    Some(format!(
        "git gives maps the attribute merge `{other}`, and merges by meaning only with `{ATTRIBUTE}`"
    ))
}

/// Makes the changes of all the steps, or none.
fn make_all(root: &Path, steps: &[Planned]) -> Result<(), Error> {
    let mut changes = Vec::from_iter(steps.iter().filter_map(|step| match step {
        Planned::Changed(_, change) => Some(change),
        _ => None,
    }));
    // Only one file is ever replaced. It comes last, so it never has to be put back.
    changes.sort_by_key(|change| matches!(change, SetupStep::Save { old: Some(_), .. }));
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

impl SetupStep {
    fn make(&self, root: &Path) -> Result<(), Error> {
        match self {
            _ if INTERRUPT.load(Ordering::Relaxed) => Err(interrupted().into()),
            Self::Save { path, old, new } => save_bytes(path, old.as_deref(), new),
            Self::Configure { key, new, .. } => {
                git::line(root, &["config", "--local", key, new]).map(drop)
            }
        }
    }

    fn undo(&self, root: &Path) -> Result<(), Error> {
        match self {
            Self::Save { old: Some(_), .. } => Ok(()),
            Self::Save { path, .. } => {
                fs::remove_file(path).map_err(|cause| Error::io("remove", path, cause))
            }
            Self::Configure { key, old: Some(old), .. } => {
                git::line(root, &["config", "--local", key, old]).map(drop)
            }
            Self::Configure { key, .. } => {
                git::line(root, &["config", "--local", "--unset", key]).map(drop)
            }
        }
    }
}
