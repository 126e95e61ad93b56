//! `dhmap set`, `dhmap enable` and `dhmap disable`: one edit of a collider, with no JSON to quote.
//!
//! The arguments are spelled as an edits file would have them, and from there on this is `apply`.
//! So a value is checked, refused and written by the same rules.

use std::path::{Path, PathBuf};

use clap::Args;

use super::apply::Applying;
use super::console::Console;
use super::editing::words;
use super::shape_words::{self, object, string};
use super::{Common, Stop, Verdict, input};
use crate::collider::{Field, State, Word};
use crate::edit::Edit;
use crate::jsonc::Document;
use crate::text::BYTE_ORDER_MARK;

const SET_EXAMPLES: &str = "A field that is not given stays as it is.

Examples:
  dhmap set harbor.dh-map pier --state trigger --material ice
  dhmap set harbor.dh-map pier --unset material --write
  dhmap set harbor.dh-map buoy --shape sphere radius=0.9 center=0,0.2,0
  dhmap set harbor.dh-map world --part Dock/Crate --shape box halfExtents=1,1,2 --shape auto";

pub(super) const ENABLE_EXAMPLE: &str = "Example:\n  dhmap enable harbor.dh-map gate --write";
pub(super) const DISABLE_EXAMPLE: &str = "Example:\n  dhmap disable harbor.dh-map gate --write";

/// The parser takes the maps and the owner as one list, so that an option may stand between them.
pub(super) fn usage(command: &str) -> String {
    format!("dhmap {command} [OPTIONS] <MAP>... <OWNER>")
}

/// Whose collider is edited, and in which maps.
#[derive(Debug, Args)]
pub(super) struct OwnerArgs {
    /// Maps or folders of maps, and then the record's id or name; `-` is standard input
    #[arg(required = true, value_name = "MAP|OWNER")]
    arguments: Vec<PathBuf>,
    /// Edit this part of that instance
    #[arg(long, value_name = "PATH")]
    part: Option<String>,
    #[command(flatten)]
    applying: Applying,
}

#[derive(Debug, Args)]
#[command(after_help = SET_EXAMPLES, override_usage = usage("set"))]
pub(super) struct Set {
    #[command(flatten)]
    target: OwnerArgs,
    #[command(flatten)]
    fields: FieldArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Fields")]
struct FieldArgs {
    /// What the collider does
    #[arg(long, value_parser = words::<State>())]
    state: Option<State>,
    /// Beside the state `off`: whether `enable` gives a trigger
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    was_trigger: Option<bool>,
    /// A slot of the map's materials
    #[arg(long, value_name = "SLOT")]
    material: Option<String>,
    /// A type, and then FIELD=VALUE for each field; repeat it to give the whole list
    #[arg(long, value_name = "WORD", num_args = 1..)]
    shape: Vec<String>,
    /// The whole list as a JSONC array, or a file that holds one; [] collides with nothing
    #[arg(long, value_name = "LIST", conflicts_with = "shape")]
    shapes: Option<PathBuf>,
    /// Take a field out, so that it has its default; may be repeated
    #[arg(long, value_name = "FIELD", value_parser = words::<Field>())]
    unset: Vec<Field>,
    /// Make a collider where there is none
    #[arg(long)]
    add: bool,
}

impl OwnerArgs {
    /// Applies the edit `op`. Each of `fields` is a key, and its value as JSON.
    pub(super) fn run(
        self,
        op: &str,
        fields: Vec<(&str, String)>,
        common: &Common,
        console: &mut Console,
    ) -> Result<Verdict, Stop> {
        let Some((owner, maps @ [_, ..])) = self.arguments.split_last() else {
            return Err(Stop::Usage("give a map, and then the owner's id or name".to_owned()));
        };
        let mut members = vec![("op", string(op)), ("owner", string(&owner.to_string_lossy()))];
        members.extend(self.part.map(|part| ("part", string(&part))));
        members.extend(fields);
        let edits = || {
            let parsed = Edit::parse_list(object(members));
            parsed.map_err(|error| error.in_file(Path::new("<arguments>")))
        };
        self.applying.run(maps, None, edits, common, console)
    }
}

impl Set {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let Self { target, fields } = self;
        input::one_stdin(target.arguments.iter().chain(&fields.shapes))?;
        let given = [
            (Field::State, fields.state.map(|state| string(state.word()))),
            (Field::WasTrigger, fields.was_trigger.map(|flag| flag.to_string())),
            (Field::Material, fields.material.as_deref().map(string)),
            (Field::Shapes, fields.shape_list()?),
        ];
        let mut members = Vec::new();
        for (field, value) in given {
            match (value, fields.unset.contains(&field)) {
                (Some(_), true) => {
                    return Err(Stop::Usage(format!("`{field}` is both given and unset")));
                }
                (Some(value), false) => members.push((field.word(), value)),
                (None, true) => members.push((field.word(), "null".to_owned())),
                (None, false) => {}
            }
        }
        let advice = "give a field to set, such as `--state trigger` or `--material ice`";
        Stop::usage_if(members.is_empty() && !fields.add, advice)?;
        target.run(if fields.add { "add" } else { "set" }, members, common, console)
    }
}

impl FieldArgs {
    /// The shapes that `--shape` or `--shapes` gives, as JSONC.
    fn shape_list(&self) -> Result<Option<String>, Stop> {
        let Some(list) = &self.shapes else {
            let words = (!self.shape.is_empty()).then_some(&self.shape);
            return words.map(|words| shape_words::list(words)).transpose().map_err(Stop::Usage);
        };
        // It is parsed alone first, so that it is one value and cannot add to the edit around it.
        let value = |text: String| {
            let document = Document::parse(text.trim_start_matches(BYTE_ORDER_MARK))?;
            Ok(document.root().text().into_owned())
        };
        let text = list.to_str().filter(|text| text.starts_with('[') && !list.exists());
        Ok(Some(match text {
            Some(text) => input::parse_argument("--shapes", text, value)?,
            None => input::parse(list, value)?,
        }))
    }
}
