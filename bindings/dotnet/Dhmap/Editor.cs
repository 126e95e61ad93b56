using System;
using System.Collections.Generic;
using System.Linq;
using Dhmap.Interop;
using static Dhmap.Interop.Native;

namespace Dhmap
{
    /// <summary>
    /// Holds edits against a baseline, the map as it was last read or saved, with marks, undo and merging. A call that
    /// is refused throws <see cref="DhmapException"/>, and loses no edit. Calls from several threads take turns.
    /// </summary>
    public sealed class Editor : IDisposable
    {
        readonly EditorHandle handle;

        /// <summary>Edits a copy of a map, with its settings and its compiled map. The caller stores the text.</summary>
        public Editor(Map map)
        {
            var editor = IntPtr.Zero;
            Call.Act(call => dhmap_editor_new(Require.Open(map, nameof(map)), out editor));
            handle = new EditorHandle(editor);
        }

        Editor(IntPtr pointer) { handle = new EditorHandle(pointer); }

        /// <summary>Edits a file, which <see cref="Save"/> replaces safely, in its encoding.</summary>
        public static Editor Open(string path, Settings settings = null)
        {
            var editor = IntPtr.Zero;
            Call.Act(call => dhmap_editor_open(call.Lend(path, nameof(path)), call.Style(settings), call.Layout(settings), out editor));
            return new Editor(editor);
        }

        Value Ask(string member) => Call.Json(call => dhmap_editor_state(handle))[member];

        /// <summary>The file that it saves to, or null.</summary>
        public string Path => Ask("path").AsString();

        /// <summary>Whether closing now would lose anything.</summary>
        public bool IsModified => Ask("isModified").AsBool();

        /// <summary>Whether there is a step to undo.</summary>
        public bool CanUndo => Ask("canUndo").AsBool();

        /// <summary>Whether there is a step to redo.</summary>
        public bool CanRedo => Ask("canRedo").AsBool();

        /// <summary>The name of the step to undo, such as <c>Move crate</c>, or null.</summary>
        public string UndoName => Ask("undoName").AsString();

        /// <summary>The name of the step to redo, or null.</summary>
        public string RedoName => Ask("redoName").AsString();

        /// <summary>Whether the last <see cref="Refresh"/> found the file gone. <see cref="Save"/> writes it again.</summary>
        public bool IsDeleted => Ask("isDeleted").AsBool();

        /// <summary>The text as it is now, which is what a save would write. Each use copies it.</summary>
        public string Text => Call.Text(call => dhmap_editor_text(handle));

        /// <summary>A copy of the baseline, without pending edits, which the caller disposes of.</summary>
        public Map Baseline()
        {
            var map = IntPtr.Zero;
            Call.Act(call => dhmap_editor_baseline(handle, out map));
            return new Map(map);
        }

        /// <summary>Gives the editor a copy of the map as the compiler left it, for the edits that follow.</summary>
        public void SetCompiled(Map compiled) =>
            Call.Act(call => dhmap_editor_set_compiled(handle, Require.Open(compiled, nameof(compiled))));

        /// <summary>As <see cref="Map.SetForce"/>.</summary>
        public void SetForce(bool force) => Call.Act(call => dhmap_editor_set_force(handle, force ? 1 : 0));

        /// <summary>Every record as it is now, or those that a filter selects.</summary>
        public IReadOnlyList<Record> Records(Filter filter = null) =>
            Call.Json(call => dhmap_editor_records(handle, call.Generated(filter?.Json))).List(Dhmap.Record.Read);

        /// <summary>The record that now has this id, or else this name.</summary>
        public Record Record(string record) =>
            Dhmap.Record.Read(Call.Json(call => dhmap_editor_record(handle, call.Lend(record, nameof(record)))));

        /// <summary>The value that a record now has at a pointer, or null if there is none.</summary>
        public Value Get(string record, string pointer) =>
            Call.Json(call => dhmap_editor_get(handle, call.Lend(record, nameof(record)), call.Lend(pointer, nameof(pointer))));

        /// <summary>The collider that an owner states now, or null if it has none.</summary>
        public Collider Collider(Address owner) =>
            Dhmap.Collider.Read(Call.Json(call => dhmap_editor_collider(handle, call.Owner(owner), call.Part(owner))));

        /// <summary>What an owner collides with now, with a brush's box and the compiled map's shapes filled in.</summary>
        public Collider EffectiveCollider(Address owner) =>
            Dhmap.Collider.Read(Call.Json(call => dhmap_editor_effective_collider(handle, call.Owner(owner), call.Part(owner))));

        /// <summary>How an owner or a record differs from the baseline, or null if it does not.</summary>
        public OwnerDiff Mark(Address owner) => OwnerDiff.Read(Call.Json(call => dhmap_editor_mark(handle, call.Owner(owner), call.Part(owner))));

        /// <summary>All marks, in the order of their addresses.</summary>
        public IReadOnlyList<OwnerDiff> Marks() => Call.Json(call => dhmap_editor_marks(handle)).List(OwnerDiff.Read);

        /// <summary>Makes edits, all or none, as one step of the history, and returns their warnings.</summary>
        public IReadOnlyList<Diagnostic> Apply(params Edit[] edits) => Apply(edits.AsEnumerable());

        /// <summary>As <see cref="Apply(Edit[])"/>.</summary>
        public IReadOnlyList<Diagnostic> Apply(IEnumerable<Edit> edits) =>
            Call.Json(call => dhmap_editor_apply(handle, call.Generated(Edit.List(edits)))).List(Diagnostic.Read);

        /// <summary>As <see cref="Apply(Edit[])"/>, with the text of an edits file.</summary>
        public IReadOnlyList<Diagnostic> Apply(string edits) =>
            Call.Json(call => dhmap_editor_apply(handle, call.Lend(edits, nameof(edits)))).List(Diagnostic.Read);

        /// <summary>Makes all edits until the matching <see cref="EndGroup"/> one step, as for a drag. Groups nest.</summary>
        public void BeginGroup() => Call.Act(call => dhmap_editor_begin_group(handle));

        /// <summary>Ends a group. One that changed nothing in the end leaves no step.</summary>
        public void EndGroup() => Call.Act(call => dhmap_editor_end_group(handle));

        /// <summary>Names the open group, or else the last step, for a menu.</summary>
        public void NameStep(string name) => Call.Act(call => dhmap_editor_name_step(handle, call.Lend(name, nameof(name))));

        /// <summary>Ends all groups and takes back their edits for good. Returns what this changed.</summary>
        public IReadOnlyList<Address> CancelGroup() => Call.Json(call => dhmap_editor_cancel_group(handle)).List(Address.Read);

        /// <summary>Takes back the last step, saved or not. Returns what this changed, or null if there is no such step.</summary>
        public IReadOnlyList<Address> Undo() => Call.Json(call => dhmap_editor_undo(handle)).Given?.List(Address.Read);

        /// <summary>Makes the last undone step again, and is otherwise as <see cref="Undo"/>.</summary>
        public IReadOnlyList<Address> Redo() => Call.Json(call => dhmap_editor_redo(handle)).Given?.List(Address.Read);

        /// <summary>
        /// Makes the text the baseline. An editor that has a file refreshes first, and then writes the
        /// file. It is refused with the code <c>conflict</c> while there are <see cref="Conflicts"/>.
        /// </summary>
        public Saved Save() => new Saved(Call.Json(call => dhmap_editor_save(handle)));

        /// <summary>Saves to a UTF-8 file that does not exist yet, and is the editor's from then on.</summary>
        public Saved SaveAs(string path) => new Saved(Call.Json(call => dhmap_editor_save_as(handle, call.Lend(path, nameof(path)))));

        /// <summary>
        /// For an editor without a file: takes a text that changed outside as the baseline, and replays the pending
        /// edits on it. Says whether the text differs.
        /// </summary>
        public bool Reload(string text) => Call.Json(call => dhmap_editor_reload(handle, call.Lend(text, nameof(text)))).AsBool();

        /// <summary>As <see cref="Reload"/>, with what the editor's file holds now.</summary>
        public bool Refresh() => Call.Json(call => dhmap_editor_refresh(handle)).AsBool();

        /// <summary>The conflicts that are not settled, in the order of their addresses.</summary>
        public IReadOnlyList<MergeConflict> Conflicts() => Call.Json(call => dhmap_editor_conflicts(handle)).List(conflict => new MergeConflict(conflict));

        /// <summary>Settles the conflicts at an address, if there are any. To take ours is a step that can be undone.</summary>
        public void Settle(Address owner, Side side) =>
            Call.Act(call => dhmap_editor_settle(handle, call.Owner(owner), call.Part(owner), call.Side(side)));

        /// <summary>Frees the editor, and saves nothing. What it has returned stays usable.</summary>
        public void Dispose() => handle.Dispose();
    }
}
