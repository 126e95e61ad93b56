using System;
using System.Collections.Generic;
using Dhmap.Interop;
using static Dhmap.Interop.Native;

namespace Dhmap
{
    /// <summary>Three versions of a map, or of any JSONC, merged by meaning.</summary>
    public sealed class Merge : IDisposable
    {
        readonly MergeHandle handle;

        /// <summary>Merges, with the style and the layout of the settings. An empty base means that both sides added the file.</summary>
        public Merge(string @base, string ours, string theirs, Settings settings = null)
        {
            var merge = IntPtr.Zero;
            Call.Act(call => dhmap_merge_new(
                call.Lend(@base, "base"), call.Lend(ours, nameof(ours)), call.Lend(theirs, nameof(theirs)),
                call.Style(settings), call.Layout(settings), out merge));
            handle = new MergeHandle(merge);
        }

        Value Ask(string member) => Call.Json(call => dhmap_merge_state(handle))[member];

        /// <summary>The merged text. Each conflict that is not settled stands between git's markers. Each use builds it.</summary>
        public string Text => Call.Text(call => dhmap_merge_text(handle));

        /// <summary>Whether every conflict, if there is any, has been settled.</summary>
        public bool IsClean => Ask("clean").AsBool();

        /// <summary>Every conflict. One that is settled keeps its index.</summary>
        public IReadOnlyList<MergeConflict> Conflicts() => Ask("conflicts").List(conflict => new MergeConflict(conflict));

        /// <summary>A <c>line-merge</c> that says why, if the texts were merged by lines, or the findings that neither side has.</summary>
        public IReadOnlyList<Diagnostic> Warnings() => Ask("diagnostics").List(Diagnostic.Read);

        /// <summary>Lets one side win the conflict with this index. It can be settled anew.</summary>
        public void Settle(int index, Side side)
        {
            if (index < 0) throw new ArgumentOutOfRangeException(nameof(index));
            Call.Act(call => dhmap_merge_settle(handle, (UIntPtr)index, call.Side(side)));
        }

        /// <summary>Lets one side win every conflict that is not settled yet.</summary>
        public void SettleAll(Side side) => Call.Act(call => dhmap_merge_settle_all(handle, call.Side(side)));

        /// <summary>Frees the merge. What it has returned stays usable.</summary>
        public void Dispose() => handle.Dispose();
    }
}
