using System.Linq;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>What a <see cref="MergeConflict"/> is about.</summary>
    public enum ConflictKind
    {
        /// <summary>Both sides changed one value, or added it, differently.</summary>
        Value,
        /// <summary>One side deleted what the other changed.</summary>
        Deletion,
        /// <summary>The sides put the items of one list in different orders.</summary>
        Order,
        /// <summary>Both sides changed one comment differently.</summary>
        Comment,
        /// <summary>The two changes together make an error that neither side has.</summary>
        Check,
        /// <summary>The texts were merged by lines, and both sides changed these.</summary>
        Lines,
        /// <summary>One side moved a record to another list, and the other deleted it, moved it elsewhere, or left it no place.</summary>
        Move,
        /// <summary>It is not certain which item is which, and the result would depend on it.</summary>
        Ambiguous,
    }

    /// <summary>Something that a <see cref="Merge"/> or an <see cref="Editor"/> cannot decide. Each of the three values is null where that version has none.</summary>
    public sealed class MergeConflict
    {
        readonly Value json;

        internal MergeConflict(Value json) { this.json = json; }

        Value Version(string name) => json["missing"].Items.Contains((Value)name) ? null : json[name];

        /// <summary>What it is about.</summary>
        public ConflictKind Kind => Words.ConflictKinds.Read(json["kind"]);

        /// <summary>What to give <see cref="Editor.Settle"/>.</summary>
        public Address Address => Address.Read(json["address"]);

        /// <summary>The conflict as an error, which names its record.</summary>
        public Diagnostic Cause => Diagnostic.Read(json["cause"]);

        /// <summary>The name, or else the id, of the record that it lies in. Null outside any record.</summary>
        public string Record => json["record"].AsString();

        /// <summary>The id of that record, or null.</summary>
        public string Id => json["id"].AsString();

        /// <summary>The path of the override that it lies in, or null.</summary>
        public string Part => json["part"].AsString();

        /// <summary>The JSON Pointer to the value in our version, or in theirs if we have none.</summary>
        public string Pointer => json["pointer"].AsString();

        /// <summary>The conflict in words.</summary>
        public string Message => json["message"].AsString();

        /// <summary>The value that both sides started from.</summary>
        public Value Base => Version("base");

        /// <summary>Our value.</summary>
        public Value Ours => Version("ours");

        /// <summary>Their value.</summary>
        public Value Theirs => Version("theirs");

        /// <summary>The side that it had been settled for when it was asked for, or null.</summary>
        public Side? Settled => json["settled"].Given == null ? (Side?)null : Words.Sides.Read(json["settled"]);
    }
}
