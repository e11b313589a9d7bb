#nullable enable
using System;

namespace Tickwright
{
    /// <summary>Something that the rules define. Pass a string, or an id, which saves looking it up.</summary>
    public readonly struct Name<TId>
    {
        internal readonly ulong Bits;
        internal readonly string? Text;

        internal Name(ulong bits, string? text = null)
        {
            Bits = bits;
            Text = text;
        }

        /// <summary>A name that is looked up when it is used, whatever its ASCII letter case.</summary>
        public static implicit operator Name<TId>(string text) =>
            new Name<TId>(0, text ?? throw new ArgumentNullException(nameof(text)));
    }
}
