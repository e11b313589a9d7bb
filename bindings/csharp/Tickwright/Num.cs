#nullable enable
using System;

namespace Tickwright
{
    public readonly partial struct Num : IComparable<Num>
    {
        /// <summary>The number with these <see cref="Bits"/>.</summary>
        public static Num FromBits(long bits) => new Num(bits);

        /// <summary>A whole number.</summary>
        public static implicit operator Num(int whole) => FromBits((long)whole << 32);

        /// <summary>The number that the float's shortest decimal is in the rules: <c>(Num)0.1f</c> is their <c>0.1</c>.</summary>
        public static explicit operator Num(float value) => Library.NumFromFloat(value);

        /// <summary>The number that the double's shortest decimal is in the rules.</summary>
        public static explicit operator Num(double value) => Library.NumFromDouble(value);

        /// <summary>The number that a decimal such as <c>-1.25</c> is in the rules, whatever the culture.</summary>
        public static Num Parse(string text) => Library.NumParse(text);

        /// <summary>The nearest double, for drawing. Never feed it back into the simulation.</summary>
        public double ToDouble() => Bits / 4294967296.0;

        /// <summary>The same, as a float.</summary>
        public float ToFloat() => (float)ToDouble();

        /// <summary>The greatest whole number that is not above this one.</summary>
        public int ToInt() => (int)(Bits >> 32);

        /// <summary>The shortest decimal that parses back to the same bits.</summary>
        public override string ToString() => Library.NumText(this);

        /// <summary>The sum, which saturates.</summary>
        public static Num operator +(Num left, Num right) => Library.NumAdd(left, right);

        /// <summary>The difference, which saturates.</summary>
        public static Num operator -(Num left, Num right) => Library.NumSubtract(left, right);

        /// <summary>The negative, which saturates.</summary>
        public static Num operator -(Num value) => 0 - value;

        /// <summary>The product, which floors and saturates.</summary>
        public static Num operator *(Num left, Num right) => Library.NumMultiply(left, right);

        /// <summary>The quotient, which truncates and saturates. Dividing by zero gives zero.</summary>
        public static Num operator /(Num left, Num right) => Library.NumDivide(left, right);

        /// <inheritdoc/>
        public int CompareTo(Num other) => Bits.CompareTo(other.Bits);

        /// <inheritdoc/>
        public static bool operator <(Num left, Num right) => left.Bits < right.Bits;

        /// <inheritdoc/>
        public static bool operator >(Num left, Num right) => left.Bits > right.Bits;

        /// <inheritdoc/>
        public static bool operator <=(Num left, Num right) => left.Bits <= right.Bits;

        /// <inheritdoc/>
        public static bool operator >=(Num left, Num right) => left.Bits >= right.Bits;
    }
}
