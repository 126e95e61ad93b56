//! `dhmap align` pads tables that are padded already. Only spaces inside a line change.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::editing::Batch;
use super::{Common, Stop, Verdict};
use crate::map::Map;

const EXAMPLES: &str =
    "Only spaces inside a line change, and only in tables that are padded already.

Examples:
  dhmap align harbor.dh-map --write
  dhmap align maps/ --check";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("force", |it| it.hide(true)), mut_arg("style", |it| it.hide(true)))]
pub(super) struct Align {
    /// Maps, or folders of maps; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    batch: Batch,
}

impl Align {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let script = |map: &mut Map, _: &_| Ok(map.document_mut().align().map(drop)?);
        self.batch.run(&self.paths, &[], || Ok(script), common, console)
    }
}
