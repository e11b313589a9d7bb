//! Work whose cost could grow faster than the job. Each takes the size of the thing that grows.

use std::hint::black_box;

use tickwright::{
    ArchetypeId, AttributeId, Command, ComponentId, EffectId, EventKind, Rules, TagId, World,
};

use super::Workload;
use super::bench::Bench;

const BRIEF: &str = r#"
attribute = { Power.base = 0, Might.base = 2 }
effect.Brief = { duration = 1, modifiers = [{ attribute = "Power", add = 1 }] }
effect.Live = { duration = 1, modifiers = [{ attribute = "Power", add = "target.Might / 2" }] }
effect.Grouped = { duration = 1, modifiers = [{ attribute = "Power", add = "level", group = "Aura" }] }
"#;

const FOLLOW: &str = r#"
attribute.Power.base = 0
effect.Follow = { duration = "infinite", modifiers = [{ attribute = "Power", add = "source.Power + 1" }] }
"#;

/// How many of a world's entities listen, or receive a component.
const FEW: usize = 10;

pub(crate) fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Applies so many effects to one entity, and lets them expire.
pub fn effects_on_one(size: usize) -> impl Workload {
    expiring("Brief", 1, size)
}

/// As [`effects_on_one`], with modifiers that follow another attribute.
pub fn live_effects_on_one(size: usize) -> impl Workload {
    expiring("Live", 1, size)
}

/// As [`effects_on_one`], with modifiers of one group, so that only the strongest counts.
pub fn grouped_effects_on_one(size: usize) -> impl Workload {
    let mut bench = Bench::new(BRIEF);
    let grouped: EffectId = bench.id("Grouped");
    let entity = bench.spawn(Command::spawn_plain(), 1)[0];
    bench.repeat(move |bench, _| {
        scattered(size)
            .for_each(|level| bench.run(Command::apply(grouped, entity).level(level as i32)));
        bench.expect(entity, "Power", size as i32 - 1);
        assert_eq!(bench.step(EventKind::EffectRemoved), size);
        bench.expect(entity, "Power", 0);
    })
}

/// Applies so many live effects to one entity, and removes them in another order.
pub fn effects_taken_at_random(size: usize) -> impl Workload {
    let mut bench = Bench::new(BRIEF);
    let live: EffectId = bench.id("Live");
    let entity = bench.spawn(Command::spawn_plain(), 1)[0];
    bench.repeat(move |bench, _| {
        let apply = |_| bench.world.run(Command::apply(live, entity)).unwrap().handle().unwrap();
        let handles: Vec<_> = (0..size).map(apply).collect();
        bench.expect(entity, "Power", size as i32);
        scattered(size).for_each(|place| bench.run(Command::remove_instance(handles[place])));
        assert_eq!(bench.step(EventKind::EffectRemoved), size);
        bench.expect(entity, "Power", 0);
    })
}

/// Each number below `size` once, in no simple order.
pub(crate) fn scattered(size: usize) -> impl Iterator<Item = usize> {
    const PRIME: usize = 7_639;
    (0..size).map(move |place| place * PRIME % size)
}

/// Applies an effect to so many entities, and lets them all expire on one tick.
pub fn expiries(size: usize) -> impl Workload {
    expiring("Brief", size, 1)
}

fn expiring(effect: &str, entities: usize, each: usize) -> impl Workload + use<> {
    let mut bench = Bench::new(BRIEF);
    let brief: EffectId = bench.id(effect);
    let all = bench.spawn(Command::spawn_plain(), entities);
    bench.repeat(move |bench, _| {
        for &entity in &all {
            (0..each).for_each(|_| bench.run(Command::apply(brief, entity)));
        }
        bench.expect(all[entities - 1], "Power", each as i32);
        assert_eq!(bench.step(EventKind::EffectRemoved), entities * each);
        bench.expect(all[entities - 1], "Power", 0);
    })
}

/// Changes the source of an aura that so many entities read live.
pub fn aura_change(size: usize) -> impl Workload {
    let mut bench = Bench::new(FOLLOW);
    let all = bench.spawn(Command::spawn_plain(), size + 1);
    all[1..].iter().for_each(|&reader| bench.run(Command::apply("Follow", reader).by(all[0])));
    bench.repeat(move |bench, number| {
        bench.run(Command::set("Power", all[0], number));
        assert_eq!(bench.step(EventKind::AttributeChanged), size + 1);
        bench.expect(all[size], "Power", number + 1);
    })
}

/// Spawns a source, gives its aura to so many entities, changes it, despawns it, and removes the aura.
pub fn aura_life(size: usize) -> impl Workload {
    let mut bench = Bench::new(FOLLOW);
    let follow: EffectId = bench.id("Follow");
    let readers = bench.spawn(Command::spawn_plain(), size);
    bench.repeat(move |bench, number| {
        let source = bench.spawn(Command::spawn_plain(), 1)[0];
        readers.iter().for_each(|&reader| bench.run(Command::apply(follow, reader).by(source)));
        bench.run(Command::set("Power", source, number));
        bench.run(Command::despawn(source));
        bench.expect(readers[size - 1], "Power", number + 1);
        readers.iter().for_each(|&reader| bench.run(Command::remove(follow, reader)));
        assert_eq!(bench.step(EventKind::AttributeChanged), 3 * size + 1);
    })
}

/// Changes the head of a chain of so many entities, each following the next younger one.
pub fn entity_chain(size: usize) -> impl Workload {
    let mut bench = Bench::new(FOLLOW);
    let all = bench.spawn(Command::spawn_plain(), size + 1);
    all.windows(2).rev().for_each(|pair| bench.run(Command::apply("Follow", pair[0]).by(pair[1])));
    bench.repeat(move |bench, number| {
        bench.run(Command::set("Power", all[size], number));
        assert_eq!(bench.step(EventKind::AttributeChanged), size + 1);
        bench.expect(all[0], "Power", number + size as i32);
    })
}

/// Changes the head of a chain of so many attributes of one entity.
pub fn attribute_chain(size: usize) -> impl Workload {
    let attributes = lines(size + 1, |n| format!("attribute.A{n}.base = 0\n"));
    let links =
        lines(size, |n| format!("{{ attribute = 'A{}', add = 'target.A{n} + 1' }},", n + 1));
    let mut bench = Bench::new(&format!(
        "{attributes}effect.Links = {{ duration = 'infinite', modifiers = [{links}] }}"
    ));
    let entity = bench.spawn(Command::spawn_plain(), 1)[0];
    bench.run(Command::apply("Links", entity));
    let last = format!("A{size}");
    bench.repeat(move |bench, number| {
        bench.run(Command::set("A0", entity, number));
        assert_eq!(bench.step(EventKind::AttributeChanged), size + 1);
        bench.expect(entity, &last, number + size as i32);
    })
}

/// Spawns, buffs and despawns a hundred small entities, under rules with so many tags and a tenth as many attributes.
pub fn wide_rules(size: usize) -> impl Workload {
    let tags = lines(size, |n| format!("'Kind{}.Tag{n}',", n % 10));
    let attributes = lines(size / 10, |n| format!("attribute.A{n}.base = 0\n"));
    let bench = Bench::new(&format!(
        r#"tags = [{tags}]
        {attributes}attribute.Power.base = 0
        archetype.Minion = {{ attributes = {{ A0 = 1, Power = 5 }}, tags = ["Kind0.Tag0"] }}
        [effect.Mark]
        duration = 5
        grants = ["Kind9.Tag9"]
        require = "has(target, Kind0)"
        modifiers = [{{ attribute = "Power", add = 1 }}]"#
    ));
    let (minion, mark): (ArchetypeId, EffectId) = (bench.id("Minion"), bench.id("Mark"));
    bench.repeat(move |bench, _| {
        let minions = bench.spawn(Command::spawn(minion), 100);
        minions.iter().for_each(|&entity| bench.run(Command::apply(mark, entity)));
        assert_eq!(bench.step(EventKind::TagAdded), 400);
        bench.expect(minions[99], "Power", 6);
        minions.iter().for_each(|&entity| bench.run(Command::despawn(entity)));
    })
}

/// Spawns a hundred entities with a timed effect, and despawns a hundred older ones, beside so many that stay.
pub fn spawns(size: usize) -> impl Workload {
    let mut bench = Bench::new(
        r#"attribute.Power.base = 0
        effect.Fuse = { duration = 1000000, modifiers = [{ attribute = "Power", add = 1 }] }
        archetype.Shot = { attributes = { Power = 1 }, effects = ["Fuse"] }"#,
    );
    let shot = Command::spawn(bench.id::<ArchetypeId>("Shot"));
    bench.spawn(Command::spawn_plain(), size);
    let mut shots = bench.spawn(shot.clone(), 100);
    bench.repeat(move |bench, _| {
        for old in std::mem::replace(&mut shots, bench.spawn(shot.clone(), 100)) {
            bench.run(Command::despawn(old));
        }
        assert_eq!(bench.step(EventKind::Despawned), 100);
        assert_eq!(bench.world.entity_count(), size + 100);
        bench.expect(shots[99], "Power", 2);
    })
}

/// Sends a message to one listener among so many entities.
pub fn send(size: usize) -> impl Workload {
    messages(size, false)
}

/// Broadcasts a message to ten listeners among so many entities.
pub fn broadcast(size: usize) -> impl Workload {
    messages(size, true)
}

/// Those who do not hear listen too, to another channel.
fn messages(size: usize, to_all: bool) -> impl Workload {
    let mut bench = Bench::new(
        r#"attribute.Heard.base = 0
        message."News.Kill".fields = []
        message.Weather.fields = []
        [effect.Ear]
        duration = "infinite"
        listen = [{ message = "News", match = "partial", do = [{ set = "Heard", add = 1 }] }]
        [effect.OtherEar]
        duration = "infinite"
        listen = [{ message = "Weather", do = [{ set = "Heard", add = 1 }] }]"#,
    );
    let all = bench.spawn(Command::spawn_plain(), size);
    for (place, &entity) in all.iter().enumerate() {
        let hears = place.is_multiple_of(size / FEW);
        bench.run(Command::apply(if hears { "Ear" } else { "OtherEar" }, entity));
    }
    let kill: TagId = bench.id("News.Kill");
    let (command, hearers) =
        if to_all { (Command::broadcast(kill), FEW) } else { (Command::send(kill, all[0]), 1) };
    let heard: AttributeId = bench.id("Heard");
    bench.repeat(move |bench, number| {
        bench.run(command.clone());
        assert_eq!(bench.step(EventKind::AttributeChanged), hearers);
        assert_eq!(bench.world.get(all[0], heard), Some(number.into()));
    })
}

/// Requests a component for ten among so many entities, and releases it.
pub fn request(size: usize) -> impl Workload {
    let mut bench = Bench::new(
        r#"attribute.Speed.base = 0
        effect.Lift = { duration = "infinite", modifiers = [{ attribute = "Speed", add = 50 }] }
        component.Wings.effects = ["Lift"]
        archetype.Hero.attributes = { Speed = 100 }
        archetype.Minion.attributes = { Speed = 80 }"#,
    );
    let (wings, hero): (ComponentId, ArchetypeId) = (bench.id("Wings"), bench.id("Hero"));
    let mut heroes = Vec::new();
    for _ in 0..FEW {
        bench.spawn(Command::spawn("Minion"), size / FEW - 1);
        heroes.extend(bench.spawn(Command::spawn(hero), 1));
    }
    bench.repeat(move |bench, _| {
        bench.run(Command::request(wings, hero));
        bench.expect(heroes[FEW - 1], "Speed", 150);
        bench.run(Command::release(wings, hero));
        assert_eq!(bench.step(EventKind::ComponentRemoved), FEW);
        bench.expect(heroes[FEW - 1], "Speed", 100);
    })
}

/// Loads rules with so many effects, each with tags, expressions, stacking and a hook that names another.
pub fn load(size: usize) -> impl Workload {
    let effects = lines(size, |n| {
        let (school, next) = (n % 20, (n + 1) % size);
        format!(
            r#"[effect.Spell{n}]
            tags = ["School{school}.Spell{n}"]
            duration = "2 + level"
            period = 1
            require = "not has(target, School{school})"
            modifiers = [{{ attribute = "Speed", add = "{n} + source.Attack * 0.5" }}]
            execute = [{{ attribute = "Health", add = "-max(1, source.Attack - target.Armor)" }}]
            stacking = {{ by = "source", limit = 3 }}
            on_expire = [{{ apply = "Spell{next}" }}]
            "#
        )
    });
    Load { text: super::plan::attribute_rules() + &effects, size }
}

struct Load {
    text: String,
    size: usize,
}

impl Workload for Load {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            let rules = Rules::parse(black_box(&self.text)).unwrap();
            assert_eq!(rules.ids::<EffectId>().len(), self.size);
        }
    }

    fn check(&mut self) {
        let mut bench = Bench { world: World::new(&Rules::parse(&self.text).unwrap()) };
        let (entity, last) = (bench.spawn(Command::spawn_plain(), 1)[0], self.size - 1);
        bench.run(Command::apply(format!("Spell{last}"), entity));
        bench.expect(entity, "Speed", 300 + last as i32 + 25);
    }
}
