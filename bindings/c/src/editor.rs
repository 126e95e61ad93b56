//! The functions of an editor.

use std::mem::MaybeUninit;
use std::sync::MutexGuard;

use dhmap::editor::{Saved, Side};
use dhmap::{Editor, Error};
use serde_json::json;

use crate::argument::{DhmapStr, address, required};
use crate::handle::{Lock, create};
use crate::map::{DhmapMap, copy, select};
use crate::reply::{DhmapReply, Outcome, act, json, json_array, run};
use crate::utf16::Surplus;

/// A map that stays open in a level editor, with pending edits, marks, undo and merging. Free it
/// with `dhmap_editor_free`.
pub struct DhmapEditor(Lock<Editor>);

fn lock(editor: Option<&DhmapEditor>) -> Outcome<MutexGuard<'_, Editor>> {
    required(editor, "editor")?.0.take()
}

fn save(
    editor: Option<&DhmapEditor>,
    write: impl FnOnce(&mut Editor) -> Result<Saved, Error>,
) -> Outcome {
    let mut editor = lock(editor)?;
    let saved = write(&mut editor)?;
    Ok(Surplus::of(&editor.text()).report(&saved, saved.text_edits()))
}

/// Edits a copy of a map, with its style, its layout and its compiled map. The caller stores the
/// text, and still frees the map.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_new(
    map: Option<&DhmapMap>,
    out: Option<&mut MaybeUninit<Option<Box<DhmapEditor>>>>,
) -> DhmapReply {
    create(out, || Ok(DhmapEditor(Lock::new(Editor::new(copy(map, "map")?)))))
}

/// Edits a file, which `dhmap_editor_save` writes. `style` and `layout` are optional, as for
/// `dhmap_map_open`.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_open(
    path: DhmapStr,
    style: DhmapStr,
    layout: DhmapStr,
    out: Option<&mut MaybeUninit<Option<Box<DhmapEditor>>>>,
) -> DhmapReply {
    create(out, || {
        let (style, layout) = path.settings(&style, &layout)?;
        let editor = Editor::open(path.text("path")?)?.with_layout(layout).with_style(style);
        Ok(DhmapEditor(Lock::new(editor)))
    })
}

/// Frees an editor, and saves nothing. Null is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_free(editor: Option<Box<DhmapEditor>>) {
    drop(editor);
}

/// Gives the editor a copy of the map as the compiler left it, for the edits that follow.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_set_compiled(
    editor: Option<&DhmapEditor>,
    compiled: Option<&DhmapMap>,
) -> DhmapReply {
    act(|| {
        let compiled = copy(compiled, "compiled")?;
        lock(editor)?.set_compiled(compiled);
        Ok(())
    })
}

/// As `dhmap_map_set_force`.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_set_force(editor: Option<&DhmapEditor>, force: i32) -> DhmapReply {
    act(|| lock(editor).map(|mut editor| editor.set_force(force != 0)))
}

/// Makes a copy of the baseline: the map as it was last read or saved, without pending edits.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_baseline(
    editor: Option<&DhmapEditor>,
    out: Option<&mut MaybeUninit<Option<Box<DhmapMap>>>>,
) -> DhmapReply {
    create(out, || Ok(lock(editor)?.baseline().clone().into()))
}

/// Answers with the text as it is now, which is what a save would write.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_text(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| Ok(lock(editor)?.text()))
}

/// Answers with an object: `isModified`, `isDeleted`, `canUndo`, `canRedo`, and each of `undoName`,
/// `redoName` and the file's `path` or null.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_state(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| {
        let editor = lock(editor)?;
        Ok(json(json!({
            "isModified": editor.is_modified(),
            "isDeleted": editor.is_deleted(),
            "undoName": editor.undo_name(),
            "redoName": editor.redo_name(),
            "canUndo": editor.can_undo(),
            "canRedo": editor.can_redo(),
            "path": editor.path().map(|path| path.to_string_lossy()),
        })))
    })
}

/// As `dhmap_map_records`, with pending edits made. Ranges count in `dhmap_editor_text`.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_records(
    editor: Option<&DhmapEditor>,
    filter: DhmapStr,
) -> DhmapReply {
    run(|| select(lock(editor)?.records(), &filter))
}

/// As `dhmap_map_record`, likewise.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_record(
    editor: Option<&DhmapEditor>,
    record: DhmapStr,
) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.record(record.text("record")?)?)))
}

/// As `dhmap_map_get`, with pending edits made. `record` must be given.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_get(
    editor: Option<&DhmapEditor>,
    record: DhmapStr,
    pointer: DhmapStr,
) -> DhmapReply {
    run(|| {
        let value = lock(editor)?.record(record.text("record")?)?.get(pointer.text("pointer")?)?;
        Ok(value.map(json).unwrap_or_default())
    })
}

/// As `dhmap_map_collider`, with pending edits made.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_collider(
    editor: Option<&DhmapEditor>,
    owner: DhmapStr,
    part: DhmapStr,
) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.collider(address(&owner, &part)?)?)))
}

/// As `dhmap_map_effective_collider`, with pending edits made and compiled shapes filled in.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_effective_collider(
    editor: Option<&DhmapEditor>,
    owner: DhmapStr,
    part: DhmapStr,
) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.effective_collider(address(&owner, &part)?)?)))
}

/// Answers with a mark, which tells how an owner or a record differs from the baseline, or with
/// `null` if it does not.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_mark(
    editor: Option<&DhmapEditor>,
    owner: DhmapStr,
    part: DhmapStr,
) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.mark(address(&owner, &part)?))))
}

/// Answers with an array of all marks.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_marks(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| Ok(json_array(lock(editor)?.marks())))
}

/// Makes the edits of an edits file, all or none, as one step of the history. Answers with an array
/// of diagnostics: their warnings.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_apply(editor: Option<&DhmapEditor>, edits: DhmapStr) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.apply(edits.edits()?)?)))
}

/// Makes all edits until the matching `dhmap_editor_end_group` one step, as for a drag.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_begin_group(editor: Option<&DhmapEditor>) -> DhmapReply {
    act(|| lock(editor).map(|mut editor| editor.begin_group()))
}

/// Ends a group.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_end_group(editor: Option<&DhmapEditor>) -> DhmapReply {
    act(|| lock(editor).map(|mut editor| editor.end_group()))
}

/// Names the open group, or else the last step, for a menu.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_name_step(
    editor: Option<&DhmapEditor>,
    name: DhmapStr,
) -> DhmapReply {
    act(|| {
        lock(editor)?.name_step(name.text("name")?);
        Ok(())
    })
}

/// Ends all groups and takes back their edits. Answers with an array of the addresses that changed.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_cancel_group(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.cancel_group()?)))
}

/// Takes back the last step, saved or not. Answers with an array of the addresses that changed, or
/// with `null` if there is no such step. It is refused if a reload has ruled the step out.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_undo(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.undo()?)))
}

/// Makes the last undone step again, and answers as `dhmap_editor_undo` does.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_redo(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.redo()?)))
}

/// Makes the text the baseline, and writes the file if there is one. Answers with the
/// save. It is refused with the code `conflict` while there is one.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_save(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| save(editor, Editor::save))
}

/// As `dhmap_editor_save`, to a file that does not exist yet. It is the editor's from then on.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_save_as(editor: Option<&DhmapEditor>, path: DhmapStr) -> DhmapReply {
    run(|| {
        let path = path.text("path")?;
        save(editor, |editor| editor.save_as(path))
    })
}

/// Takes a text that changed outside as the baseline, and replays the pending edits on it. Answers
/// `true` if it differs from the old one, or else `false`.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_reload(editor: Option<&DhmapEditor>, text: DhmapStr) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.reload(text.text("text")?)?)))
}

/// As `dhmap_editor_reload`, with what the editor's file holds now.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_refresh(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| Ok(json(lock(editor)?.refresh()?)))
}

/// Answers with an array of the conflicts that are not settled.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_conflicts(editor: Option<&DhmapEditor>) -> DhmapReply {
    run(|| Ok(json_array(lock(editor)?.conflicts())))
}

/// Settles the conflicts at an address, if there are any. `side` is `ours` or `theirs`.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_editor_settle(
    editor: Option<&DhmapEditor>,
    owner: DhmapStr,
    part: DhmapStr,
    side: DhmapStr,
) -> DhmapReply {
    act(|| Ok(lock(editor)?.settle(address(&owner, &part)?, side.side(Side::Ours, Side::Theirs)?)?))
}
