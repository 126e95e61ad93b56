using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>Selects the records or owners that meet all of its conditions. A method returns a new filter.</summary>
    public sealed class Filter
    {
        internal Value Json { get; }

        /// <summary>A filter with no conditions, which selects everything.</summary>
        public Filter() : this(Value.Object()) { }

        Filter(Value json) { Json = json; }

        /// <summary>Owners of this kind.</summary>
        public Filter WithKind(OwnerKind kind) => With("kind", Words.OwnerKinds.Spell(kind));

        /// <summary>Records whose <c>$type</c> matches a glob.</summary>
        public Filter WithType(string glob) => With("type", Require.NotNull(glob, nameof(glob)));

        /// <summary>Records whose name matches a glob.</summary>
        public Filter WithName(string glob) => With("name", Require.NotNull(glob, nameof(glob)));

        /// <summary>Parts whose path matches a glob.</summary>
        public Filter WithPart(string glob) => With("part", Require.NotNull(glob, nameof(glob)));

        /// <summary>Owners whose collider is in this state.</summary>
        public Filter WithState(State state) => With("state", Words.States.Spell(state));

        /// <summary>Owners whose collider uses this material slot.</summary>
        public Filter WithMaterial(string slot) => With("material", Require.NotNull(slot, nameof(slot)));

        /// <summary>Owners whose collider has a shape of this type.</summary>
        public Filter WithShape(ShapeKind kind) => With("shape", Words.ShapeKinds.Spell(kind));

        /// <summary>Owners that have a <c>dh.collider</c>, or those that have none.</summary>
        public Filter WithHasCollider(bool hasCollider) => With("hasCollider", hasCollider);

        /// <summary>The records with these ids or names.</summary>
        public Filter WithRecords(params string[] records) => With("records", Require.Each(records, nameof(records), record => (Value)record));

        /// <summary>Records that have each of this object's values at the pointer that is its key. A string is a glob.</summary>
        public Filter WithFields(Value fields) => With("fields", Require.NotNull(fields, nameof(fields)));

        /// <summary>Records that lie wholly in the box of the world with these opposite corners.</summary>
        public Filter Inside(Vec3 corner, Vec3 opposite) => With("inside", Value.Array(corner, opposite));

        /// <summary>Records whose bounds touch the box of the world with these opposite corners.</summary>
        public Filter Touching(Vec3 corner, Vec3 opposite) => With("touches", Value.Array(corner, opposite));

        Filter With(string key, Value value) => new Filter(Json.With(key, value));

        /// <summary>The filter as the <c>where</c> of an edits file.</summary>
        public override string ToString() => Json.ToString();
    }
}
