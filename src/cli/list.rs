//! `dhmap list` lists records of every type in the order of the text. It decodes no collider.

use clap::Args;
use serde_json::json;

use super::console::Console;
use super::reading::Maps;
use super::{Common, Stop, Verdict, input, table};
use crate::diagnostic::Locator;
use crate::map::Record;

const EXAMPLES: &str = r#"Examples:
  dhmap list harbor.dh-map
  dhmap list harbor.dh-map --where '{ "type": "sound", "name": "bell*" }' --json
  dhmap list maps/ --where '{ "fields": { "clip": "sounds/old/*" } }'"#;

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct List {
    /// List only the records that this `where` object selects
    #[arg(long = "where", value_name = "JSON")]
    filter: Option<String>,
    #[command(flatten)]
    maps: Maps,
}

impl List {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let filter = input::filter(self.filter.as_deref())?;
        let nothing =
            if self.filter.is_some() { "no record matches" } else { "the map has no records" };
        self.maps.ask(("records", nothing), common, console, |map, answers| {
            let mut locator = Locator::new(&answers.file.text);
            let records = map.records().filter(|record| record.matches(&filter));
            let records: Vec<_> = records.map(|it| (it, locator.locate(it.range()).line())).collect();
            if answers.is_json() {
                for (record, line) in records {
                    let (kind, id, name) = (record.type_name(), record.id(), record.name());
                    answers.push(json!({ "type": kind, "id": id, "name": name, "line": line, "pointer": record.pointer() }));
                }
            } else if !records.is_empty() {
                let headings = ["type", "id", "name", "line", "pointer"];
                table::print(headings, records.into_iter().map(cells), answers.console());
            }
            Ok(())
        })
    }
}

fn cells((record, line): (Record<'_>, usize)) -> [String; 5] {
    let [id, name] =
        [record.id(), record.name()].map(|cell| cell.unwrap_or("-".into()).into_owned());
    [record.type_name().into_owned(), id, name, line.to_string(), record.pointer()]
}
