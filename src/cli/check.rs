//! `dhmap check`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::console::Console;
use super::input::{self, Walk};
use super::listing::Listing;
use super::{Common, Stop, Verdict};
use crate::diagnostic::Diagnostic;
use crate::migrate::{Found, no_maps};

const EXAMPLES: &str = "Exits with 1 if there is an error. Warnings alone do not fail it.

Examples:
  dhmap check harbor.dh-map
  dhmap check *.dh-map
  dhmap check maps/ --exclude maps/old --json";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// Maps, or folders of maps; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    walk: Walk,
}

#[derive(Default)]
struct Counts {
    checked: usize,
    skipped: usize,
    failed: usize,
    errors: usize,
    warnings: usize,
}

impl Check {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        input::one_stdin(self.paths.iter().chain(&common.layout))?;
        let mut migration = self.walk.migration(&self.paths, common.lookup(None)?)?;
        migration.inputs.extend(common.layout.clone());
        let files = migration.find()?;

        let (mut counts, mut listing) = (Counts::default(), Listing::new("diagnostics"));
        console.start_progress("checking", files.len());
        let take = |found: Option<Vec<Diagnostic>>| {
            counts.add(found.as_deref());
            report(&found.unwrap_or_default(), &mut listing, console);
            console.advance();
            true
        };
        migration.workers(&files).each(&files, check, take);
        console.end_progress();
        if counts.checked == 0 {
            counts.warnings += 1;
            report(&[no_maps()], &mut listing, console);
        }

        let Counts { checked, skipped, failed, errors, warnings } = counts;
        if console.is_json {
            let summary = json!({ "checked": checked, "skipped": skipped, "failed": failed, "errors": errors, "warnings": warnings });
            listing.close(console, &[("summary", summary)]);
        } else {
            let plural = |count: usize, noun: &str| {
                format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
            };
            let (errors, warnings) = (plural(errors, "error"), plural(warnings, "warning"));
            console.say(&format!(
                "{checked} checked, {skipped} skipped, {failed} failed: {errors}, {warnings}"
            ));
        }
        Ok(Verdict::fail_if(errors > 0))
    }
}

/// `None` for a file that is no map.
fn check(file: &Found) -> Option<Vec<Diagnostic>> {
    let found = match file.open() {
        Ok(opened) => opened?.1.check(),
        Err(error) => error.diagnostics().to_vec(),
    };
    Some(found.into_iter().map(|found| found.in_file(&file.path)).collect())
}

fn report(found: &[Diagnostic], listing: &mut Listing, console: &mut Console) {
    console.diagnostics(found);
    if console.is_json {
        console.capped(found).into_iter().for_each(|found| listing.push(console, found));
    }
}

impl Counts {
    fn add(&mut self, found: Option<&[Diagnostic]>) {
        let Some(found) = found else { return self.skipped += 1 };
        let errors = found.iter().filter(|found| found.is_error()).count();
        self.checked += 1;
        self.failed += usize::from(errors > 0);
        self.errors += errors;
        self.warnings += found.len() - errors;
    }
}
