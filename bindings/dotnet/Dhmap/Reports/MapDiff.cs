using System.Collections.Generic;

namespace Dhmap
{
    /// <summary>A record, of any type, that only one of two maps has.</summary>
    public sealed class LoneRecord
    {
        readonly Value json;

        internal LoneRecord(Value json) { this.json = json; }

        /// <summary>Its <c>$type</c>.</summary>
        public string TypeName => json["type"].AsString();

        /// <summary>Its id, or null.</summary>
        public string Id => json["id"].AsString();

        /// <summary>Its name, or null.</summary>
        public string Name => json["name"].AsString();
    }

    /// <summary>How the colliders of two maps differ.</summary>
    public sealed class MapDiff
    {
        internal MapDiff(Value json)
        {
            Owners = json["owners"].List(OwnerDiff.Read);
            OnlyInOld = json["onlyInOld"].List(record => new LoneRecord(record));
            OnlyInNew = json["onlyInNew"].List(record => new LoneRecord(record));
            UnreadInOld = json["unreadInOld"].List(Diagnostic.Read);
            UnreadInNew = json["unreadInNew"].List(Diagnostic.Read);
            Edits = json["edits"].List(edit => new Edit(edit));
        }

        /// <summary>Whether nothing differs, and nothing had to be passed over.</summary>
        public bool IsEmpty => Owners.Count + OnlyInOld.Count + OnlyInNew.Count + UnreadInOld.Count + UnreadInNew.Count == 0;

        /// <summary>The owners that both maps have, and whose colliders differ, in the order of the old map.</summary>
        public IReadOnlyList<OwnerDiff> Owners { get; }

        /// <summary>The records that are gone.</summary>
        public IReadOnlyList<LoneRecord> OnlyInOld { get; }

        /// <summary>The records that are new.</summary>
        public IReadOnlyList<LoneRecord> OnlyInNew { get; }

        /// <summary>A <c>not-compared</c> for each collider that differs, and cannot be read in the old map.</summary>
        public IReadOnlyList<Diagnostic> UnreadInOld { get; }

        /// <summary>The same for the new map.</summary>
        public IReadOnlyList<Diagnostic> UnreadInNew { get; }

        /// <summary>The edits that give the old map's <see cref="Owners"/> their new colliders.</summary>
        public IReadOnlyList<Edit> Edits { get; }
    }
}
