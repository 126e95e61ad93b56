using System;
using System.Globalization;

namespace Dhmap
{
    /// <summary>
    /// A number on its way into or out of a map. It is written the same in every culture, a <c>float</c> as its
    /// shortest form (<c>0.3f</c> is <c>0.3</c>), and one that was read is written as it came.
    /// </summary>
    public struct Number : IEquatable<Number>
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        readonly double value;
        // Kept where it is known, since Mono can parse a long number one bit off.
        readonly string digits;

        Number(double value, string digits)
        {
            this.value = value;
            this.digits = digits;
        }

        internal static Number Read(string digits) => new Number(double.Parse(digits, NumberStyles.Float, Invariant), digits);

        /// <summary>The number as it is.</summary>
        public static implicit operator Number(double value) => new Number(value, null);

        /// <summary>The integer, with all its digits.</summary>
        public static implicit operator Number(long value) => new Number(value, value.ToString(Invariant));

        /// <summary>The shortest decimal that reads back as this <c>float</c>.</summary>
        public static implicit operator Number(float value)
        {
            if (value == 0 || float.IsNaN(value) || float.IsInfinity(value)) return new Number(value, null);
            return Read(Shortest(value, 6, 9, read => (float)read == value));
        }

        /// <summary>The nearest <c>double</c>.</summary>
        public static implicit operator double(Number number) => number.value;

        /// <summary>The number as JSON. NaN and infinity are spelled out, and an edit that holds one is refused.</summary>
        public override string ToString()
        {
            var exact = value;
            return digits ?? (exact == 0 ? "0" : Shortest(exact, 15, 17, read => read == exact));
        }

        // The format "R" is not the shortest on Mono or the .NET Framework.
        static string Shortest(double value, int fewest, int most, Func<double, bool> isSame)
        {
            for (var count = fewest; ; count++)
            {
                var text = value.ToString("g" + count.ToString(Invariant), Invariant);
                double read;
                if (count == most || double.TryParse(text, NumberStyles.Float, Invariant, out read) && isSame(read)) return text;
            }
        }

        /// <summary>Whether the two are one <c>double</c>.</summary>
        public bool Equals(Number other) => value.Equals(other.value);

        /// <inheritdoc/>
        public override bool Equals(object other) => other is Number && Equals((Number)other);

        /// <inheritdoc/>
        public override int GetHashCode() => value == 0 ? 0 : value.GetHashCode();

        /// <summary>As <see cref="Equals(Number)"/>.</summary>
        public static bool operator ==(Number left, Number right) => left.Equals(right);

        /// <summary>The opposite of <c>==</c>.</summary>
        public static bool operator !=(Number left, Number right) => !left.Equals(right);
    }
}
