using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using Dhmap.Interop;
using Member = System.Collections.Generic.KeyValuePair<string, Dhmap.Value>;

namespace Dhmap
{
    /// <summary>The type of a <see cref="Value"/>.</summary>
    public enum ValueKind
    {
        /// <summary><c>null</c></summary>
        Null,
        /// <summary><c>true</c> or <c>false</c></summary>
        Bool,
        /// <summary>A number.</summary>
        Number,
        /// <summary>A string.</summary>
        String,
        /// <summary>An array.</summary>
        Array,
        /// <summary>An object, whose members keep their order.</summary>
        Object,
    }

    /// <summary>
    /// A JSON value that never changes. Strings, numbers, booleans and <see cref="Vec3"/> convert to one. To read one
    /// as what it is not throws <see cref="InvalidCastException"/>.
    /// </summary>
    public sealed class Value : IEquatable<Value>
    {
        /// <summary>JSON's <c>null</c>. C#'s is written as this too.</summary>
        public static readonly Value Null = new Value(ValueKind.Null, null);

        readonly object content;

        Value(ValueKind kind, object content)
        {
            Kind = kind;
            this.content = content;
        }

        /// <summary>An object with no members, to be given some by <see cref="With"/>.</summary>
        public static Value Object() => FromMembers(new List<Member>());

        /// <summary>An array.</summary>
        public static Value Array(params Value[] items) => Array(items.AsEnumerable());

        /// <summary>An array.</summary>
        public static Value Array(IEnumerable<Value> items) =>
            new Value(ValueKind.Array, Require.NotNull(items, nameof(items)).Select(item => item ?? Null).ToList().AsReadOnly());

        internal static Value FromMembers(List<Member> members) => new Value(ValueKind.Object, members.AsReadOnly());

        /// <summary>A string.</summary>
        public static implicit operator Value(string text) => text == null ? Null : new Value(ValueKind.String, text);

        /// <summary>A boolean.</summary>
        public static implicit operator Value(bool truth) => new Value(ValueKind.Bool, truth);

        /// <summary>A number.</summary>
        public static implicit operator Value(Number number) => new Value(ValueKind.Number, number);

        /// <summary>A number.</summary>
        public static implicit operator Value(long number) => (Number)number;

        /// <summary>A number, in the shortest form of the <c>float</c>.</summary>
        public static implicit operator Value(float number) => (Number)number;

        /// <summary>A number.</summary>
        public static implicit operator Value(double number) => (Number)number;

        /// <summary>An array of three numbers.</summary>
        public static implicit operator Value(Vec3 vector) => Array(vector.X, vector.Y, vector.Z);

        /// <summary>Its type.</summary>
        public ValueKind Kind { get; }

        /// <summary>The elements of an array.</summary>
        public IReadOnlyList<Value> Items => (IReadOnlyList<Value>)Content(ValueKind.Array);

        /// <summary>The members of an object.</summary>
        public IReadOnlyList<Member> Members => (IReadOnlyList<Member>)Content(ValueKind.Object);

        /// <summary>An element of an array.</summary>
        public Value this[int index] => Items[index];

        /// <summary>A member of an object, or C#'s null if it has none of that key.</summary>
        public Value this[string key] => Members.FirstOrDefault(member => member.Key == key).Value;

        /// <summary>The string, or null for JSON's <c>null</c>.</summary>
        public string AsString() => Kind == ValueKind.Null ? null : (string)Content(ValueKind.String);

        /// <summary>The boolean.</summary>
        public bool AsBool() => (bool)Content(ValueKind.Bool);

        /// <summary>The number.</summary>
        public Number AsNumber() => (Number)Content(ValueKind.Number);

        /// <summary>An array of three numbers.</summary>
        public Vec3 AsVec3()
        {
            if (Items.Count != 3) throw new InvalidCastException($"The array has {Items.Count} elements, not 3.");
            return new Vec3(this[0].AsNumber(), this[1].AsNumber(), this[2].AsNumber());
        }

        /// <summary>This object with a member replaced in its place, or added last.</summary>
        public Value With(string key, Value value)
        {
            var members = Members.ToList();
            var member = new Member(Require.NotNull(key, nameof(key)), value ?? Null);
            var index = members.FindIndex(other => other.Key == key);
            if (index < 0) members.Add(member);
            else members[index] = member;
            return FromMembers(members);
        }

        internal Value Without(string key) => FromMembers(Members.Where(member => member.Key != key).ToList());

        internal int AsInt() => (int)(double)AsNumber();

        // Null for JSON's null.
        internal Value Given => Kind == ValueKind.Null ? null : this;

        internal IReadOnlyList<T> List<T>(Func<Value, T> read) => Items.Select(read).ToList().AsReadOnly();

        object Content(ValueKind wanted)
        {
            if (Kind != wanted) throw new InvalidCastException($"The value is of the kind {Kind}, not {wanted}.");
            return content;
        }

        /// <summary>Whether the two mean the same. The order of members does not count.</summary>
        public bool Equals(Value other)
        {
            if (other == null || other.Kind != Kind) return false;
            if (Kind == ValueKind.Array) return Items.SequenceEqual(other.Items);
            if (Kind != ValueKind.Object) return Equals(content, other.content);
            var theirs = other.Members.ToDictionary(member => member.Key, member => member.Value);
            return Members.Count == theirs.Count && Members.All(member => theirs.ContainsKey(member.Key) && member.Value.Equals(theirs[member.Key]));
        }

        /// <inheritdoc/>
        public override bool Equals(object other) => Equals(other as Value);

        /// <inheritdoc/>
        public override int GetHashCode()
        {
            if (Kind == ValueKind.Array) return Items.Aggregate(0, (hash, item) => unchecked(hash * 31 + item.GetHashCode()));
            if (Kind == ValueKind.Object) return Members.Aggregate(0, (hash, member) => hash ^ member.Value.GetHashCode());
            return content?.GetHashCode() ?? 0;
        }

        /// <summary>The value as JSON on one line.</summary>
        public override string ToString() => Write(new StringBuilder()).ToString();

        StringBuilder Write(StringBuilder json)
        {
            switch (Kind)
            {
                case ValueKind.Null: return json.Append("null");
                case ValueKind.Bool: return json.Append(AsBool() ? "true" : "false");
                case ValueKind.Number: return json.Append(AsNumber().ToString());
                case ValueKind.String: return Quote(json, AsString());
                case ValueKind.Array: return Join(json.Append('['), Items, item => item.Write(json)).Append(']');
                default: return Join(json.Append('{'), Members, member => member.Value.Write(Quote(json, member.Key).Append(':'))).Append('}');
            }
        }

        static StringBuilder Join<T>(StringBuilder json, IReadOnlyList<T> items, Action<T> write)
        {
            for (var index = 0; index < items.Count; index++)
            {
                if (index > 0) json.Append(',');
                write(items[index]);
            }
            return json;
        }

        static StringBuilder Quote(StringBuilder json, string text) =>
            json.Append('"').Append(Printable(text.Replace("\\", "\\\\").Replace("\"", "\\\""))).Append('"');

        // With an escape for each control character.
        internal static string Printable(string text) => !text.Any(char.IsControl)
            ? text
            : string.Concat(text.Select(c => char.IsControl(c) ? "\\u" + ((int)c).ToString("x4", CultureInfo.InvariantCulture) : c.ToString()));
    }
}
