using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>Tells of a plain object, a brush or a part, as it was when it was asked for.</summary>
    public sealed class Owner
    {
        readonly Value json;

        internal Owner(Value json) { this.json = json; }

        /// <summary>How an edit names it: by id, or else by name. Null if its record has neither.</summary>
        public Address Address => Address.Read(json["address"]);

        /// <summary>Which of the three it is.</summary>
        public OwnerKind Kind => Words.OwnerKinds.Read(json["kind"]);

        /// <summary>Its record's id, or null. A part's record is its instance.</summary>
        public string Id => json["id"].AsString();

        /// <summary>Its record's name, or null.</summary>
        public string Name => json["name"].AsString();

        /// <summary>A part's path, or null.</summary>
        public string Part => json["part"].AsString();

        /// <summary>The JSON Pointer to its record, or to a part's override.</summary>
        public string Pointer => json["pointer"].AsString();
    }
}
