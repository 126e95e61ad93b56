//! `dhmap show` prints the collider in effect for each owner. An unreadable one stops no other.

use clap::Args;
use serde_json::json;

use super::console::{BOLD, Console, FAINT};
use super::json;
use super::reading::{Answers, Maps};
use super::{Common, Stop, Verdict, input};
use crate::collider::{Collider, OwnerKind, words};
use crate::diagnostic::{locate, printable};
use crate::map::Owner;

const EXAMPLES: &str = r#"A collider is `stated` by a component, or `implied` by what the compiler builds without one.

Examples:
  dhmap show harbor.dh-map
  dhmap show harbor.dh-map --owner gate
  dhmap show harbor.dh-map --where '{ "kind": "brush", "state": "trigger" }' --json"#;

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Show {
    #[command(flatten)]
    named: input::Named,
    /// Show only the owners that this `where` object selects
    #[arg(long = "where", value_name = "JSON")]
    filter: Option<String>,
    #[command(flatten)]
    maps: Maps,
}

words! {
    /// Where an owner's collider comes from.
    enum ColliderSource {
        Stated = "stated",
        Implied = "implied",
        None = "none",
        Unreadable = "unreadable",
    }
}

impl Show {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        let filter = input::filter(self.filter.as_deref())?;
        let is_narrowed = !self.named.is_empty() || self.filter.is_some();
        let nothing = if is_narrowed { "no owner matches" } else { "the map has no owners" };
        self.maps.ask(("owners", nothing), common, console, |map, answers| {
            let owners = self.named.owners(map, answers.is_one_of_many)?;
            owners.filter(|owner| owner.matches(&filter)).for_each(|owner| show(&owner, answers));
            answers.faults.extend(map.missing_part_key());
            locate(&mut answers.faults, &answers.file.text);
            Ok(())
        })
    }
}

fn show(owner: &Owner<'_>, answers: &mut Answers<'_>) {
    let (source, collider) = match owner.read_collider() {
        Ok(None) if owner.kind() == OwnerKind::Object => (ColliderSource::None, None),
        Ok(None) => (ColliderSource::Implied, owner.fill_in(None)),
        Ok(stated) => (ColliderSource::Stated, owner.fill_in(stated)),
        Err(error) => {
            answers.faults.extend_from_slice(error.diagnostics());
            (ColliderSource::Unreadable, None)
        }
    };
    if answers.is_json() {
        let (kind, id, name, part) = (owner.kind(), owner.id(), owner.name(), owner.part());
        answers.push(json!({ "kind": kind, "id": id, "name": name, "part": part, "enabled": owner.is_enabled(), "source": source, "collider": collider }));
    } else {
        let console = answers.console();
        console.text(&describe(owner, source, collider.as_ref(), console));
    }
}

/// A line for the owner and its collider, and one for each shape.
fn describe(
    owner: &Owner<'_>,
    source: ColliderSource,
    collider: Option<&Collider>,
    console: &Console,
) -> String {
    let label = owner.record.label().unwrap_or("(no name)".into());
    let name = owner.part().map_or(label.to_string(), |part| format!("{label}: {part}"));
    let id = owner.id().filter(|id| *id != label && owner.part().is_none());
    let kind = id.map_or(format!("({})", owner.kind()), |id| {
        format!("({} {})", owner.kind(), printable(&id))
    });
    let summary = match (source, collider) {
        (_, Some(collider)) => {
            let was = if collider.was_trigger() { " (was a trigger)" } else { "" };
            let material = collider.material().map_or("the world's material".into(), printable);
            let shapes = if collider.shapes().is_empty() { ", no shapes" } else { "" };
            format!("{source}: {}{was}, {material}{shapes}", collider.state())
        }
        (ColliderSource::Implied, None) => "implied: whatever `autoCollision` builds".to_owned(),
        (ColliderSource::None, None) => "no collider".to_owned(),
        (_, None) => "its collider cannot be read".to_owned(),
    };
    let left_out =
        if owner.is_enabled() { "" } else { "; left out of the cook (`enabled: false`)" };
    let mut text = format!(
        "{} {}  {summary}{left_out}\n",
        console.paint(BOLD, &printable(&name)),
        console.paint(FAINT, &kind)
    );
    text.extend(
        collider
            .into_iter()
            .flat_map(Collider::shapes)
            .map(|shape| format!("  {}\n", json::spell(shape, ""))),
    );
    text
}
