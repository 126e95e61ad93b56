//! `dhmap slots` lists material slots and their users, also slots that the map uses and lacks.

use clap::Args;
use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::console::Console;
use super::reading::Maps;
use super::{Common, Stop, Verdict, table};
use crate::map::{Holder, Map};
use crate::value::Node;

const EXAMPLES: &str =
    "A slot is used by each record or part that has it as a `material`, at any depth.

Examples:
  dhmap slots harbor.dh-map
  dhmap slots maps/ --slot wood
  dhmap slots maps/ --unused";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Slots {
    /// List only this slot; may be repeated
    #[arg(long, value_name = "SLOT")]
    slot: Vec<String>,
    /// List only the slots that nothing in their map uses
    #[arg(long)]
    unused: bool,
    #[command(flatten)]
    maps: Maps,
}

impl Slots {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let nothing = if self.unused { "every slot is used" } else { "no slot matches" };
        self.maps.ask(("slots", nothing), common, console, |map, answers| {
            let mut slots = users(map);
            slots.retain(|slot, _| self.slot.is_empty() || self.slot.contains(slot));
            slots.retain(|_, users| !self.unused || users.is_empty());
            if answers.is_json() {
                for (slot, users) in slots {
                    let users = Vec::from_iter(users.into_iter().map(|user| {
                        let (record, part) = (map.record_of(user.record), map.part_of(user));
                        json!({ "id": record.id(), "name": record.name(), "part": part })
                    }));
                    answers.push(json!({ "slot": slot, "users": users }));
                }
            } else if !slots.is_empty() {
                let rows = slots.into_iter().map(|(slot, users)| {
                    let names = Vec::from_iter(users.iter().map(|user| name(map, *user)));
                    [slot, users.len().to_string(), names.join(", ")]
                });
                table::print(["slot", "users", "who"], rows, answers.console());
            }
            Ok(())
        })
    }
}

/// The map's own slots, and then any others that it uses.
fn users(map: &Map) -> IndexMap<String, IndexSet<Holder>> {
    let root = map.document().root();
    let own = root.get(&map.layout().materials_key).into_iter().flat_map(Node::members);
    let mut slots = IndexMap::from_iter(own.map(|slot| (slot.key().into(), IndexSet::new())));
    for (slot, object) in map.slots_named_in(root) {
        if let Some(user) = map.holder_at(object.start()) {
            slots.entry(slot.into_owned()).or_default().insert(user);
        }
    }
    slots
}

fn name(map: &Map, user: Holder) -> String {
    let record = map.record_of(user.record);
    let label = record.label().map_or_else(|| record.pointer(), String::from);
    map.part_of(user).map_or(label.clone(), |part| format!("{label}: {part}"))
}
