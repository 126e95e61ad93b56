using System;
using System.Collections.Generic;
using Dhmap.Interop;

namespace Dhmap
{
    /// <summary>A <c>dh.collider</c> as it was read, with its defaults filled in. An <see cref="Edit"/> changes one.</summary>
    public sealed class Collider : IEquatable<Collider>
    {
        readonly Value json;

        Collider(Value json)
        {
            this.json = json;
            Shapes = json["shapes"].List(Shape.Read);
        }

        internal static Collider Read(Value json) => json.Given == null ? null : new Collider(json);

        /// <summary>What it does to whatever meets it.</summary>
        public State State => Words.States.Read(json["state"]);

        /// <summary>Whether it was a trigger when it was switched off.</summary>
        public bool WasTrigger => json["wasTrigger"].AsBool();

        /// <summary>Its material slot, or null for the world's.</summary>
        public string Material => json["material"].AsString();

        /// <summary>Its shapes. One with no <c>shapes</c> field has one <see cref="AutoShape"/>.</summary>
        public IReadOnlyList<Shape> Shapes { get; }

        /// <summary>Whether all four fields are equal.</summary>
        public bool Equals(Collider other) => json.Equals(other?.json);

        /// <inheritdoc/>
        public override bool Equals(object other) => Equals(other as Collider);

        /// <inheritdoc/>
        public override int GetHashCode() => json.GetHashCode();

        /// <summary>The collider as JSON.</summary>
        public override string ToString() => json.ToString();
    }
}
