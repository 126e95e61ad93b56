//! `dhmap list`

use std::borrow::Cow;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::console::{Console, FAINT};
use super::listing::Listing;
use super::{Common, Stop, Verdict, input};
use crate::diagnostic::{Locator, printable};
use crate::map::Record;

const EXAMPLES: &str = r#"Examples:
  dhmap list harbor.dh-map
  dhmap list harbor.dh-map --where '{ "type": "sound", "name": "bell*" }' --json"#;

const HEADINGS: [&str; 5] = ["type", "id", "name", "line", "pointer"];
/// A wider cell pushes its own row along, and pads no other.
const WIDEST_COLUMN: usize = 40;

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct List {
    /// The map; `-` is standard input
    map: PathBuf,
    /// List only the records that this `where` object selects
    #[arg(long = "where", value_name = "JSON")]
    filter: Option<String>,
}

impl List {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        input::one_stdin(common.layout.iter().chain([&self.map]))?;
        let filter = input::filter(self.filter.as_deref())?;
        let (file, map) = common.open(&self.map)?;
        let mut locator = Locator::new(&file.text);
        let records = map.records().filter(|record| record.matches(&filter));
        let records: Vec<_> = records.map(|it| (it, locator.locate(it.range()).line())).collect();

        if console.is_json {
            let mut listing = Listing::new("records");
            for (record, line) in records {
                let (kind, id, name) = (record.type_name(), record.id(), record.name());
                let entry = json!({ "type": kind, "id": id, "name": name, "line": line, "pointer": record.pointer() });
                listing.push(console, &entry);
            }
            listing.close(console, &[]);
        } else if records.is_empty() {
            console.say(if self.filter.is_some() {
                "no record matches"
            } else {
                "the map has no records"
            });
        } else {
            print_table(&records.into_iter().map(cells).collect::<Vec<_>>(), console);
        }
        Ok(Verdict::Pass)
    }
}

fn cells((record, line): (Record<'_>, usize)) -> [String; 5] {
    let [id, name] = [record.id(), record.name()].map(|cell| cell.unwrap_or(Cow::Borrowed("-")));
    let cells = [record.type_name(), id, name, line.to_string().into(), record.pointer().into()];
    cells.map(|cell| printable(&cell).into_owned())
}

fn print_table(rows: &[[String; 5]], console: &mut Console) {
    let widths: [usize; 5] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].width());
        widths.filter(|width| *width <= WIDEST_COLUMN).fold(HEADINGS[column].len(), usize::max)
    });
    let line = |row: &[String; 5]| {
        let pad = |(cell, width): (&String, usize)| {
            cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + 2)
        };
        row.iter().zip(widths).map(pad).collect::<String>().trim_end().to_owned()
    };
    console.text(&format!("{}\n", console.paint(FAINT, &line(&HEADINGS.map(String::from)))));
    rows.iter().for_each(|row| console.text(&(line(row) + "\n")));
}
