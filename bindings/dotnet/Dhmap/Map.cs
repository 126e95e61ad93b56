using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Dhmap.Interop;
using static Dhmap.Interop.Native;

namespace Dhmap
{
    /// <summary>
    /// An open map. An edit changes only the bytes that have to change. A call that is refused throws
    /// <see cref="DhmapException"/>, and has changed nothing. Calls from several threads take turns.
    /// </summary>
    public sealed class Map : IDisposable
    {
        internal MapHandle Handle { get; }

        internal Map(IntPtr pointer, string path = null)
        {
            Handle = new MapHandle(pointer);
            Path = path;
        }

        /// <summary>Opens a map from its text. Only a syntax error keeps it from opening.</summary>
        public static Map Parse(string text, Settings settings = null)
        {
            var map = IntPtr.Zero;
            Call.Act(call => dhmap_map_parse(call.Lend(text, nameof(text)), call.Style(settings), call.Layout(settings), out map));
            return new Map(map);
        }

        /// <summary>Opens a file that is UTF-8, or UTF-16 with a byte order mark. Without settings, it has its project's.</summary>
        public static Map Open(string path, Settings settings = null)
        {
            var map = IntPtr.Zero;
            Call.Act(call => dhmap_map_open(call.Lend(path, nameof(path)), call.Style(settings), call.Layout(settings), out map));
            return new Map(map, path);
        }

        /// <summary>The path that it was opened by, or null.</summary>
        public string Path { get; }

        /// <summary>The text as it is now, with its byte order mark if it has one. Each use copies it.</summary>
        public string Text => Call.Text(call => dhmap_map_text(Handle));

        /// <summary>
        /// Replaces the file safely, in its encoding, and says whether there was anything to write. It is refused with
        /// <c>changed-on-disk</c> if someone else has changed the file.
        /// </summary>
        /// <exception cref="InvalidOperationException">The map was not opened from a file.</exception>
        public bool Save()
        {
            if (Path == null) throw new InvalidOperationException("The map was not opened from a file: store its Text.");
            return Call.Json(call => dhmap_map_save(Handle)).AsBool();
        }

        /// <summary>Gives the map a copy of the map as the compiler left it.</summary>
        public void SetCompiled(Map compiled) =>
            Call.Act(call => dhmap_map_set_compiled(Handle, Require.Open(compiled, nameof(compiled))));

        /// <summary>Lets later edits and patches through even if they give the map a new error, which is then a warning.</summary>
        public void SetForce(bool force) => Call.Act(call => dhmap_map_set_force(Handle, force ? 1 : 0));

        /// <summary>Makes edits, all or none.</summary>
        public Changes Apply(params Edit[] edits) => Apply(edits.AsEnumerable());

        /// <summary>Makes edits, all or none.</summary>
        public Changes Apply(IEnumerable<Edit> edits) => new Changes(Call.Json(call => dhmap_map_apply(Handle, call.Generated(Edit.List(edits)))));

        /// <summary>Makes the edits in the text of an edits file, all or none.</summary>
        public Changes Apply(string edits) => new Changes(Call.Json(call => dhmap_map_apply(Handle, call.Lend(edits, nameof(edits)))));

        /// <summary>Applies a JSON Patch, all or nothing.</summary>
        public Changes Patch(params Patch[] patch) => new Changes(Call.Json(call => dhmap_map_patch(Handle, call.Generated(Dhmap.Patch.List(patch)))));

        /// <summary>Applies the text of a JSON Patch, all or nothing.</summary>
        public Changes Patch(string patch) => new Changes(Call.Json(call => dhmap_map_patch(Handle, call.Lend(patch, nameof(patch)))));

        /// <summary>Lines up the columns of the map's tables again, as <c>dhmap align</c> does.</summary>
        public Changes Align() => new Changes(Call.Json(call => dhmap_map_align(Handle)));

        /// <summary>What the comment of the value at a JSON Pointer says, without its <c>//</c>, or null if it has none.</summary>
        public string Comment(string pointer, CommentPlace place) =>
            Call.Json(call => dhmap_map_comment(Handle, call.Lend(pointer, nameof(pointer)), call.Place(place))).AsString();

        /// <summary>Makes a text the comment of the value at a JSON Pointer. Whatever it holds, it stays a comment.</summary>
        public Changes SetComment(string pointer, CommentPlace place, string text) =>
            new Changes(Call.Json(call => dhmap_map_set_comment(Handle, call.Lend(pointer, nameof(pointer)), call.Place(place), call.Lend(text, nameof(text)))));

        /// <summary>Takes out the comment of the value at a JSON Pointer, if it has one.</summary>
        public Changes RemoveComment(string pointer, CommentPlace place) =>
            new Changes(Call.Json(call => dhmap_map_remove_comment(Handle, call.Lend(pointer, nameof(pointer)), call.Place(place))));

        /// <summary>How the colliders of another map differ from this one's.</summary>
        public MapDiff Diff(Map newMap) => new MapDiff(Call.Json(call => dhmap_map_diff(Handle, Require.Open(newMap, nameof(newMap)))));

        /// <summary>All that differs in another map, by record and field, comments included.</summary>
        public IReadOnlyList<RecordDiff> DiffAll(Map newMap) =>
            Call.Json(call => dhmap_map_diff_all(Handle, Require.Open(newMap, nameof(newMap)))).List(record => new RecordDiff(record));

        /// <summary>Finds the map's faults: errors and warnings.</summary>
        public IReadOnlyList<Diagnostic> Check() => Call.Json(call => dhmap_map_check(Handle)).List(Diagnostic.Read);

        /// <summary>The value at a JSON Pointer, or null if there is none.</summary>
        public Value Get(string pointer) => Call.Json(call => dhmap_map_get(Handle, call.Optional(null), call.Lend(pointer, nameof(pointer))));

        /// <summary>The value at a pointer that starts at the record with this id or name, or null if there is none.</summary>
        public Value Get(string record, string pointer) =>
            Call.Json(call => dhmap_map_get(Handle, call.Lend(record, nameof(record)), call.Lend(pointer, nameof(pointer))));

        /// <summary>Every record, or those that a filter selects, in the order of the text.</summary>
        public IReadOnlyList<Record> Records(Filter filter = null) =>
            Call.Json(call => dhmap_map_records(Handle, call.Generated(filter?.Json))).List(Dhmap.Record.Read);

        /// <summary>The record with this id, or else this name.</summary>
        public Record Record(string record) => Dhmap.Record.Read(Call.Json(call => dhmap_map_record(Handle, call.Lend(record, nameof(record)))));

        /// <summary>The innermost record that holds the <c>char</c> at this index of <see cref="Text"/>, or null. It reads the whole text.</summary>
        public Record RecordAt(int offset)
        {
            var text = Text;
            if (offset < 0 || offset >= text.Length) return null;
            var bytes = (UIntPtr)Encoding.UTF8.GetByteCount(text.Substring(0, offset));
            return Dhmap.Record.Read(Call.Json(call => dhmap_map_record_at(Handle, bytes)));
        }

        /// <summary>Every plain object and brush, and every part that has an override, or those that a filter selects.</summary>
        public IReadOnlyList<Owner> Owners(Filter filter = null) =>
            Call.Json(call => dhmap_map_owners(Handle, call.Generated(filter?.Json))).List(owner => new Owner(owner));

        /// <summary>The collider that an owner states, or null if it has no <c>dh.collider</c>.</summary>
        public Collider Collider(Address owner) =>
            Dhmap.Collider.Read(Call.Json(call => dhmap_map_collider(Handle, call.Owner(owner), call.Part(owner))));

        /// <summary>What an owner collides with, as far as the map alone decides: a brush's box is filled in.</summary>
        public Collider EffectiveCollider(Address owner) =>
            Dhmap.Collider.Read(Call.Json(call => dhmap_map_effective_collider(Handle, call.Owner(owner), call.Part(owner))));

        /// <summary>Frees the map, and saves nothing. What it has returned stays usable.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
