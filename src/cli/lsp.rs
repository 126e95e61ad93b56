//! `dhmap lsp` serves one editor. It fails if the editor leaves without a shutdown.

use std::io;
use std::path::Path;

use clap::Args;

use super::{Common, Stop, Verdict, input};
use crate::diagnostic::Error;
use crate::lsp::{Server, serve};

#[derive(Debug, Args)]
#[command(after_help = "A text editor starts this command itself: see docs/text-editors.md.")]
pub(super) struct Lsp {
    /// Changes nothing: some editors pass it to every server
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    pub(super) fn run(self, common: &Common) -> Result<Verdict, Stop> {
        input::one_stdin(common.layout.iter().chain([&"-".into()]))?;
        let was_shut_down = serve(io::stdin(), io::stdout(), Server::new(common.lookup(None)?))
            .map_err(|cause| Error::io("write", Path::new("<stdout>"), cause))?;
        Ok(Verdict::fail_if(!was_shut_down))
    }
}
