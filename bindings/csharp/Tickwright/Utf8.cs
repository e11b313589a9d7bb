#nullable enable
using System;
using System.Text;

namespace Tickwright
{
    /// <summary>Text as the native library takes and gives it.</summary>
    internal static class Utf8
    {
        /// <summary>The bytes on the stack for one text. A longer one makes garbage.</summary>
        internal const int Room = 256;

        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);

        /// <summary>With a NUL at its end.</summary>
        internal static Span<byte> Terminated(string text, Span<byte> room)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            if (text.Contains('\0')) throw new ArgumentException("the text has a NUL in it", nameof(text));
            int size = Strict.GetByteCount(text);
            Span<byte> bytes = size < room.Length ? room.Slice(0, size + 1) : new byte[size + 1];
            Strict.GetBytes(text.AsSpan(), bytes);
            bytes[size] = 0;
            return bytes;
        }

        internal static string Decode(ReadOnlySpan<byte> bytes) => bytes.IsEmpty ? "" : Strict.GetString(bytes);
    }
}
