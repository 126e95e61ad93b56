//! `dhmap check` reports the findings of every map. Warnings fail it only with `--deny-warnings`.

use clap::{Args, ValueEnum};
use foldhash::HashSet;
use serde::Serialize;
use serde_json::json;

use super::console::Console;
use super::listing::Listing;
use super::reading::Maps;
use super::{Common, Stop, Verdict, github};
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::file::{Models, Settings};
use crate::migrate::{FoundFile, no_maps};

const EXAMPLES: &str = "Exits with 1 if there is an error. Warnings alone do not fail it.
The `codes` of .dhmap.jsonc set each code to allow, warn or deny.

Examples:
  dhmap check harbor.dh-map
  dhmap check *.dh-map
  dhmap check maps/ --exclude maps/old --json
  dhmap check maps/ --deny-warnings --format github";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// Exit with 1 if there is a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// How findings are printed
    #[arg(long, default_value = "text")]
    format: ReportFormat,
    #[command(flatten)]
    maps: Maps,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ReportFormat {
    /// For a person
    Text,
    /// Also as workflow commands on standard output, which annotate a pull request
    Github,
}

#[derive(Default, Serialize)]
struct Counts {
    checked: usize,
    skipped: usize,
    failed: usize,
    errors: usize,
    warnings: usize,
}

impl Check {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        console.refuse_json_with("--format github", self.format == ReportFormat::Github)?;
        let migration = self.maps.walk.migration(&self.maps.paths, &[], None, common)?;
        let files = migration.find()?;

        let (mut counts, mut listing) = (Counts::default(), Listing::new("diagnostics"));
        console.start_progress("checking", files.len());
        let mut said = HashSet::default();
        let take = |mut found: Option<Vec<Diagnostic>>| {
            // Many maps may name one missing model.
            let is_news = |it: &Diagnostic| {
                it.code() != Code::ModelNotFound || said.insert(it.message().to_owned())
            };
            if let Some(found) = &mut found {
                found.retain(is_news);
            }
            counts.add(found.as_deref());
            self.report(&found.unwrap_or_default(), &mut listing, console);
            console.advance();
            true
        };
        let models = Models::new("", &Settings::default());
        migration.workers(&files).each(&files, |file| check(file, &models), take);
        console.end_progress();
        if counts.checked == 0 {
            counts.warnings += 1;
            self.report(&[no_maps()], &mut listing, console);
        }

        let Counts { checked, skipped, failed, errors, warnings } = counts;
        if console.is_json {
            listing.close(console, &[("summary", json!(counts))]);
        } else {
            let (errors, warnings) = (counted(errors, "error"), counted(warnings, "warning"));
            console.say(&format!(
                "{checked} checked, {skipped} skipped, {failed} failed: {errors}, {warnings}"
            ));
        }
        Ok(Verdict::fail_if(errors > 0 || (self.deny_warnings && warnings > 0)))
    }

    fn report(&self, found: &[Diagnostic], listing: &mut Listing, console: &mut Console) {
        console.diagnostics(found);
        for found in console.capped(found) {
            if console.is_json {
                listing.push(console, found);
            } else if self.format == ReportFormat::Github {
                console.text(&github::annotation(found));
            }
        }
    }
}

/// `None` for a file that is no map.
fn check(file: &FoundFile, models: &Models) -> Option<Vec<Diagnostic>> {
    let found = match file.open() {
        Ok(opened) => {
            let (_, map) = opened?;
            models.for_another(&file.path, &file.settings).check_all(&map, &file.settings)
        }
        Err(error) => error.diagnostics().to_vec(),
    };
    Some(found.into_iter().map(|found| found.in_file(&file.path)).collect())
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
