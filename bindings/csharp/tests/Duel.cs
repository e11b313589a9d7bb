using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using Names;
using Tickwright;
using static Program;

/// <summary>A client of the Rust server in <c>flat/examples/proofs/serve.rs</c>, whose messages are three ticks late.</summary>
static class Duel
{
    public static void Run(string program, string rulesPath, string replay)
    {
        var start = new ProcessStartInfo(program, $"serve \"{replay}\"")
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            UseShellExecute = false,
        };
        using Process server = Process.Start(start)!;
        var from = new BinaryReader(server.StandardOutput.BaseStream);
        var to = new BinaryWriter(server.StandardInput.BaseStream);
        using Rules rules = Rules.Load(rulesPath);
        using Client client = Client.Join(rules, from.ReadBytes(from.ReadInt32()));
        Entity hero = new Entity(0), foe = new Entity(1);
        Expect(client.World.Get(hero, Attributes.Gold) == 7 && client.World.Get(foe, Attributes.Gold) == null);
        Expect(!client.Predict(Command.Set(Attributes.Gold, hero, 1000)).Rejected);

        var delayed = new Queue<byte[]>(new[] { new byte[0], new byte[0], new byte[0] });
        int accepted = 0, forbidden = 0, tooDear = 0, swings = 0;
        for (int tick = 0; tick < 120; tick++)
        {
            if (tick % 8 == 0 && tick < 100)
            {
                Num mana = client.World.Get(hero, Attributes.Mana)!.Value;
                Verdict asked = client.Predict(Command.Activate(Abilities.Bolt, hero).On(foe));
                Expect(client.World.Get(hero, Attributes.Mana) == (asked.Rejected ? mana : mana - 10));
                if (asked.Reason == Reason.Cost) tooDear++;
            }
            for (uint due = client.TicksDue(); due > 0; due--) client.Step();
            delayed.Enqueue(client.Message());
            to.Write(delayed.Peek().Length);
            to.Write(delayed.Dequeue());
            to.Flush();

            // Each update carries a checksum of the view, which the client has then matched.
            Expect(client.Receive(from.ReadBytes(from.ReadInt32())) == Received.Confirmed);
            client.Poll();
            foreach (Verdict verdict in client.Verdicts())
            {
                if (!verdict.Rejected) accepted++;
                if (verdict.Rejection == Rejection.NotAllowed) forbidden++;
            }
            foreach (Notice notice in client.Notices())
            {
                bool isSwing = notice.Event.Is(out CueExecutedEvent cue) && cue.Cue == Tags.Whoosh;
                if (isSwing && notice.Status == NoticeStatus.Predicted) swings++;
            }
        }
        to.Close();
        server.WaitForExit();
        Expect(server.ExitCode == 0 && (accepted, swings, forbidden, tooDear) == (10, 10, 1, 3));

        byte[] told = client.ConfirmedAttachment();
        Num health = Num.FromBits(BitConverter.ToInt64(told, 0));
        Expect(client.World.Get(foe, Attributes.Health) == health && health <= 900 && health >= 860);
        Expect(client.World.Get(hero, Attributes.Mana) == Num.FromBits(BitConverter.ToInt64(told, 8)));
        Expect(client.World.Get(hero, Attributes.Gold) == 7);
        using var player = new Player(File.ReadAllBytes(replay));
        Expect(player.VerifyToEnd().LastTick == client.ConfirmedTick && player.World.Get(foe, "Health") == health);
        Console.WriteLine($"client and server agree that the foe has {health} Health");
    }
}
