#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Tickwright
{
    /// <summary>One of the game's functions. If it throws, the call that needed it fails, and that world is lost.</summary>
    public delegate Num GameFunction(ReadOnlySpan<Num> arguments);

    /// <summary>Says whether a request may run, given its details. It may read the server's world.</summary>
    public delegate bool Permission(in Request request, ReadOnlySpan<Detail> details);

    /// <summary>Without a JIT, Mono and IL2CPP compile a callback only if it has an attribute of this name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    /// <summary>What the native library calls. No exception may pass through it.</summary>
    internal static unsafe class Callbacks
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte Answering(IntPtr context, IntPtr arguments, UIntPtr count, IntPtr answer);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte Allowing(IntPtr context, IntPtr request, IntPtr details, UIntPtr count);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void Releasing(IntPtr context);

        // The pointers last as long as these do.
        private static readonly Answering KeptAnswer = Answer;
        private static readonly Allowing KeptAllow = Allow;
        private static readonly Releasing KeptRelease = Release;

        internal static readonly IntPtr AnswerPointer = Marshal.GetFunctionPointerForDelegate(KeptAnswer);
        internal static readonly IntPtr AllowPointer = Marshal.GetFunctionPointerForDelegate(KeptAllow);
        internal static readonly IntPtr ReleasePointer = Marshal.GetFunctionPointerForDelegate(KeptRelease);

        /// <summary>What the latest function that failed on this thread threw.</summary>
        [ThreadStatic]
        private static Exception? thrown;

        internal static Exception? TakeThrown()
        {
            Exception? taken = thrown;
            thrown = null;
            return taken;
        }

        [MonoPInvokeCallback(typeof(Answering))]
        private static byte Answer(IntPtr context, IntPtr arguments, UIntPtr count, IntPtr answer)
        {
            try
            {
                var body = (GameFunction)GCHandle.FromIntPtr(context).Target;
                *(Num*)answer = body(new ReadOnlySpan<Num>((void*)arguments, (int)count));
                return 1;
            }
            catch (Exception error)
            {
                thrown = error;
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(Allowing))]
        private static byte Allow(IntPtr context, IntPtr request, IntPtr details, UIntPtr count)
        {
            var server = (Server)GCHandle.FromIntPtr(context).Target;
            bool allowed = server.Ask(*(Request*)request, new ReadOnlySpan<Detail>((void*)details, (int)count));
            return (byte)(allowed ? 1 : 0);
        }

        [MonoPInvokeCallback(typeof(Releasing))]
        private static void Release(IntPtr context) => GCHandle.FromIntPtr(context).Free();
    }

    public sealed unsafe partial class RulesBuilder
    {
        /// <summary>
        /// Lets expressions call a function with so many arguments. It must be pure, use no floats, and be safe to
        /// call from any thread that uses the rules. Raise its version when its results change.
        /// </summary>
        public void Function(string name, byte arguments, GameFunction body, uint version = 0)
        {
            if (body == null) throw new ArgumentNullException(nameof(body));
            Status status;
            fixed (byte* text = Utf8.Terminated(name, stackalloc byte[Utf8.Room]))
            {
                IntPtr context = GCHandle.ToIntPtr(GCHandle.Alloc(body));
                status = Native.tw_rules_builder_function(
                    handle, text, arguments, version, Callbacks.AnswerPointer, context, Callbacks.ReleasePointer);
            }
            GC.KeepAlive(this);
            Native.Check(status);
        }
    }

    public sealed partial class Server
    {
        private Permission? permission;
        private Exception? thrown;

        /// <summary>
        /// As <see cref="Step"/>, but the game says which requests may run. If that throws, the rest of the tick's
        /// requests are rejected, and this throws the same once the step is over.
        /// </summary>
        public void StepWith(Permission allows)
        {
            if (allows == null) throw new ArgumentNullException(nameof(allows));
            if (System.Threading.Interlocked.CompareExchange(ref permission, allows, null) != null)
            {
                throw new TickwrightException(Status.Busy, "the Server is in the middle of a step", "{}", null);
            }
            var context = GCHandle.Alloc(this);
            Status status = Native.tw_server_step_with(handle, Callbacks.AllowPointer, GCHandle.ToIntPtr(context));
            context.Free();
            Exception? error = thrown;
            (thrown, permission) = (null, null);
            Native.Check(status);
            if (error != null) ExceptionDispatchInfo.Capture(error).Throw();
        }

        internal bool Ask(in Request request, ReadOnlySpan<Detail> details)
        {
            try
            {
                return thrown == null && permission!(request, details);
            }
            catch (Exception error)
            {
                thrown = error;
                return false;
            }
        }
    }
}
