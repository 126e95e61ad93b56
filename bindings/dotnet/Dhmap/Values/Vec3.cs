using System;

namespace Dhmap
{
    /// <summary>Three numbers: a point, a size, or Euler degrees. They are in the map's axes, and not Unity's.</summary>
    public struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>Takes any mix of <c>float</c>, <c>double</c> and integers.</summary>
        public Vec3(Number x, Number y, Number z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <summary>The first.</summary>
        public Number X { get; }

        /// <summary>The second.</summary>
        public Number Y { get; }

        /// <summary>The third.</summary>
        public Number Z { get; }

        /// <summary>
        /// Moves a point. A sum is rounded to the engine's 32 bits, so 0.2 and 0.1 make 0.3. A coordinate that does
        /// not move keeps all its digits.
        /// </summary>
        public Vec3 Translated(Vec3 offset) => new Vec3(Add(X, offset.X), Add(Y, offset.Y), Add(Z, offset.Z));

        static Number Add(Number coordinate, double by) => by == 0 ? coordinate : (Number)(float)(coordinate + by);

        /// <summary>The three as a JSON array.</summary>
        public override string ToString() => ((Value)this).ToString();

        /// <summary>Whether all three are equal.</summary>
        public bool Equals(Vec3 other) => X == other.X && Y == other.Y && Z == other.Z;

        /// <inheritdoc/>
        public override bool Equals(object other) => other is Vec3 && Equals((Vec3)other);

        /// <inheritdoc/>
        public override int GetHashCode() => unchecked((X.GetHashCode() * 31 + Y.GetHashCode()) * 31 + Z.GetHashCode());

        /// <summary>As <see cref="Equals(Vec3)"/>.</summary>
        public static bool operator ==(Vec3 left, Vec3 right) => left.Equals(right);

        /// <summary>The opposite of <c>==</c>.</summary>
        public static bool operator !=(Vec3 left, Vec3 right) => !left.Equals(right);
    }
}
