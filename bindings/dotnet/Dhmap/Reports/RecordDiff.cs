using System.Collections.Generic;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>One value of a record that differs, or one comment. Its pointers start at the record.</summary>
    public sealed class FieldDiff
    {
        readonly Value json;

        internal FieldDiff(Value json) { this.json = json; }

        /// <summary>What became of it.</summary>
        public Change Change => Words.Changes.Read(json["change"]);

        /// <summary>What a person would call it, such as <c>components[dh.collider].state</c>.</summary>
        public string Label => json["label"].AsString();

        /// <summary>Whether a comment differs, and not the value. Then <see cref="Before"/> and <see cref="After"/> are its texts.</summary>
        public bool IsComment => json["comment"].AsBool();

        /// <summary>The JSON Pointer to it from the old record, or null.</summary>
        public string OldPointer => json["oldPointer"].AsString();

        /// <summary>The JSON Pointer to it from the new record, or null.</summary>
        public string NewPointer => json["newPointer"].AsString();

        /// <summary>The value that was removed or changed, or else C#'s null.</summary>
        public Value Before => Change == Change.Removed || Change == Change.Changed ? json["before"] : null;

        /// <summary>The value that was added or that it was changed to, or else C#'s null.</summary>
        public Value After => Change == Change.Added || Change == Change.Changed ? json["after"] : null;
    }

    /// <summary>One record that differs between two maps, or their root.</summary>
    public sealed class RecordDiff
    {
        readonly Value json;

        internal RecordDiff(Value json)
        {
            this.json = json;
            Fields = json["fields"].List(field => new FieldDiff(field));
        }

        /// <summary>What became of it. One that moved may have changed too, which its fields tell.</summary>
        public Change Change => Words.Changes.Read(json["change"]);

        /// <summary>Its <c>$type</c>, as the new map has it if it is there. Null for a root that has none.</summary>
        public string TypeName => json["type"].AsString();

        /// <summary>Its id likewise, or null.</summary>
        public string Id => json["id"].AsString();

        /// <summary>Its name likewise, or null.</summary>
        public string Name => json["name"].AsString();

        /// <summary>The JSON Pointer to it in the old map, or null.</summary>
        public string OldPointer => json["oldPointer"].AsString();

        /// <summary>The JSON Pointer to it in the new map, or null.</summary>
        public string NewPointer => json["newPointer"].AsString();

        /// <summary>What differs in it, records inside it aside. One that came or went has one field: itself, whole.</summary>
        public IReadOnlyList<FieldDiff> Fields { get; }
    }
}
