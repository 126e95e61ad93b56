using System.Collections.Generic;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>What has become of a record, or of a value in one.</summary>
    public enum Change
    {
        /// <summary>It is new.</summary>
        Added,
        /// <summary>It is gone.</summary>
        Removed,
        /// <summary>It differs: a record in some member, such as its name or its position.</summary>
        Changed,
        /// <summary>It has another place, or another key.</summary>
        Moved,
    }

    /// <summary>How an owner's collider differs between two maps. As a mark, how any record differs from an editor's baseline.</summary>
    public sealed class OwnerDiff
    {
        OwnerDiff(Value json)
        {
            Address = Address.Read(json["address"]);
            Kind = Words.OwnerKinds.Read(json["kind"]);
            Name = json["name"].AsString();
            Fields = json["fields"].List(Words.Fields.Read);
            Before = Collider.Read(json["before"]);
            After = Collider.Read(json["after"]);
            if (json["recordChange"] != null) RecordChange = Words.Changes.Read(json["recordChange"]);
        }

        internal static OwnerDiff Read(Value json) => json.Given == null ? null : new OwnerDiff(json);

        /// <summary>How an edit names the owner: by id, or else by name.</summary>
        public Address Address { get; }

        /// <summary>Whether it is a plain object, a brush, a part or some other record.</summary>
        public OwnerKind Kind { get; }

        /// <summary>Its record's name, or null.</summary>
        public string Name { get; }

        /// <summary>The collider's fields that differ.</summary>
        public IReadOnlyList<Field> Fields { get; }

        /// <summary>The old collider, or null if there was no component.</summary>
        public Collider Before { get; }

        /// <summary>The new collider, or null if there is no component.</summary>
        public Collider After { get; }

        /// <summary>In a mark, what else has become of the record. Null if only its collider differs.</summary>
        public Change? RecordChange { get; }
    }
}
