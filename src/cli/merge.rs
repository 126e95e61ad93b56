//! `dhmap merge` merges by meaning, or by lines where a version or the settings cannot be read.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::console::Console;
use super::editing::{STDIN_IS_UNSAVABLE, words};
use super::input::{self, is_stdin, name};
use super::{Common, Stop, Verdict, git};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::file::{TextFile, save_bytes};
use crate::merge::{self, Rules, Side};
use crate::migrate::FileReport;
use crate::style::Style;
use crate::text::BYTE_ORDER_MARK;

const EXAMPLES: &str =
    "It exits with 0 if the merge is clean and with 1 if it has conflicts, which then stand between
git's markers. Any JSONC can be merged. `dhmap init` makes this git's merge driver for maps.

Examples:
  dhmap merge base.dh-map harbor.dh-map theirs.dh-map
  dhmap merge base.dh-map harbor.dh-map theirs.dh-map --theirs --write
  git -c merge.dhmap.driver='dhmap merge %O %A %B --write --path %P --theirs' merge BRANCH";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct MergeArgs {
    /// The version that both sides started from; empty if both added the file
    base: PathBuf,
    /// Our version, which the result replaces
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// Save the result over OURS, in place of printing a diff
    #[arg(short, long)]
    write: bool,
    /// Print the result, in place of a diff
    #[arg(long, conflicts_with_all = ["write", "json"])]
    stdout: bool,
    /// Settle every conflict for our side
    #[arg(long = "ours")]
    ours_wins: bool,
    /// Settle every conflict for their side
    #[arg(long = "theirs", conflicts_with = "ours_wins")]
    theirs_wins: bool,
    /// How closely new text follows the file's habits [default: that of .dhmap.jsonc, or native]
    #[arg(long, value_parser = words::<Style>())]
    style: Option<Style>,
    /// Make conflict markers this many characters long
    #[arg(long, value_name = "N", default_value_t = 7)]
    marker_size: usize,
    /// Name our side so on the markers
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    ours_label: Option<String>,
    /// Name their side so on the markers
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    theirs_label: Option<String>,
    /// Name the base so, and show its lines, if git's merge.conflictStyle is diff3 or zdiff3
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    base_label: Option<String>,
    /// The map's own path, for messages and for finding its settings [default: OURS]
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    path: Option<PathBuf>,
}

/// The three files as text.
enum Inputs {
    Decoded([TextFile; 3]),
    /// One is in no encoding that dhmap reads, so each byte stands for the character of its number.
    Raw([Arc<String>; 3], Error),
}

impl MergeArgs {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        input::one_stdin(common.layout.iter().chain([&self.base, &self.ours, &self.theirs]))?;
        Stop::usage_if(self.write && is_stdin(&self.ours), STDIN_IS_UNSAVABLE)?;
        console.refuse_json_with("--stdout", self.stdout)?;
        let path = self.path.as_deref().unwrap_or(name(&self.ours));
        let bytes = [read(&self.base)?, read(&self.ours)?, read(&self.theirs)?];
        let versions = Inputs::decode([&self.base, &self.ours, &self.theirs], &bytes);

        // Git takes whatever is left in OURS for the merge, so no fault may keep one from being made.
        let settings = common.lookup(self.style).and_then(|lookup| lookup.settings(path));
        let usable = settings.as_ref().cloned().unwrap_or_default();
        let rules = Rules { layout: usable.layout(), style: usable.style() };
        let mut merge = match (&versions, &settings) {
            (Inputs::Raw(_, fault), _) | (_, Err(fault)) => merge::Merge::by_lines(
                &rules,
                versions.texts(),
                &fault.diagnostics()[0].to_string(),
            ),
            _ => merge::Merge::by(&rules, versions.texts()),
        }
        .with_marker_size(self.marker_size);
        merge = self.labelled(merge);
        if self.ours_wins || self.theirs_wins {
            versions.refuse_markers()?;
            merge.settle_all(if self.ours_wins { Side::Ours } else { Side::Theirs });
        }

        let text = merge.text()?;
        let result = versions.encode(&text);
        let is_written = self.write && *result != *bytes[1];
        if is_written {
            save_bytes(&self.ours, Some(&bytes[1]), &result)?;
        }
        let diff = || FileReport::between(path, &versions.texts()[1], &text).diff();
        let found = diagnostics(&merge, path);
        if console.is_json {
            let mut report = json!(merge);
            report["diagnostics"] = json!(console.capped(&found));
            (report["diff"], report["written"]) = (diff().into(), is_written.into());
            console.json(&report);
        } else {
            match (self.stdout, self.write) {
                (true, _) => console.file(&text, &result),
                (_, false) => console.diff(&diff()),
                _ => {}
            }
            console.diagnostics(&found);
            console.say(&self.summary(&merge, path));
        }
        Ok(Verdict::fail_if(!merge.is_clean()))
    }

    fn labelled(&self, merge: merge::Merge) -> merge::Merge {
        // Before 2.44, git leaves the placeholders as they are.
        let label = |given: &Option<String>, placeholder: &str, default: &str| {
            given.as_deref().filter(|it| *it != placeholder).unwrap_or(default).to_owned()
        };
        let style = || git::line(Path::new("."), &["config", "merge.conflictStyle"]).ok()?;
        let shows_base = self.base_label.is_some()
            && !merge.is_clean()
            && style().is_some_and(|it| it.ends_with("diff3"));
        let merge = merge.with_labels(
            label(&self.ours_label, "%X", "ours"),
            label(&self.theirs_label, "%Y", "theirs"),
        );
        if shows_base {
            merge.with_base_shown(label(&self.base_label, "%S", "base"))
        } else {
            merge
        }
    }

    fn summary(&self, merge: &merge::Merge, path: &Path) -> String {
        let conflicts = match merge.conflicts().len() {
            0 => "no conflict".to_owned(),
            1 => "1 conflict".to_owned(),
            count => format!("{count} conflicts"),
        };
        let settled = merge.conflicts().first().and_then(merge::Conflict::settled);
        let settled = settled.map_or(String::new(), |side| format!(", settled as {side}"));
        let ending =
            if self.write || self.stdout { "" } else { "; nothing was written: `--write` saves" };
        format!("merged {} with {conflicts}{settled}{ending}", path.display())
    }
}

/// The warnings, and an error for each conflict that is open.
fn diagnostics(merge: &merge::Merge, path: &Path) -> Vec<Diagnostic> {
    let open = merge.conflicts().iter().filter(|conflict| conflict.settled().is_none());
    let hint =
        "keep one half between the markers, or see `--ours` and `--theirs` in `dhmap merge --help`";
    let errors = open.map(|conflict| conflict.cause().clone().with_hint(hint));
    merge.warnings().iter().cloned().chain(errors).map(|found| found.in_file(path)).collect()
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    if git::is_no_file(path) { Ok(Vec::new()) } else { input::read_bytes(path) }
}

impl Inputs {
    fn decode(paths: [&PathBuf; 3], bytes: &[Vec<u8>; 3]) -> Self {
        let decode = |index: usize| TextFile::decode(name(paths[index]), bytes[index].clone());
        let decoded = decode(0).and_then(|base| Ok([base, decode(1)?, decode(2)?]));
        decoded.map(Self::Decoded).unwrap_or_else(|fault| {
            let raw = |bytes: &Vec<u8>| Arc::new(bytes.iter().copied().map(char::from).collect());
            Self::Raw(bytes.each_ref().map(raw), fault)
        })
    }

    /// Markers that a side holds already would stay in a result that looks settled.
    fn refuse_markers(&self) -> Result<(), Error> {
        let Self::Decoded([_, sides @ ..]) = self else { return Ok(()) };
        let hint = "give the versions from before that merge, which `git show :2:PATH` and `git show :3:PATH` print";
        let mut faults = sides.iter().filter_map(|side| side.document().err());
        let marked = faults.find(|error| error.code() == Code::ConflictMarker);
        marked.map_or(Ok(()), |error| Err(error.map(|found| found.with_hint(hint))))
    }

    fn texts(&self) -> [Arc<String>; 3] {
        match self {
            Self::Decoded(files) => files.each_ref().map(|file| file.text.clone()),
            Self::Raw(texts, _) => texts.clone(),
        }
    }

    /// In our encoding, unless only they have changed it.
    fn encode<'t>(&self, text: &'t str) -> Cow<'t, [u8]> {
        let Self::Decoded([base, ours, theirs]) = self else {
            return text.chars().map(|byte| byte as u8).collect();
        };
        let encoded_mark = |file: &TextFile| file.encode(BYTE_ORDER_MARK);
        let base = (!base.text.is_empty()).then(|| encoded_mark(base));
        let side = Side::that_changed(base, encoded_mark(ours), encoded_mark(theirs));
        let file = if side == Some(Side::Theirs) { theirs } else { ours };
        if encoded_mark(file) == BYTE_ORDER_MARK.as_bytes() || text.starts_with(BYTE_ORDER_MARK) {
            return file.encode(text);
        }
        // UTF-16 is known only by its mark, which a conflict on the first line has in both halves.
        let lines = text.split_inclusive(['\n', '\r']);
        let lines = lines.map(|line| line.trim_start_matches(BYTE_ORDER_MARK));
        file.encode(&String::from_iter([BYTE_ORDER_MARK].into_iter().chain(lines)))
            .into_owned()
            .into()
    }
}
