//! `dhmap draw` draws what can be placed and counts the rest. A fault fails it, after the drawing.

mod output;

use std::path::PathBuf;

use clap::Args;
use foldhash::HashSet;
use serde_json::{Value, json};

use self::output::SvgOutput;
use super::console::Console;
use super::input::{self, is_stdin};
use super::{Common, Stop, Verdict};
use crate::diagnostic::{Error, locate};
use crate::draw::{Drawing, svg};
use crate::edit::Filter;
use crate::file::{Models, Settings};
use crate::map::{Map, Record};

const EXAMPLES: &str = "\
Four views in world space: top, front, side and isometric. In a browser, a shape's tooltip names
its owner. A model's parts are shown by their bounds. What cannot be placed is counted in the legend.

Examples:
  dhmap draw harbor.dh-map -o harbor.svg
  dhmap draw harbor.dh-map --owner quay --owner pier -o dock.svg";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Draw {
    /// The map; `-` is standard input
    map: PathBuf,
    /// The SVG file to write; `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    named: input::Named,
    /// Draw only the owners that this `where` object selects
    #[arg(long = "where", value_name = "JSON")]
    filter: Option<String>,
}

impl Draw {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        input::one_stdin(common.layout.iter().chain([&self.map]))?;
        let advice = "`--json` needs standard output: give `-o` a file";
        Stop::usage_if(is_stdin(&self.output) && console.is_json, advice)?;
        let filter = input::filter(self.filter.as_deref())?;
        let output = SvgOutput::at(&self.output)?;
        let (file, map) = common.open(&self.map)?;
        let models = Models::new(&file.path, &Settings::find(&file.path)?);
        let mut drawing =
            self.drawing(&map, &filter, &models).map_err(|error| file.placed(error))?;

        let picture = svg(&drawing, &file.path.file_name().unwrap_or_default().to_string_lossy());
        output.write(picture, console)?;

        locate(&mut drawing.faults, &file.text);
        let faults: Vec<_> =
            drawing.faults.drain(..).map(|found| found.in_file(&file.path)).collect();
        console.diagnostics(&faults);
        if console.is_json {
            let left_out = drawing.left_out.iter().map(|(why, count)| (why.to_string(), *count));
            console.json(&json!({
                "path": self.output.to_string_lossy(),
                "drawn": drawing.shape_count(),
                "leftOut": left_out.collect::<Value>(),
                "diagnostics": console.capped(&faults),
            }));
        } else {
            console.say(&drawing.summary());
        }
        Ok(Verdict::fail_if(!faults.is_empty()))
    }

    fn drawing(&self, map: &Map, filter: &Filter, models: &Models) -> Result<Drawing, Error> {
        map.find_listed(filter)?;
        let mut named = HashSet::default();
        for record in self.named.records(map)? {
            let inside = Vec::from_iter(record.descendants());
            // A record that can hold no owner would put an empty picture in place of the old one.
            let has_model = record.node.get(&map.layout().model_key).is_some();
            if record.kind().is_none() && !record.is_instance() && inside.is_empty() && !has_model {
                map.owner_in(record, None)?;
            }
            named.extend(inside.iter().chain([&record]).map(|it| it.node.id()));
        }
        let is_named = |it: &Record<'_>| named.is_empty() || named.contains(&it.node.id());
        let owners = map.owners().filter(|it| is_named(&it.record) && it.matches(filter));
        let mut drawing = Drawing::of(owners, models);
        drawing.add_parts(map.records().filter(is_named), models, |record, path| {
            record.matches(filter)
                || map.owner_in(record, Some(path)).is_ok_and(|it| it.matches(filter))
        });
        Ok(drawing)
    }
}
