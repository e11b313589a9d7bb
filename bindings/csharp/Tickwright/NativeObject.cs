#nullable enable
using System;

namespace Tickwright
{
    /// <summary>
    /// An object of the native library. Threads may read one together, and one that changes it must have it alone.
    /// Any other use throws, and harms nothing.
    /// </summary>
    public abstract class NativeObject
    {
        // It is never cleared: the library knows a handle that has been freed.
        internal readonly ulong handle;

        private protected NativeObject(ulong handle) => this.handle = handle;

        [System.Diagnostics.CodeAnalysis.SuppressMessage("Usage", "CA1816", Justification = "It is each class's Dispose.")]
        private protected void Free()
        {
            Status status = Native.tw_free(handle);
            if (status != Status.BadHandle) Native.Check(status);
            GC.SuppressFinalize(this);
        }
    }

    public partial class WorldView
    {
        // Keeps it from its finalizer while its world is being read.
        private readonly NativeObject? owner;

        internal WorldView(NativeObject owner) : base(owner.handle) => this.owner = owner;

        private protected WorldView(ulong handle) : base(handle) { }
    }
}
