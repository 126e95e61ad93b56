//! The functions of a map.

use std::mem::MaybeUninit;
use std::sync::MutexGuard;

use dhmap::{Changes, Error, Map, MapFile, Patch, Record, Settings};
use serde_json::json;

use crate::argument::{DhmapStr, address, required};
use crate::handle::{Lock, create};
use crate::reply::{DhmapReply, Failure, Outcome, act, json, json_array, run};
use crate::utf16::Surplus;

/// An open map. Free it with `dhmap_map_free`.
pub struct DhmapMap(Lock<Open>);

struct Open {
    source: Source,
    /// Made at the first edit.
    surplus: Option<Surplus>,
}

enum Source {
    Text(Map),
    File(MapFile),
}

impl From<Map> for DhmapMap {
    fn from(map: Map) -> Self {
        Self(Lock::new(Open { source: Source::Text(map), surplus: None }))
    }
}

impl Open {
    fn map(&mut self) -> &mut Map {
        match &mut self.source {
            Source::Text(map) => map,
            Source::File(file) => file.map_mut(),
        }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Map) -> Result<Changes, Error>) -> Outcome {
        let changes = edit(self.map())?;
        let mut surplus = self.surplus.take();
        surplus.iter_mut().for_each(|surplus| surplus.follow(changes.text_edits()));
        let surplus = surplus.unwrap_or_else(|| Surplus::of(&self.map().text()));
        Ok(self.surplus.insert(surplus).report(&changes, changes.text_edits()))
    }
}

fn lock(map: Option<&DhmapMap>) -> Outcome<MutexGuard<'_, Open>> {
    required(map, "map")?.0.take()
}

/// A map that is a second argument is copied, so that one lock is held at a time.
pub(crate) fn copy(map: Option<&DhmapMap>, name: &str) -> Outcome<Map> {
    Ok(required(map, name)?.0.take()?.map().clone())
}

pub(crate) fn select<'a>(records: impl Iterator<Item = Record<'a>>, filter: &DhmapStr) -> Outcome {
    let filter = filter.filter()?.unwrap_or_default();
    Ok(json_array(records.filter(|record| record.matches(&filter))))
}

/// Finds the nearest `.dhmap.jsonc` at or above a map's path. Answers with an object: the `path`
/// that was found or null, and the `style` and the `layout` to open the map with.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_settings_find(path: DhmapStr) -> DhmapReply {
    run(|| {
        let found = Settings::find(path.text("path")?)?;
        let path = found.path().map(|path| path.to_string_lossy());
        Ok(json(json!({ "path": path, "style": found.style(), "layout": *found.layout() })))
    })
}

/// Opens a map from its text. `style` is `native` or `aligned`, and `layout` is the text
/// of a layout file. Both are optional.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_parse(
    text: DhmapStr,
    style: DhmapStr,
    layout: DhmapStr,
    out: Option<&mut MaybeUninit<Option<Box<DhmapMap>>>>,
) -> DhmapReply {
    create(out, || {
        let (style, layout) = (style.style()?, layout.layout()?);
        Ok(Map::parse(text.text("text")?)?.with_layout(layout).with_style(style).into())
    })
}

/// As `dhmap_map_parse`, from a file that `dhmap_map_save` writes back. The project's `.dhmap.jsonc`
/// gives the style and the layout where they are not given.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_open(
    path: DhmapStr,
    style: DhmapStr,
    layout: DhmapStr,
    out: Option<&mut MaybeUninit<Option<Box<DhmapMap>>>>,
) -> DhmapReply {
    create(out, || {
        let (style, layout) = path.settings(&style, &layout)?;
        let file = MapFile::open(path.text("path")?)?.with_layout(layout).with_style(style);
        Ok(DhmapMap(Lock::new(Open { source: Source::File(file), surplus: None })))
    })
}

/// Frees a map, and saves nothing. Null is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_free(map: Option<Box<DhmapMap>>) {
    drop(map);
}

/// Saves a map from `dhmap_map_open` safely, in its file's encoding. Answers `true` if there was
/// anything to write, or else `false`.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_save(map: Option<&DhmapMap>) -> DhmapReply {
    run(|| match &mut lock(map)?.source {
        Source::File(file) => Ok(json(file.save()?)),
        Source::Text(_) => Err(Failure::bad_argument("map", "was not opened from a file")),
    })
}

/// Answers with the text as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_text(map: Option<&DhmapMap>) -> DhmapReply {
    run(|| Ok(lock(map)?.map().text()))
}

/// Gives the map a copy of the map as the compiler left it.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_set_compiled(
    map: Option<&DhmapMap>,
    compiled: Option<&DhmapMap>,
) -> DhmapReply {
    act(|| {
        let compiled = copy(compiled, "compiled")?;
        lock(map)?.map().set_compiled(compiled);
        Ok(())
    })
}

/// Unless `force` is 0, later edits and patches are written even if they give the map a new error.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_set_force(map: Option<&DhmapMap>, force: i32) -> DhmapReply {
    act(|| lock(map).map(|mut open| open.map().set_force(force != 0)))
}

/// Applies the text of an edits file, all or nothing. Answers with the changes.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_apply(map: Option<&DhmapMap>, edits: DhmapStr) -> DhmapReply {
    run(|| {
        let edits = edits.edits()?;
        lock(map)?.edit(|map| map.apply(edits))
    })
}

/// Applies a JSON Patch, all or nothing. Answers with the changes.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_patch(map: Option<&DhmapMap>, patch: DhmapStr) -> DhmapReply {
    run(|| {
        let patch = Patch::parse(patch.text("patch")?).map_err(Failure::malformed)?;
        lock(map)?.edit(|map| map.patch(&patch))
    })
}

/// Lines up the columns of the map's tables again, as `dhmap align` does. Answers with the changes.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_align(map: Option<&DhmapMap>) -> DhmapReply {
    run(|| lock(map)?.edit(|map| map.document_mut().align()))
}

/// Answers with what the comment of the value at a JSON Pointer says, as a JSON string, or with
/// `null` if it has none. `place` is `leading`, for the lines above the value, or `trailing`, for
/// the end of its line.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_comment(
    map: Option<&DhmapMap>,
    pointer: DhmapStr,
    place: DhmapStr,
) -> DhmapReply {
    run(|| Ok(json(lock(map)?.map().document().comment(pointer.text("pointer")?, place.place()?)?)))
}

/// Makes `text` that comment. Whatever it holds, it stays a comment. Answers with the changes.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_set_comment(
    map: Option<&DhmapMap>,
    pointer: DhmapStr,
    place: DhmapStr,
    text: DhmapStr,
) -> DhmapReply {
    run(|| {
        let (pointer, place, text) = (pointer.text("pointer")?, place.place()?, text.text("text")?);
        lock(map)?.edit(|map| map.document_mut().set_comment(pointer, place, text))
    })
}

/// Takes out that comment, if there is one. Answers with the changes.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_remove_comment(
    map: Option<&DhmapMap>,
    pointer: DhmapStr,
    place: DhmapStr,
) -> DhmapReply {
    run(|| {
        let (pointer, place) = (pointer.text("pointer")?, place.place()?);
        lock(map)?.edit(|map| map.document_mut().remove_comment(pointer, place))
    })
}

/// Answers with a collider diff: how the colliders of `new_map` differ from the map's, and the
/// edits that make them the same.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_diff(map: Option<&DhmapMap>, new_map: Option<&DhmapMap>) -> DhmapReply {
    run(|| {
        let new = copy(new_map, "new_map")?;
        let diff = lock(map)?.map().diff(&new);
        let mut answer = json!(diff);
        answer["edits"] = json!(diff.edits());
        Ok(json(answer))
    })
}

/// Answers with an array of record diffs: all that differs in `new_map`, comments included.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_diff_all(
    map: Option<&DhmapMap>,
    new_map: Option<&DhmapMap>,
) -> DhmapReply {
    run(|| {
        let new = copy(new_map, "new_map")?;
        Ok(json(lock(map)?.map().diff_all(&new)))
    })
}

/// Answers with an array of diagnostics: the map's faults. They do not make the call fail.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_check(map: Option<&DhmapMap>) -> DhmapReply {
    run(|| Ok(json(lock(map)?.map().check())))
}

/// Answers with the value at a JSON Pointer as plain JSON, or with no text if there is none. The
/// pointer starts at the optional `record`, an id or a name, or else at the root.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_get(
    map: Option<&DhmapMap>,
    record: DhmapStr,
    pointer: DhmapStr,
) -> DhmapReply {
    run(|| {
        let (mut open, pointer) = (lock(map)?, pointer.text("pointer")?);
        let value = match record.optional("record")? {
            Some(record) => open.map().record(record)?.get(pointer)?,
            None => open.map().document().get(pointer)?,
        };
        Ok(value.map(json).unwrap_or_default())
    })
}

/// Answers with an array of records. `filter` is optional, and is the `where` of an edit.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_records(map: Option<&DhmapMap>, filter: DhmapStr) -> DhmapReply {
    run(|| select(lock(map)?.map().records(), &filter))
}

/// Answers with the record that has this id, or else this name.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_record(map: Option<&DhmapMap>, record: DhmapStr) -> DhmapReply {
    run(|| Ok(json(lock(map)?.map().record(record.text("record")?)?)))
}

/// Answers with the innermost record that holds a byte of the text, or with `null`.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_record_at(map: Option<&DhmapMap>, offset: usize) -> DhmapReply {
    run(|| Ok(json(lock(map)?.map().record_at(offset))))
}

/// Answers with an array of owners: each plain object and brush, and each part that has an
/// override. `filter` is optional.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_owners(map: Option<&DhmapMap>, filter: DhmapStr) -> DhmapReply {
    run(|| {
        let filter = filter.filter()?.unwrap_or_default();
        Ok(json_array(lock(map)?.map().owners().filter(|owner| owner.matches(&filter))))
    })
}

/// Answers with the collider that an owner states, or with `null`. `owner` is a record's id or
/// name. `part` is optional wherever it appears, and is the path of a part of that record.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_collider(
    map: Option<&DhmapMap>,
    owner: DhmapStr,
    part: DhmapStr,
) -> DhmapReply {
    run(|| Ok(json(lock(map)?.map().owner(address(&owner, &part)?)?.collider()?)))
}

/// As `dhmap_map_collider`, for what the owner collides with: a brush's box is filled in.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_map_effective_collider(
    map: Option<&DhmapMap>,
    owner: DhmapStr,
    part: DhmapStr,
) -> DhmapReply {
    run(|| Ok(json(lock(map)?.map().owner(address(&owner, &part)?)?.effective_collider()?)))
}
