//! Where an owner's compiled collider comes from: the edit, or else the whole compiled map.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Map, Owner};
use crate::collider::Compiled;
use crate::diagnostic::Error;
use crate::edit::Edit;

impl Owner<'_> {
    /// Its collider in the compiled map, as the edit gives it or else as the map was given it.
    pub(crate) fn compiled_from_edit_or_map<'e>(
        &self,
        edit: &'e Edit,
    ) -> Result<Option<Cow<'e, Compiled>>, Error> {
        match &edit.compiled {
            Some(compiled) => Ok(Some(Cow::Borrowed(compiled))),
            None => Ok(self.map.in_compiled_map(self)?.map(Cow::Owned)),
        }
    }
}

impl Map {
    /// Gives the map as the compiler left it, so that no edit needs a
    /// [`Compiled`] of its own. Owners are matched by id, or else by name.
    #[must_use]
    pub fn with_compiled(mut self, compiled: impl Into<Arc<Map>>) -> Self {
        self.set_compiled(compiled);
        self
    }

    /// As [`with_compiled`](Self::with_compiled), for a map that a [`MapFile`](crate::MapFile) or a
    /// migration lends.
    pub fn set_compiled(&mut self, compiled: impl Into<Arc<Map>>) {
        self.compiled = Some(compiled.into());
    }

    /// An owner's collider in the compiled map, if there is such a map and it has one.
    pub(crate) fn in_compiled_map(&self, owner: &Owner<'_>) -> Result<Option<Compiled>, Error> {
        let Some((compiled, address)) = self.compiled.as_deref().zip(owner.address()) else {
            return Ok(None);
        };
        let record = address.record();
        if compiled.records_with_id(record).next().is_none()
            && compiled.records_named(record).next().is_none()
        {
            return Ok(None);
        }
        let read = compiled
            .find_owner(&address)
            .map_err(Error::from)
            .and_then(|owner| owner.read_compiled());
        read.map_err(|error| {
            compiled.document.placed(error).map(|found| found.elsewhere("the compiled map"))
        })
    }
}
