//! Writes an edit as an edits file has it.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Change, Edit, Scope};
use crate::collider::{Field, optional};

impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("op", &self.op)?;
        match &self.scope {
            Scope::Owner(address) => {
                map.serialize_entry("owner", address.record())?;
                optional(&mut map, "part", address.part())?;
            }
            Scope::Where(filter) => map.serialize_entry("where", &**filter)?,
        }
        if let Some((from, to)) = self.rename.as_deref() {
            map.serialize_entry("from", from)?;
            map.serialize_entry("to", to)?;
        }
        change(&mut map, Field::State, &self.fields.state)?;
        change(&mut map, Field::WasTrigger, &self.fields.was_trigger)?;
        change(&mut map, Field::Material, &self.fields.material)?;
        change(&mut map, Field::Shapes, &self.fields.shapes)?;
        optional(&mut map, "compiled", self.compiled.as_ref())?;
        map.end()
    }
}

fn change<M: SerializeMap>(
    map: &mut M,
    field: Field,
    change: &Change<impl Serialize>,
) -> Result<(), M::Error> {
    if change.is_keep() { Ok(()) } else { map.serialize_entry(&field, &change.value()) }
}
