using System.Collections.Generic;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>Whose change wins a conflict.</summary>
    public enum Side
    {
        /// <summary>The editor's, or in a merge the first of the two versions.</summary>
        Ours,
        /// <summary>The file's, or in a merge the second.</summary>
        Theirs,
    }

    /// <summary>
    /// A pending edit that clashes with a change from outside. The editor shows their side of it, and saves nothing,
    /// until it is settled. Each of the three colliders is null where there is no component.
    /// </summary>
    public sealed class Conflict
    {
        internal Conflict(Value json)
        {
            Address = Address.Read(json["address"]);
            Fields = json["fields"].List(Words.Fields.Read);
            Values = (json["values"] ?? Value.Array()).List(value => new MergeConflict(value));
            Base = Collider.Read(json["base"]);
            Ours = Collider.Read(json["ours"]);
            Theirs = Collider.Read(json["theirs"]);
            Cause = Diagnostic.Read(json["cause"]);
        }

        /// <summary>What to give <see cref="Editor.Settle"/>.</summary>
        public Address Address { get; }

        /// <summary>The collider's fields at stake. Changes to the others have been merged.</summary>
        public IReadOnlyList<Field> Fields { get; }

        /// <summary>The values at stake outside the collider, each with its pointer and its three versions.</summary>
        public IReadOnlyList<MergeConflict> Values { get; }

        /// <summary>The collider that both sides started from.</summary>
        public Collider Base { get; }

        /// <summary>The collider that the editor had.</summary>
        public Collider Ours { get; }

        /// <summary>The collider that the file has. Also null if the owner is gone or cannot be read.</summary>
        public Collider Theirs { get; }

        /// <summary>Why it clashes. Either side can win the code <c>conflict</c>, and only theirs any other.</summary>
        public Diagnostic Cause { get; }
    }
}
