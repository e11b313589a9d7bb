using System;
using System.Text;
using Tickwright;
using static Program;

/// <summary>What the golden matches and the duel leave out: reading, saves, the feed, mistakes, and garbage.</summary>
static class Tour
{
    const string Text = @"
        tick_rate = 10
        attribute = { Health = {}, Mana = {}, Speed = {} }
        global.Hour = 6
        link.Pet = {}
        feature.Mode = {}
        message.Hail.fields = ['Volume']
        archetype.Mage = { attributes = { Health = 100, Mana = 50, Speed = 600 }, abilities = ['Bolt'] }
        effect.Arrow = { cues = ['Thud'], execute = [{ attribute = 'Health', add = '-half(snapshot(source.Mana))' }] }
        ability.Bolt = { cost = { Mana = 20 }, cooldown = 1, script = [{ wait = 0.5 }] }
        [effect.Chill]
        ui = { icon = 'ice.png', text = 'Slows to {data.Factor} at level {level}.' }
        duration = 2
        grants = ['State.Slow']
        cues = ['Frost']
        modifiers = [{ attribute = 'Speed', multiply = 'data.Factor' }]";

    static Rules Load(string text, GameFunction? half = null)
    {
        using var builder = new RulesBuilder();
        builder.File("rules.toml", Encoding.UTF8.GetBytes(text));
        builder.Function("half", 1, half ?? (x => x[0] / 2));
        return builder.Build();
    }

    static void Reading(Rules rules)
    {
        using var world = new World(rules, default, new[] { rules.FeatureId("Mode") });
        Entity mage = world.Run(Command.Spawn("Mage").Named("Zoë")).Entity, pet = world.Spawn("Mage");
        Handle chill = world.Run(Command.Apply("Chill", mage).By(pet).Data("Factor", (Num)0.1f)).Handle;
        Expect(world.Get(mage, "Speed") == 60 && world.Base(mage, "Speed") == 600 && world.Find("Zoë") == mage);
        Expect(world.HasTag(mage, "State") && world.Tags(mage).Length == 2 && world.OwnTags(mage).Length == 0);
        ActiveEffect effect = world.Effects(mage)[0];
        Expect(effect.Handle == chill && effect.Source == pet && effect.Timed && !effect.Periodic);
        Expect(effect.TicksLeft == 20 && effect.Duration == 2 && effect.Stacks == 1 && rules.Name(effect.Effect) == "Chill");
        Expect(world.EffectData(chill)[0].Value == Num.Parse("0.1") && world.Cues(mage)[0].Handle == chill);
        Expect(world.Effect(default) == null && world.Explain(mage, "Speed").Contains("\"magnitude\":\"0.1\""));

        Command bolt = Command.Activate("Bolt", mage);
        Expect(world.Cost(bolt).CooldownTicks == 10 && world.Charges(bolt)[0].Amount == 20);
        Expect(world.CanActivate(bolt).Reason == Reason.None && !world.Run(Command.FromBytes(rules.CommandBytes(bolt))).Refused);
        Expect(world.CanActivate(bolt).Reason == Reason.Cooldown && world.Cooldown(mage, "Bolt") == 1);
        Expect(world.Running(mage)[0].TicksLeft == 5 && world.Abilities(mage)[0].Level == 1);

        world.Run(Command.Link("Pet", mage, pet));
        Expect(world.Link(mage, "Pet") == pet && world.Link(pet, "Pet") == null && world.Linked(pet, "Pet")[0] == mage);
        Expect(world.Global("Hour") == 6 && world.IsForbidden("Mode"));
        Expect(world.Run(Command.Feature("Mode", FeatureState.Active)).Reason == Reason.Forbidden);

        byte[] arrow = world.MakeSpec(Command.Spec("Arrow", pet));
        world.Step();
        world.Run(Command.Despawn(pet));
        world.Run(Command.ApplySpec(arrow, mage));
        uint thud = (uint)Array.FindIndex(world.OpenEvents(), it => it.Is(out CueExecutedEvent cue) && cue.Change == -25);
        Expect(world.OpenEventDetails(thud)[0].Id == rules.AttributeId("Health") && world.DescribeOpenEvent(thud).Contains("Zoë"));

        // Too long for a command's own room; and an option leaves the command that it was given as it was.
        var crowd = new Entity[100];
        Command hail = Command.Send("Hail", mage).Targets(crowd), loud = hail.Data("Volume", 9);
        Expect(world.Run(hail).Reason == Reason.MissingData);
        world.Step();
        world.Run(loud);
        Detail[] details = world.OpenEventDetails(0);
        Expect(details.Length == 101 && details[0].Value == 9 && details[100].Kind == DetailKind.Target);
    }

    static void Showing(Rules rules)
    {
        using var world = new World(rules);
        Entity mage = world.Spawn("Mage");
        DataValue[] data = { new DataValue(rules.DataId("Factor"), (Num)0.5) };
        using Tooltip tooltip = world.Tooltip("effect", "Chill", mage, Entity.Nobody, new Casting { Level = 3 }, data);
        Expect(tooltip.Text("text") == "Slows to 0.5 at level 3." && tooltip.Value("level") == 3);
        Expect(tooltip.Fill("Stufe {level}") == "Stufe 3" && tooltip.Json().Contains("\"level\":\"3\""));
        Expect(rules.Text("effect", "Chill", "icon") == "ice.png" && rules.Definitions().Contains("ice.png"));
        Fails(Status.UnknownName, () => world.Tooltip("effect", "Chil", mage, mage));

        Command chill = Command.Apply("Chill", mage).Data("Factor", (Num)0.5);
        using Preview preview = world.Preview(chill);
        Change[] changes = preview.Changes();
        Expect(!preview.IsEstimate && !preview.Outcome().Refused && world.Get(mage, "Speed") == 600);
        Expect(changes[0].Subject == rules.AttributeId("Speed") && changes[0].Mean == -300);
        Expect(changes.Length == 2 && changes[1].Kind == ChangeKind.Gained && changes[1].Least == 1);
        using Tooltip held = world.TooltipOf(world.Run(chill).Handle);
        Expect(held.Text("text") == "Slows to 0.5 at level 1.");
    }

    static void Saves(Rules rules)
    {
        using var world = new World(rules);
        Entity mage = world.Spawn("Mage");
        using Rules lacking = Load(Text.Replace("Speed", "Pace"));
        using Rules patched = Load(Text.Replace("Speed", "Pace").Replace("Pace = {}", "Pace = { was = ['Speed'] }"));
        Fails(Status.BadSnapshot, () => World.Restore(patched, world.Snapshot()));
        Expect(Fails(Status.NotMigrated, () => world.Reload(lacking)).Details.Contains("\"name\":\"Speed\""));

        using World migrated = World.Migrate(patched, world.Snapshot());
        Expect(migrated.Get(mage, rules.AttributeId("Speed")) == 600 && migrated.Migration().Contains("renamed"));
        migrated.ImportEntities(world.ExportEntities(new[] { mage }));
        Expect(migrated.Imported()[0] == new Entity(1) && migrated.EntityCount == 2);
        world.Reload(patched);
        Expect(world.Get(mage, "Pace") == 600 && rules.AttributeId("Mana") == patched.AttributeId("Mana"));
    }

    static void Rollback(Rules rules)
    {
        using var world = new World(rules);
        using var feed = new Feed();
        using var recorder = new Recorder(world);
        Checkpoint start = world.Checkpoint();
        world.Spawn("Mage");
        world.Step();
        feed.Push(world);
        world.Rewind(start);
        world.Attach(new byte[] { 7 });
        world.Step();
        feed.Push(world);
        feed.Confirm(1);
        recorder.RecordConfirmed(feed);
        feed.Poll();
        Notice[] told = feed.Notices();
        Expect(told.Length == 2 && told[0].Id == told[1].Id && told[1].Status == NoticeStatus.Cancelled);

        world.Step();
        Fails(Status.NotRecorded, () => recorder.FinishWith(world));
        recorder.Finish();
        using var player = new Player(recorder.Bytes(), rules);
        Expect(player.Step() && player.World.Attachment()[0] == 7 && player.World.EntityCount == 0 && !player.Step());
        player.Seek(0);
        Expect(player.VerifyToEnd().LastTick == 1);
    }

    static void Mistakes(Rules rules)
    {
        Expect(Fails(Status.BadRules, () => Rules.Parse("attribute.Health.bse = 1")).Message.Contains("rules.toml:1"));
        var world = new World(rules);
        Expect(Fails(Status.UnknownName, () => world.Get(default, "Helth")).Message.Contains("did you mean"));
        Fails(Status.BadCommand, () => world.Run(default));
        Fails(Status.BadCheckpoint, () => world.Rewind(default));
        Fails(Status.BadArgument, () => _ = (Num)float.NaN);
        Throws<ArgumentException>(() => world.Find("a\0b"));
        Throws<ArgumentException>(() => world.Find("\ud800"));
        Throws<ArgumentNullException>(() => new World(null!));
        Expect(world.Run(Command.Apply(default(EffectId), default).Stacks(1)).Reason == Reason.UnknownName);

        var server = new Server(world);
        WorldView view = server.World;
        Throws<ObjectDisposedException>(() => world.Step());
        world.Dispose();
        Expect(view.Tick == 0);
        server.Dispose();
        server.Dispose();
        Throws<ObjectDisposedException>(() => _ = view.Tick);

        using Rules throwing = Load(Text, _ => throw new InvalidOperationException());
        using var lost = new World(throwing);
        Entity mage = lost.Spawn("Mage");
        Expect(Fails(Status.FunctionFailed, () => lost.Run(Command.Apply("Arrow", mage))).InnerException is InvalidOperationException);
        Fails(Status.Poisoned, () => lost.Step());
    }

    static void Permissions(Rules rules)
    {
        using var server = Server.WithKey(new World(rules), new byte[32], new ServerLimits { Undecided = 2 });
        Entity mage = server.Run(Command.Spawn("Mage")).Entity;
        ClientId id = server.Join();
        server.Step();
        server.Poll();
        using Client client = Client.Join(rules, server.Message(0));
        Command hurt = Command.Add("Health", mage, -1);
        Expect(client.PredictAfter(default, hurt).Rejection == Rejection.Parent);
        Expect(!client.PredictAfter(client.Request(hurt).Key, hurt).Rejected && client.Request(hurt).Rejection == Rejection.TooMany);
        server.Receive(id, client.Message());
        Throws<InvalidOperationException>(() => server.StepWith((in Request request, ReadOnlySpan<Detail> details) =>
            request.Action == ActionKind.Add && details.IsEmpty && server.World.Get(request.Target, "Health") == 100
                ? true
                : throw new InvalidOperationException()));
        Expect(server.World.Tick == 2 && server.World.Get(mage, "Health") == 99);
    }

    static void NoGarbage(Rules rules)
    {
        using var world = new World(rules);
        using var feed = new Feed();
        using var recorder = new Recorder(world);
        var (events, effects, notices, bytes) = (new Buffer<Event>(), new Buffer<ActiveEffect>(), new Buffer<Notice>(), new Buffer<byte>());
        Entity mage = world.Spawn("Mage");
        AttributeId speed = rules.AttributeId("Speed");
        long before = 0, seen = 0;
        for (int tick = 0; tick < 300; tick++)
        {
            if (tick == 100) before = GC.GetAllocatedBytesForCurrentThread();
            Checkpoint saved = world.Checkpoint();
            world.Run(Command.Despawn(mage));
            world.Rewind(saved);
            world.Run(Command.Apply("Chill", mage).By(mage).Data("Factor", (Num)0.99f));
            world.Run(Command.Activate("Bolt", mage));
            world.Run(Command.ApplySpec(world.MakeSpec(Command.Spec("Arrow", mage), bytes), mage));
            world.Step();
            recorder.Record(world);
            feed.Push(world);
            feed.Confirm(world.Tick);
            feed.Poll();
            foreach (ref readonly Event happened in world.Events(events))
            {
                if (happened.Is(out AttributeChangedEvent changed) && changed.Attribute == speed) seen++;
            }
            Expect(feed.Notices(notices).Length > 0 && world.Effects(mage, effects).Length > 0);
            Expect(world.Get(mage, speed) == world.Get(mage, "Speed") && world.HasTag(mage, "State.Slow"));
        }
        Expect(GC.GetAllocatedBytesForCurrentThread() == before && seen >= 300);
        GC.KeepAlive(world.Events());
        Expect(GC.GetAllocatedBytesForCurrentThread() > before);
    }

    public static void Run()
    {
        using Rules rules = Load(Text);
        Reading(rules);
        Showing(rules);
        Saves(rules);
        Rollback(rules);
        Mistakes(rules);
        Permissions(rules);
        NoGarbage(rules);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine("the tour is over");
    }
}
