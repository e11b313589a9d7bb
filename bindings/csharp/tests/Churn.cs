using System;
using System.Diagnostics;
using Tickwright;
using static Program;

/// <summary>The benchmark <c>game_churn</c>, as <c>workloads</c> has it. The members' ids are their places.</summary>
sealed class Churn
{
    readonly World world;
    readonly EffectId[] buffs = new EffectId[4];
    readonly AttributeId health;
    readonly Buffer<Event> events = new Buffer<Event>();
    readonly uint size;
    uint now = 1;
    long losses;

    public Churn(uint size, string path)
    {
        this.size = size;
        using Rules rules = Rules.Load(path);
        world = new World(rules, new WorldOptions { History = 8, WithoutChecksums = true });
        for (int buff = 0; buff < 4; buff++) buffs[buff] = rules.EffectId($"Buff{buff}");
        health = rules.AttributeId("Health");
        for (uint member = 0; member < size; member++) world.Run(Command.SpawnPlain());
        world.Step();
        while (now <= 200) Tick();
        losses = 0;
    }

    void Tick()
    {
        for (uint buff = 0; buff < 4; buff++)
        {
            for (uint member = (now + 25 * buff) % 100; member < size; member += 100)
            {
                Expect(!world.Run(Command.Apply(buffs[buff], new Entity(member))).Refused);
            }
        }
        for (uint member = (now + 2) % 10; now <= 10 && member < size; member += 10)
        {
            world.Run(Command.Apply("Poison", new Entity(member)).By(new Entity((member + 1) % size)));
            world.Run(Command.Apply("Alive", new Entity(member)));
        }
        world.Step();
        now++;
        foreach (ref readonly Event happened in world.Events(events))
        {
            if (happened.Is(out AttributeChangedEvent changed) && changed.Attribute == health) losses++;
        }
    }

    /// <summary>Prints the nanoseconds of a tick, by the median of every ten, and the checksum at the end.</summary>
    public void Run(int ticks)
    {
        var times = new long[ticks / 10];
        foreach (ref long time in times.AsSpan())
        {
            long begun = Stopwatch.GetTimestamp();
            for (int each = 0; each < 10; each++) Tick();
            time = (long)((Stopwatch.GetTimestamp() - begun) * 1e8 / Stopwatch.Frequency);
        }
        Expect(losses == times.Length * size);
        Array.Sort(times);
        Console.WriteLine($"{times[times.Length / 2]} {world.Checksum:x16}");
    }
}
