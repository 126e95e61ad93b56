//! Overrides that name their parts by another key than the layout's, which is only assumed.

use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::map::holder::is_override;
use crate::map::{Map, Record};
use crate::value::{Member, Node};

impl Map {
    /// One warning, if the map has overrides and none has the part key.
    pub(crate) fn missing_part_key(&self) -> Option<Diagnostic> {
        let instances = || self.records().filter(|record| record.children().is_some());
        if instances().any(|instance| instance.overrides().next().is_some()) {
            return None;
        }
        instances().find_map(|instance| {
            instance.children()?.elements().find_map(|entry| other_key(instance, entry))
        })
    }
}

/// The same for one instance, in constant time: it goes by the last entry, which is where an edit
/// adds an override, so a batch of edits is told once.
pub(super) fn missing_in(instance: Record<'_>) -> Option<Diagnostic> {
    let children = instance.children()?;
    other_key(instance, children.item(children.len().checked_sub(1)?)?)
}

/// The warning for an override that lacks the part key, and has a string that may be its path.
fn other_key(instance: Record<'_>, entry: Node<'_>) -> Option<Diagnostic> {
    let (layout, is_string) =
        (instance.layout, |member: &Member<'_>| member.value.as_str().is_some());
    if !is_override(entry)
        || entry.members().any(|member| member.compare(layout.part_key_in(entry)).is_some())
    {
        return None;
    }
    let likely = entry.members().find(is_string)?;
    let message = format!(
        "overrides here have no {}, so dhmap does not find their parts",
        quoted(&layout.part_key)
    );
    let key = quoted(&likely.key());
    let hint = format!(
        "if {key} names the part, set the layout's `partKey` to it, in `.dhmap.jsonc` or with `--layout`"
    );
    let found = Diagnostic::new(Code::MissingPartKey, message).with_hint(hint);
    Some(found.at(likely.key_span()).of_owner(instance.label().as_deref(), None))
}
