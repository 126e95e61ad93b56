using System;
using System.Runtime.InteropServices;

namespace Dhmap.Interop
{
    // The runtime keeps a SafeHandle open while a call uses it, even if another thread disposes of it.
    internal abstract class Handle : SafeHandle
    {
        protected Handle(IntPtr pointer) : base(IntPtr.Zero, true) { SetHandle(pointer); }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    internal sealed class MapHandle : Handle
    {
        internal MapHandle(IntPtr pointer) : base(pointer) { }

        protected override bool ReleaseHandle()
        {
            Native.dhmap_map_free(handle);
            return true;
        }
    }

    internal sealed class EditorHandle : Handle
    {
        internal EditorHandle(IntPtr pointer) : base(pointer) { }

        protected override bool ReleaseHandle()
        {
            Native.dhmap_editor_free(handle);
            return true;
        }
    }

    internal sealed class MergeHandle : Handle
    {
        internal MergeHandle(IntPtr pointer) : base(pointer) { }

        protected override bool ReleaseHandle()
        {
            Native.dhmap_merge_free(handle);
            return true;
        }
    }
}
