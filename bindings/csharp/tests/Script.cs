using System;
using System.IO;
using System.Text;
using Tickwright;

/// <summary>Reads a script, whose format is in <c>flat/examples/proofs/script.rs</c>.</summary>
sealed class Script
{
    readonly BinaryReader reader;

    public Script(byte[] bytes) => reader = new BinaryReader(new MemoryStream(bytes));

    public bool IsOver => reader.BaseStream.Position == reader.BaseStream.Length;

    public uint Count() => reader.ReadUInt32();

    public ulong Word() => reader.ReadUInt64();

    public Num Num() => Tickwright.Num.FromBits(reader.ReadInt64());

    public Handle Handle() => new Handle(Word(), new Entity(Count()));

    public byte[] Bytes() => reader.ReadBytes((int)Count());

    public string Text() => Encoding.UTF8.GetString(Bytes());

    public Entity[] Entities()
    {
        var entities = new Entity[Count()];
        foreach (ref Entity entity in entities.AsSpan()) entity = new Entity(Count());
        return entities;
    }
}
