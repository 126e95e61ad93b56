namespace Dhmap
{
    /// <summary>Tells of a record, of any type, as it was when it was asked for.</summary>
    public sealed class Record
    {
        readonly Value json;

        Record(Value json) { this.json = json; }

        internal static Record Read(Value json) => json.Given == null ? null : new Record(json);

        /// <summary>Its <c>$type</c>.</summary>
        public string TypeName => json["type"].AsString();

        /// <summary>Its id, or null.</summary>
        public string Id => json["id"].AsString();

        /// <summary>Its name, or null.</summary>
        public string Name => json["name"].AsString();

        /// <summary>The JSON Pointer to it.</summary>
        public string Pointer => json["pointer"].AsString();
    }
}
