namespace Dhmap
{
    /// <summary>What an <see cref="Edit"/> is for. An id, a name, an <see cref="Address"/> and a <see cref="Filter"/> each convert to one.</summary>
    public sealed class Target
    {
        // The members of an edit that say so.
        internal Value Json { get; }

        Target(Value json) { Json = json; }

        /// <summary>The record with this id, or else this name.</summary>
        public static implicit operator Target(string record) => (Address)record;

        /// <summary>One record, or one part.</summary>
        public static implicit operator Target(Address address)
        {
            if (address == null) return null;
            var json = Value.Object().With("owner", address.Record);
            return new Target(address.Part == null ? json : json.With("part", address.Part));
        }

        /// <summary>All that meet the filter's conditions.</summary>
        public static implicit operator Target(Filter filter) => filter == null ? null : new Target(Value.Object().With("where", filter.Json));
    }
}
