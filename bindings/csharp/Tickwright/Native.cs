#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Tickwright
{
    /// <summary>The C library.</summary>
    internal static unsafe partial class Native
    {
        // On these, Unity links the library into the game.
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS) && !UNITY_EDITOR
        internal const string Library = "__Internal";
#else
        internal const string Library = "tickwright_c";
#endif

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        internal static extern Status tw_free(ulong handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        private static extern Status tw_error_message(void* items, nuint capacity, nuint* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        private static extern Status tw_error_details(void* items, nuint capacity, nuint* count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        internal static extern Status tw_rules_builder_function(
            ulong self, void* name, byte arguments, uint version, IntPtr body, IntPtr context, IntPtr release);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        internal static extern Status tw_server_step_with(ulong self, IntPtr allows, IntPtr context);

        /// <summary>C's <c>TwCommand</c>, over a command that is pinned.</summary>
        [StructLayout(LayoutKind.Sequential)]
        internal readonly struct RawCommand
        {
            private readonly void* bytes;
            private readonly nuint capacity;
            private readonly nuint size;

            internal RawCommand(void* room, void* spill, int length)
            {
                bytes = spill == null ? room : spill;
                capacity = size = (nuint)length;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Check(Status status)
        {
            if (status != Status.Ok) Throw(status);
        }

        private static void Throw(Status status)
        {
            string message = ErrorText(false);
            if (status == Status.BadHandle) throw new ObjectDisposedException(null, message);
            throw new TickwrightException(status, message, ErrorText(true), Callbacks.TakeThrown());
        }

        private static string ErrorText(bool details)
        {
            Buffer<byte> into = Buffer<byte>.Scratch;
            Status status;
            nuint count;
            do
            {
                nuint capacity = (nuint)into.Items.Length;
                fixed (byte* items = into.Items)
                    status = details ? tw_error_details(items, capacity, &count) : tw_error_message(items, capacity, &count);
            }
            while (into.Grows(status, count));
            return Utf8.Decode(into.Items.AsSpan(0, (int)count));
        }
    }
}
