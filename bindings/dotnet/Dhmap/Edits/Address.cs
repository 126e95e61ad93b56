using System;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>Names a record by its id (in any letter case) or else its name, or a part by its instance and its path.</summary>
    public sealed class Address : IEquatable<Address>
    {
        /// <summary>The address of a record, or of one of its parts.</summary>
        public Address(string record, string part = null)
        {
            Record = Require.NotNull(record, nameof(record));
            Part = part;
        }

        internal static Address Read(Value json) =>
            json.Given == null ? null : new Address(json["owner"].AsString(), json["part"].AsString());

        /// <summary>The address of a record.</summary>
        public static implicit operator Address(string record) => record == null ? null : new Address(record);

        /// <summary>The record's id or name.</summary>
        public string Record { get; }

        /// <summary>The part's path, or null.</summary>
        public string Part { get; }

        /// <summary>Whether the two are spelled alike. An id and a name of one record are not.</summary>
        public bool Equals(Address other) => other != null && Record == other.Record && Part == other.Part;

        /// <inheritdoc/>
        public override bool Equals(object other) => Equals(other as Address);

        /// <inheritdoc/>
        public override int GetHashCode() => ToString().GetHashCode();

        /// <summary><c>pier</c>, or <c>world: Dock/Crate</c> for a part.</summary>
        public override string ToString() => Value.Printable(Part == null ? Record : Record + ": " + Part);
    }
}
