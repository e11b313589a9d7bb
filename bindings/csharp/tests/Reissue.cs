using System;
using System.IO;
using Tickwright;
using static Program;

/// <summary>Reissues a golden match through the C# API, and records it.</summary>
static partial class Reissue
{
    static readonly Buffer<Event> Events = new Buffer<Event>(1);

    static void Mix(ref ulong hash, ulong word) => hash = (((hash << 23) | (hash >> 41)) ^ word) * 0x9e3779b97f4a7c15 + 1;

    static World Start(Script script)
    {
        using var builder = new RulesBuilder();
        builder.Behaviour(script.Count());
        builder.StandIns();
        builder.Function("twice", 1, x => x[0] + x[0]);
        builder.Function("share", 2, x => x[0] / x[1], version: 3);
        for (uint files = script.Count(); files > 0; files--) builder.File(script.Text(), script.Bytes());
        using Rules rules = builder.Build();
        Expect(rules.Fingerprint == script.Word());
        return World.Restore(rules, script.Bytes());
    }

    static void RunCommands(Script script, World world)
    {
        for (uint commands = script.Count(); commands > 0; commands--)
        {
            Command command = default;
            for (var calls = new Script(script.Bytes()); !calls.IsOver;) command = ReadCall(calls, command);
            world.Run(command);
        }
    }

    static ulong HashEvents(WorldView world)
    {
        ulong hash = 0;
        uint place = 0;
        foreach (ref readonly Event happened in world.Events(Events))
        {
            Mix(ref hash, (ulong)happened.Kind);
            Mix(ref hash, (ulong)happened.Cause);
            Mix(ref hash, happened.CauseEntity.Bits);
            Mix(ref hash, happened.CauseSubject.Bits);
            HashFields(happened, ref hash);
            foreach (Detail detail in world.EventDetails(place++))
            {
                Mix(ref hash, (ulong)detail.Kind);
                Mix(ref hash, detail.Entity.Bits);
                Mix(ref hash, detail.Id.Bits);
                Mix(ref hash, (ulong)detail.Value.Bits);
            }
        }
        return hash;
    }

    public static void Run(string path, string runtime)
    {
        Console.Error.WriteLine(path);
        var script = new Script(File.ReadAllBytes(path));
        using World world = Start(script);
        using var recorder = new Recorder(world);
        for (uint ticks = script.Count(); ticks > 0; ticks--)
        {
            RunCommands(script, world);
            world.Attach(script.Bytes());
            world.Step();
            recorder.Record(world);
            Expect(world.Checksum == script.Word());
            Expect(HashEvents(world) == script.Word());
        }
        RunCommands(script, world);
        Expect(world.Checksum == script.Word() && script.IsOver);
        recorder.FinishWith(world);
        File.WriteAllBytes($"{path}.{runtime}.twr", recorder.Bytes());
    }
}
