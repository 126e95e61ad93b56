using System.Collections.Generic;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>One operation of a JSON Patch (RFC 6902). Each <c>path</c> and <c>from</c> is a JSON Pointer.</summary>
    public sealed class Patch
    {
        readonly Value json;

        Patch(Value json) { this.json = json; }

        internal static Value List(IEnumerable<Patch> patch) => Require.Each(patch, nameof(patch), operation => operation.json);

        static Value Operation(string op, string path) => Value.Object().With("op", op).With("path", Require.NotNull(path, nameof(path)));

        /// <summary>Sets a member, or inserts an element. An index of <c>-</c> is the end.</summary>
        public static Patch Add(string path, Value value) => new Patch(Operation("add", path).With("value", value));

        /// <summary>Takes out a value.</summary>
        public static Patch Remove(string path) => new Patch(Operation("remove", path));

        /// <summary>Replaces a value that is there. Only its differences are written.</summary>
        public static Patch Replace(string path, Value value) => new Patch(Operation("replace", path).With("value", value));

        /// <summary>Moves a value, with its text.</summary>
        public static Patch Move(string from, string path) => new Patch(Operation("move", path).With("from", Require.NotNull(from, nameof(from))));

        /// <summary>Copies a value, with its text.</summary>
        public static Patch Copy(string from, string path) => new Patch(Operation("copy", path).With("from", Require.NotNull(from, nameof(from))));

        /// <summary>Refuses the whole patch unless the value is this one.</summary>
        public static Patch Test(string path, Value value) => new Patch(Operation("test", path).With("value", value));

        /// <summary>The operation as JSON.</summary>
        public override string ToString() => json.ToString();
    }
}
