//! Work on links and their lists. Each takes the size of the thing that grows.

use tickwright::{AbilityId, AttributeId, Command, Entity, EventKind, LinkId};

use super::{Workload, bench::Bench, growth::scattered};

const RULES: &str = r#"
attribute = { Attack.base = 20, MinionPower.base = 0 }
link = { Owner.gone = "despawn", Pile = {} }
archetype.Witch.attributes = { MinionPower = 0 }
archetype.Zombie = { attributes = { Attack = 20 }, effects = ["Bound"] }
archetype.Card = {}

[effect.Bound]
duration = "infinite"
modifiers = [{ attribute = "Attack", multiply = "1 + target.Owner.MinionPower" }]

[ability.Draw]
accepts = true
script = [{ link = "Pile", to = "outer", on = "linked(source, Pile)", take = 1 }]

[ability.Raise]
script = [{ repeat = 100, do = [{ summon = "Zombie", links = { Owner = "source" } }] }]
"#;

const OWNERS: usize = 100;

/// Changes each of 100 owners, which so many minions follow live.
pub fn minions(size: usize) -> impl Workload {
    let mut bench = Bench::new(RULES);
    let power: AttributeId = bench.id("MinionPower");
    let owners = bench.spawn(Command::spawn("Witch"), OWNERS);
    let raise = |place| Command::spawn("Zombie").linked("Owner", owners[place % OWNERS]);
    let last = (0..size).map(|place| bench.spawn(raise(place), 1)[0]).last().unwrap();
    bench.repeat(move |bench, number| {
        owners.iter().for_each(|&owner| bench.run(Command::set(power, owner, number)));
        assert_eq!(bench.step(EventKind::AttributeChanged), OWNERS + size);
        bench.expect(last, "Attack", 20 * (1 + number));
    })
}

/// The rules summon so many minions, a hundred at a time, which then go with their owner.
pub fn summons(size: usize) -> impl Workload {
    Bench::new(RULES).repeat(move |bench, _| {
        let witch = bench.spawn(Command::spawn("Witch"), 1)[0];
        bench.run(Command::grant("Raise", witch));
        (0..size / 100).for_each(|_| bench.run(Command::activate("Raise", witch)));
        bench.run(Command::despawn(witch));
        assert_eq!(bench.step(EventKind::Despawned), size + 1);
    })
}

/// Two piles, and the cards, which are all in the first.
fn piles(size: usize) -> (Bench, LinkId, Vec<Entity>, Vec<Entity>) {
    let mut bench = Bench::new(RULES);
    let (pile, piles) = (bench.id("Pile"), bench.spawn(Command::spawn("Card"), 2));
    let cards = bench.spawn(Command::spawn("Card").linked(pile, piles[0]), size);
    (bench, pile, piles, cards)
}

/// Moves each member of a list to another, in no simple order, and to both of its ends.
pub fn relink(size: usize) -> impl Workload {
    let (bench, pile, piles, cards) = piles(size);
    bench.repeat(move |bench, number| {
        let to = piles[number as usize % 2];
        for place in scattered(size) {
            let link = Command::link(pile, cards[place], to);
            bench.run(if place % 2 == 0 { link } else { link.first() });
        }
        assert_eq!(bench.step(EventKind::LinkChanged), size);
        assert_eq!(bench.world.linked(to, pile).len(), size);
    })
}

/// The rules draw every card of a pile, one at a time.
pub fn draw(size: usize) -> impl Workload {
    let (mut bench, pile, piles, cards) = piles(size);
    piles.iter().for_each(|&it| bench.run(Command::grant("Draw", it)));
    let draw: AbilityId = bench.id("Draw");
    bench.repeat(move |bench, number| {
        let [from, to] = [number + 1, number].map(|it| piles[it as usize % 2]);
        (0..size).for_each(|_| bench.run(Command::activate(draw, from).on(to)));
        assert_eq!(bench.step(EventKind::LinkChanged), size);
        assert_eq!(bench.world.linked(to, pile).next_back(), cards.last().copied());
    })
}

/// Shuffles a list.
pub fn shuffle(size: usize) -> impl Workload {
    let (bench, pile, piles, _) = piles(size);
    bench.repeat(move |bench, _| {
        let top = |bench: &Bench| bench.world.linked(piles[0], pile).take(10).collect::<Vec<_>>();
        let before = top(bench);
        bench.run(Command::shuffle(pile, piles[0]));
        assert_eq!(bench.step(EventKind::LinkChanged), 0);
        assert_ne!(top(bench), before);
    })
}
