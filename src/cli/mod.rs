//! The command line: arguments and output. This module is the binary's, and no part of the API.

mod align;
mod apply;
mod check;
mod collider;
mod console;
mod diff;
mod draw;
mod editing;
mod get;
mod git;
mod github;
#[cfg(feature = "import")]
mod import;
mod init;
mod input;
mod json;
mod list;
mod listing;
mod lsp;
mod merge;
mod models;
mod patch;
mod reading;
mod shape_words;
mod show;
mod signals;
mod slots;
mod snippet;
mod space;
mod table;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ColorChoice, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::console::Console;
use crate::diagnostic::{Error, printable};

const ABOUT: &str = "Edits hand-written game maps, and changes only the bytes that have to change";

const EXAMPLES: &str = r#"Examples:
  dhmap set harbor.dh-map pier --material ice      Show what changing a collider would do
  dhmap apply edits.jsonc harbor.dh-map            Show what the edits would change
  dhmap apply edits.jsonc maps/ --write            Save them to every map in a folder
  dhmap check maps/                                Find what the engine would refuse
  dhmap show harbor.dh-map                         List what each owner collides with

Exit status: 0 done, 1 refused or errors found, 2 wrong usage."#;

#[derive(Debug, Parser)]
#[command(name = "dhmap", version, about = ABOUT, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Change fields of a collider
    Set(Box<collider::Set>),
    /// Switch a collider back on, as the solid or the trigger that it was
    #[command(after_help = collider::ENABLE_EXAMPLE, override_usage = collider::usage("enable"))]
    Enable(collider::OwnerArgs),
    /// Switch a collider off
    #[command(after_help = collider::DISABLE_EXAMPLE, override_usage = collider::usage("disable"))]
    Disable(collider::OwnerArgs),
    #[command(flatten)]
    Space(Box<space::Space>),
    /// Apply edits of colliders and records
    Apply(apply::Apply),
    /// Apply any edit, given as a JSON Patch (RFC 6902)
    Patch(patch::PatchArgs),
    /// Line up the columns of tables and their comments again
    Align(align::Align),
    /// List each owner and what it collides with, defaults filled in
    Show(show::Show),
    /// List every record, with its type, id, name, line and pointer
    List(list::List),
    /// List material slots, and who uses each
    Slots(slots::Slots),
    /// Print a value of a map as plain JSON
    Get(get::Get),
    /// Report every error and warning in maps
    Check(check::Check),
    /// Bring another engine's collision into a map
    #[cfg(feature = "import")]
    Import(Box<import::Import>),
    /// List the parts of a glTF model, with their bounds
    Parts(models::Parts),
    /// Give an owner a shape that encloses its part of the model
    Fit(Box<models::Fit>),
    /// Draw a map's colliders as wireframes, in an SVG file
    Draw(draw::Draw),
    /// Tell how two maps or folders differ, or how they differ from a git revision
    Diff(diff::Diff),
    /// Merge two versions of a map by meaning, given the one that both started from
    Merge(merge::MergeArgs),
    /// Set up a git repository to merge and compare maps with dhmap
    Init(init::Init),
    /// Serve a text editor, as a language server on standard input and output
    Lsp(lsp::Lsp),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  dhmap completions bash > ~/.local/share/bash-completion/completions/dhmap"
    )]
    Completions {
        /// The shell to complete for
        shell: Shell,
    },
}

/// The options that every command takes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Print one JSON value on standard output, diagnostics included
    #[arg(long, global = true)]
    json: bool,
    /// Find owners by the names in this layout file, in place of the layout of .dhmap.jsonc
    #[arg(long, global = true, value_name = "FILE")]
    layout: Option<PathBuf>,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Show at most this many diagnostics for each file; 0 shows all
    #[arg(long, global = true, value_name = "N", default_value_t = 100)]
    max_diagnostics: usize,
}

/// Why a command ends early.
#[derive(Debug)]
enum Stop {
    Usage(String),
    Refused(Error),
}

impl Stop {
    fn usage_if(is_wrong: bool, message: &str) -> Result<(), Self> {
        if is_wrong { Err(Self::Usage(message.to_owned())) } else { Ok(()) }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

/// How a command that ran to its end came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Pass,
    Fail,
}

impl Verdict {
    fn fail_if(has_failed: bool) -> Self {
        if has_failed { Self::Fail } else { Self::Pass }
    }
}

/// A usage error quotes an argument, which may be any file's name, so it is made anew from
/// printable ones.
fn parse_arguments(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|error| {
        let shown = arguments.iter().map(|word| printable(&word.to_string_lossy()).into_owned());
        let unprintable = "an argument holds a control character, or is not UTF-8";
        let again = Cli::try_parse_from(shown).err();
        again.unwrap_or_else(|| Cli::command().error(error.kind(), unprintable)).exit()
    })
}

/// Runs the command that the process's arguments give.
pub fn main() -> ExitCode {
    run(&Vec::from_iter(std::env::args_os())).into()
}

/// As [`main`], with these arguments after a program's name. It returns the exit status, or exits.
pub fn run(arguments: &[OsString]) -> u8 {
    signals::survive_the_file_size_limit();
    let Cli { command, common } = parse_arguments(arguments);
    let mut console = Console::new(&common);
    let outcome = match command {
        Command::Set(set) => set.run(&common, &mut console),
        Command::Enable(target) => target.run("enable", Vec::new(), &common, &mut console),
        Command::Disable(target) => target.run("disable", Vec::new(), &common, &mut console),
        Command::Space(edit) => edit.run(&common, &mut console),
        Command::Apply(apply) => apply.run(&common, &mut console),
        Command::Patch(patch) => patch.run(&common, &mut console),
        Command::Align(align) => align.run(&common, &mut console),
        Command::Show(show) => show.run(&common, &mut console),
        Command::List(list) => list.run(&common, &mut console),
        Command::Slots(slots) => slots.run(&common, &mut console),
        Command::Get(get) => get.run(&common, &mut console),
        Command::Check(check) => check.run(&common, &mut console),
        #[cfg(feature = "import")]
        Command::Import(import) => import.run(&common, &mut console),
        Command::Parts(parts) => parts.run(&mut console),
        Command::Fit(fit) => fit.run(&common, &mut console),
        Command::Draw(draw) => draw.run(&common, &mut console),
        Command::Diff(diff) => diff.run(&common, &mut console),
        Command::Merge(merge) => merge.run(&common, &mut console),
        Command::Init(init) => init.run(&mut console),
        Command::Lsp(lsp) => lsp.run(&common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "dhmap", &mut script);
            console.bytes(&script);
            Ok(Verdict::Pass)
        }
    };
    let verdict = match outcome {
        Ok(verdict) => verdict,
        Err(Stop::Usage(message)) => {
            console.usage(&message);
            return 2;
        }
        Err(Stop::Refused(error)) => {
            console.refusal(&error);
            Verdict::Fail
        }
    };
    match (verdict, console.close()) {
        (Verdict::Pass, Verdict::Pass) => 0,
        _ => 1,
    }
}
