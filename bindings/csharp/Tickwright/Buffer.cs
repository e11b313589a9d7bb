#nullable enable
using System;

namespace Tickwright
{
    /// <summary>
    /// Room for a list, which grows to the longest that it has held. Keep one, and pass it to each call that gives a
    /// list, so that those make no garbage.
    /// </summary>
    public sealed class Buffer<T> where T : unmanaged
    {
        [ThreadStatic]
        private static Buffer<T>? scratch;

        internal T[] Items;

        /// <summary>A buffer that need not grow for so many items.</summary>
        public Buffer(int capacity = 64) => Items = new T[capacity];

        /// <summary>For a list that is copied at once.</summary>
        internal static Buffer<T> Scratch => scratch ??= new Buffer<T>();

        /// <summary>Whether the call must be made again. A text needs one more, for its NUL.</summary>
        internal bool Grows(Status status, nuint count)
        {
            if (status != Status.ShortBuffer) return false;
            Items = new T[checked((int)(count + count / 2 + 1))];
            return true;
        }

        internal ReadOnlySpan<T> Filled(Status status, nuint count)
        {
            Native.Check(status);
            return new ReadOnlySpan<T>(Items, 0, (int)count);
        }
    }
}
