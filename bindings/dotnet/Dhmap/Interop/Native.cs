using System;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.CallingConvention;

namespace Dhmap.Interop
{
    internal enum Status { Ok, Refused, Malformed, BadArgument, Panic }

    [StructLayout(LayoutKind.Sequential)]
    internal struct Str
    {
        internal IntPtr Data;
        internal UIntPtr Length;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct Reply
    {
        internal Status Status;
        internal IntPtr Text;
        internal UIntPtr Length;
    }

    // The functions of dhmap.h. They take only handles and blittable values, and never call back,
    // which is what an ahead-of-time compiler such as IL2CPP can marshal.
    internal static class Native
    {
        const string Library = "dhmap_c";

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void dhmap_reply_free(Reply reply);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_settings_find(Str path);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_parse(Str text, Str style, Str layout, out IntPtr map);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_open(Str path, Str style, Str layout, out IntPtr map);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void dhmap_map_free(IntPtr map);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_save(MapHandle map);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_text(MapHandle map);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_set_compiled(MapHandle map, MapHandle compiled);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_set_force(MapHandle map, int force);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_apply(MapHandle map, Str edits);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_patch(MapHandle map, Str patch);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_align(MapHandle map);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_comment(MapHandle map, Str pointer, Str place);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_set_comment(MapHandle map, Str pointer, Str place, Str text);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_remove_comment(MapHandle map, Str pointer, Str place);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_diff(MapHandle map, MapHandle newMap);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_diff_all(MapHandle map, MapHandle newMap);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_check(MapHandle map);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_get(MapHandle map, Str record, Str pointer);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_records(MapHandle map, Str filter);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_record(MapHandle map, Str record);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_record_at(MapHandle map, UIntPtr offset);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_owners(MapHandle map, Str filter);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_collider(MapHandle map, Str owner, Str part);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_map_effective_collider(MapHandle map, Str owner, Str part);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_new(MapHandle map, out IntPtr editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_open(Str path, Str style, Str layout, out IntPtr editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void dhmap_editor_free(IntPtr editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_set_compiled(EditorHandle editor, MapHandle compiled);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_set_force(EditorHandle editor, int force);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_baseline(EditorHandle editor, out IntPtr map);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_text(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_state(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_records(EditorHandle editor, Str filter);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_record(EditorHandle editor, Str record);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_get(EditorHandle editor, Str record, Str pointer);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_collider(EditorHandle editor, Str owner, Str part);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_effective_collider(EditorHandle editor, Str owner, Str part);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_mark(EditorHandle editor, Str owner, Str part);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_marks(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_apply(EditorHandle editor, Str edits);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_begin_group(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_end_group(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_cancel_group(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_undo(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_name_step(EditorHandle editor, Str name);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_redo(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_save(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_save_as(EditorHandle editor, Str path);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_reload(EditorHandle editor, Str text);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_refresh(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_conflicts(EditorHandle editor);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_editor_settle(EditorHandle editor, Str owner, Str part, Str side);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_merge_new(Str @base, Str ours, Str theirs, Str style, Str layout, out IntPtr merge);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void dhmap_merge_free(IntPtr merge);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_merge_text(MergeHandle merge);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_merge_state(MergeHandle merge);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_merge_settle(MergeHandle merge, UIntPtr index, Str side);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Reply dhmap_merge_settle_all(MergeHandle merge, Str side);
    }
}
