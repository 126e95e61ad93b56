//! `dhmap patch` applies a JSON Patch to any JSONC files. All operations apply, or none.

use std::path::PathBuf;

use clap::{ArgAction, Args};

use super::console::Console;
use super::editing::{Batch, ScriptSource};
use super::{Common, Stop, Verdict};
use crate::jsonc;
use crate::map::Map;

const EXAMPLES: &str = r#"A patch is a JSONC array of operations, or one operation. All apply, or none.
The operations are add, remove, replace, move, copy and test. Any JSONC file can be patched.

Examples:
  dhmap patch rename.jsonc harbor.dh-map --write
  dhmap patch -e '{ "op": "add", "path": "/materials/oak", "value": "m/oak.dh-mat" }' maps/"#;

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES, override_usage = "dhmap patch [OPTIONS] <PATCH> <PATH>...\n       dhmap patch [OPTIONS] -e <TEXT> <PATH>...")]
pub(super) struct PatchArgs {
    /// The patch file, and then files or folders of maps; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    arguments: Vec<PathBuf>,
    /// The patch itself, in place of a patch file
    #[arg(short = 'e', value_name = "TEXT")]
    patch: Option<String>,
    /// Whether the comments inside each `value` are written
    #[arg(long, value_name = "BOOL", default_value_t = true, action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    keep_comments: bool,
    #[command(flatten)]
    batch: Batch,
}

impl PatchArgs {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let (source, maps) = ScriptSource::split(self.patch.as_deref(), &self.arguments, "patch")?;
        console.step = "operation";
        let prepare = || {
            let patch = source.parse(jsonc::Patch::parse)?.with_comments(self.keep_comments);
            Ok(move |map: &mut Map, _: &_| Ok(map.patch(&patch).map(drop)?))
        };
        self.batch.run(maps, &Vec::from_iter(source.path().cloned()), prepare, common, console)
    }
}
