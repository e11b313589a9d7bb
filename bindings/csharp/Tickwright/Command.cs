#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Tickwright
{
    /// <summary>
    /// One change to a world. Start from a static method, and add options, each of which gives a new command:
    /// <c>Command.Apply("Frostbite", hero).By(witch).Stacks(2)</c>. Only one of more than 240 bytes makes garbage.
    /// </summary>
    // Every machine that runs C# is little-endian, as a command's bytes are.
    public unsafe partial struct Command
    {
        private const int Capacity = 240;

        internal struct Room
        {
            internal fixed byte Bytes[Capacity];
        }

        internal Room room;
        // All of a long command. Copies share it, so it is never written again.
        internal byte[]? spill;
        internal int size;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Append(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length <= Capacity - size)
            {
                fixed (byte* start = room.Bytes) bytes.CopyTo(new Span<byte>(start + size, bytes.Length));
            }
            else
            {
                Spill(bytes);
            }
            size += bytes.Length;
        }

        private void Spill(ReadOnlySpan<byte> bytes)
        {
            var all = new byte[checked(size + bytes.Length)];
            fixed (byte* start = room.Bytes) (spill ?? new ReadOnlySpan<byte>(start, size)).CopyTo(all);
            bytes.CopyTo(all.AsSpan(size));
            spill = all;
        }

        private void Put(uint count) => Append(new ReadOnlySpan<byte>(&count, sizeof(uint)));

        private void PutWord(ulong word) => Append(new ReadOnlySpan<byte>(&word, sizeof(ulong)));

        private void Put(Num number) => PutWord(unchecked((ulong)number.Bits));

        private void Put(Handle handle)
        {
            PutWord(handle.Serial);
            Put(handle.Entity.Bits);
        }

        private void Put(ulong id, string? name)
        {
            PutWord(id);
            if (id == 0) Put(name ?? "");
        }

        private void Put(string text)
        {
            Span<byte> bytes = Utf8.Terminated(text, stackalloc byte[Utf8.Room]);
            fixed (byte* start = bytes) Put(new ReadOnlySpan<byte>(start, bytes.Length - 1));
        }

        private void Put(ReadOnlySpan<byte> bytes)
        {
            Put((uint)bytes.Length);
            Append(bytes);
        }

        private void Put(ReadOnlySpan<Entity> entities)
        {
            Put((uint)entities.Length);
            Append(MemoryMarshal.AsBytes(entities));
        }
    }
}
