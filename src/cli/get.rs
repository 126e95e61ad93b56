//! `dhmap get` prints one value as plain JSON with every digit kept, or as the file spells it.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::{Common, Stop, Verdict, input, json};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::map::Map;
use crate::value::{Node, to_value};

const EXAMPLES: &str = "Examples:
  dhmap get harbor.dh-map materials/wood
  dhmap get harbor.dh-map position --owner pier
  dhmap get harbor.dh-map --owner world --part Dock/Crane --raw
  dhmap get harbor.dh-map | jq '.objects[].name'";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Get {
    /// The map, or any JSONC file; `-` is standard input
    map: PathBuf,
    /// A JSON Pointer, such as /objects/0/name; its first `/` may be left out [default: all of it]
    pointer: Option<String>,
    /// Start the pointer at the record with this id or name
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Start it at that record's override of this part
    #[arg(long, value_name = "PATH", requires = "owner")]
    part: Option<String>,
    /// Print the value as the file spells it, comments included
    #[arg(long)]
    raw: bool,
}

impl Get {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        input::one_stdin(common.layout.iter().chain([&self.map]))?;
        console.refuse_json_with("--raw", self.raw)?;
        let (file, map) = common.open(&self.map)?;
        let text = self.find(&map).and_then(|value| match self.raw {
            true => Ok(value.text().into_owned()),
            false => to_value(value).and_then(|_| json::respell(value, "")),
        });
        let text = text.map_err(|found| file.placed(Error::from(found)))? + "\n";
        console.file(&text, text.as_bytes());
        Ok(Verdict::Pass)
    }

    fn find<'a>(&self, map: &'a Map) -> Result<Node<'a>, Diagnostic> {
        let record = self.owner.as_ref().map(|owner| map.find_record(owner)).transpose()?;
        let origin = match (record, self.part.as_deref()) {
            (None, _) => map.document().root(),
            (Some(record), None) => record.node,
            (Some(record), Some(part)) => {
                let owner = map.owner_in(record, Some(part))?;
                owner.holder.ok_or_else(|| {
                    let message = format!("the part {} has no override", quoted(part));
                    let found = Diagnostic::new(Code::NotFound, message);
                    owner.blamed(found.with_hint("`dhmap show` lists the parts that have one"))
                })?
            }
        };
        let typed = self.pointer.as_deref().unwrap_or("");
        let slash = if typed.is_empty() || typed.starts_with('/') { "" } else { "/" };
        map.document().find_from(origin, &format!("{slash}{typed}")).map_err(|found| {
            match typed.as_bytes() {
                [b'A'..=b'Z', b':', b'/', ..] => found.with_hint(
                    "Git Bash makes a path of an argument that starts with `/`: leave that `/` out",
                ),
                _ => found,
            }
        })
    }
}
