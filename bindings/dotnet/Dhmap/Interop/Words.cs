using System;

namespace Dhmap.Interop
{
    // How a map spells each member of an enum. ToLower would depend on the culture, and Enum.Parse on reflection.
    internal sealed class Words<T> where T : struct, IConvertible
    {
        readonly string[] words;

        // In the order of the enum.
        internal Words(params string[] words) { this.words = words; }

        internal string Spell(T member)
        {
            var index = member.ToInt32(null);
            if (index < 0 || index >= words.Length) throw new ArgumentOutOfRangeException(typeof(T).Name);
            return words[index];
        }

        internal T Read(Value word)
        {
            var index = Array.IndexOf(words, word.AsString());
            if (index < 0) throw new NotSupportedException($"The C library is newer than this one: it knows {word}.");
            return (T)(object)index;
        }
    }

    internal static class Words
    {
        internal static readonly Words<State> States = new Words<State>("solid", "off", "trigger");
        internal static readonly Words<Method> Methods = new Words<Method>("default", "box", "hulls", "mesh");
        internal static readonly Words<ShapeKind> ShapeKinds = new Words<ShapeKind>("box", "sphere", "capsule", "hull", "mesh", "auto");
        internal static readonly Words<Field> Fields = new Words<Field>("state", "wasTrigger", "material", "shapes");
        internal static readonly Words<OwnerKind> OwnerKinds = new Words<OwnerKind>("object", "brush", "part", "other");
        internal static readonly Words<Change> Changes = new Words<Change>("added", "removed", "changed", "moved");
        internal static readonly Words<Style> Styles = new Words<Style>("native", "aligned");
        internal static readonly Words<CommentPlace> CommentPlaces = new Words<CommentPlace>("leading", "trailing");
        internal static readonly Words<Side> Sides = new Words<Side>("ours", "theirs");
        internal static readonly Words<ConflictKind> ConflictKinds = new Words<ConflictKind>("value", "deletion", "order", "comment", "check", "lines", "move", "ambiguous");
        internal static readonly Words<Severity> Severities = new Words<Severity>("error", "warning");
    }
}
