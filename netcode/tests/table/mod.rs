//! A small game, and machines that play it over a seeded bad network.

#![allow(dead_code, reason = "each test file uses a part")]

use std::collections::BTreeMap;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Serialize};
use tickwright::{Action, Command, Entity, Event, EventId, Rules, Spec, Status, World};
use tickwright_ggrs::{Game, Halt, Progress, Session, SessionBuilder};

pub const RULES: &str = r#"
attribute = { Health.base = 1000, Speed.base = 10, Gold.base = 0 }
archetype.Hero = { attributes = { Health = 1000, Speed = 10, Gold = 0 }, abilities = ["Curse"] }
archetype.Wisp = {}
effect.Arrow = { chance = 0.7, execute = [{ attribute = "Health", add = "-snapshot(source.Speed)" }] }
ability.Curse = { cooldown = 0.1, script = [{ wait = 0.05 }, { apply = "Cursed" }, { cue = "Loose" }] }

[effect.Cursed]
duration = 0.2
period = 0.05
cues = ["Aura"]
execute = [{ attribute = "Health", add = "-5 * random()" }]
"#;

/// Its variants differ in width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Move {
    #[default]
    Stand,
    Curse(u8),
    Shoot {
        at: u64,
    },
    Summon,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brawl {
    pub arrows: Vec<(u64, Spec, Entity)>,
    /// How many events it has heard.
    pub heard: usize,
    pub wisp: Option<Entity>,
    /// For each player, how many ticks went without them.
    pub absences: Vec<u64>,
    pub last_tick: u64,
    /// At this tick, this machine alone changes the world, or else its own state.
    #[serde(skip)]
    pub cheat: Option<(u64, bool)>,
}

pub fn hero(player: usize) -> Entity {
    Entity::from_bits(player as u64)
}

impl Game for Brawl {
    type Input = Move;

    fn tick(&mut self, world: &mut World, inputs: &[Option<Move>]) {
        let now = world.tick() + 1;
        for (_, arrow, at) in self.arrows.extract_if(.., |arrow| arrow.0 == now) {
            _ = world.run(Command::apply_spec(arrow, at));
        }
        for (player, input) in inputs.iter().enumerate() {
            let (me, foe) = (hero(player), |at: u64| hero(at as usize % inputs.len()));
            match *input {
                None => self.absences[player] += 1,
                Some(Move::Stand) => {}
                Some(Move::Curse(at)) => {
                    _ = world.run(Command::activate("Curse", me).on(foe(at.into())))
                }
                Some(Move::Shoot { at }) => {
                    let arrow = world.make_spec(Command::spec("Arrow", me)).unwrap();
                    self.arrows.push((now + 3, arrow, foe(at)));
                }
                Some(Move::Summon) => match self.wisp.take() {
                    Some(wisp) => _ = world.run(Command::despawn(wisp)).unwrap(),
                    None => self.wisp = world.spawn("Wisp").ok(),
                },
            }
        }
        match self.cheat.filter(|cheat| cheat.0 == now) {
            Some((_, true)) => _ = world.run(Command::add("Speed", hero(0), 1)),
            Some((_, false)) => self.absences[0] += 1,
            None => {}
        }
    }

    fn hear(&mut self, world: &World, events: &[Event]) {
        self.heard += events.len();
        for event in events {
            if let Event::CueExecuted { entity: Some(at), source: Some(by), .. } = *event {
                let arrow = world.make_spec(Command::spec("Arrow", by)).unwrap();
                self.arrows.push((world.tick() + 5, arrow, at));
            }
        }
    }

    fn allows(&self, _: &World, player: usize, command: &Command) -> bool {
        matches!(command.action(), Action::Add { .. } | Action::Spawn { .. })
            && command.target().is_none_or(|target| target == hero(player))
    }

    fn is_over(&self, world: &World) -> bool {
        world.tick() >= self.last_tick
    }
}

pub fn start(players: usize, last_tick: u64) -> (World, Brawl) {
    let mut world = World::builder(&Rules::parse(RULES).unwrap()).seed(7).build();
    (0..players).for_each(|_| _ = world.spawn("Hero").unwrap());
    let absences = vec![0; players];
    (world, Brawl { arrows: Vec::new(), heard: 0, wisp: None, absences, last_tick, cheat: None })
}

pub fn builder(players: usize, last_tick: u64) -> SessionBuilder<Brawl> {
    let (world, game) = start(players, last_tick);
    Session::builder(world, game)
}

/// What a player does when the world is at a tick. It is held for two.
pub fn script(player: usize, tick: u64) -> Move {
    let roll = ChaCha8Rng::seed_from_u64(tick / 2 * 64 + player as u64).next_u64();
    match roll % 10 {
        0 | 1 => Move::Curse((roll >> 8) as u8),
        2 => Move::Shoot { at: roll >> 40 },
        3 => Move::Summon,
        _ => Move::Stand,
    }
}

pub fn coin(player: usize) -> Command {
    Command::add("Gold", hero(player), 1)
}

pub struct Machine {
    pub session: Session<Brawl>,
    pub result: Result<Progress, Halt>,
    pub confirmed: Vec<(u64, Event)>,
    pub undecided: BTreeMap<EventId, u64>,
    pub cancelled: usize,
    /// The tick of the last state that it was sent.
    pub restored: Option<u64>,
    /// How often it was asked for an input.
    pub asked: u64,
    /// The call at which it first halted.
    pub halted_at: Option<u64>,
    /// It neither runs nor hears.
    pub is_down: bool,
}

impl Machine {
    pub fn new(session: Session<Brawl>) -> Self {
        Self {
            session,
            result: Ok(Progress::Gathering),
            confirmed: Vec::new(),
            undecided: BTreeMap::new(),
            cancelled: 0,
            restored: None,
            asked: 0,
            halted_at: None,
            is_down: false,
        }
    }

    fn advance(&mut self, now: u64) {
        let mut before = self.session.confirmed_tick();
        self.result = self.session.advance(|player, world, _| {
            self.asked += 1;
            script(player, world.tick())
        });
        if self.result == Ok(Progress::Restored) {
            assert_eq!(self.undecided, BTreeMap::new());
            before = self.session.confirmed_tick();
            (self.restored, self.confirmed) = (Some(before), Vec::new());
        }
        let frames = self.session.confirmed_frames().iter().map(|frame| frame.tick());
        assert!(frames.eq(before + 1..=self.session.confirmed_tick()));
        self.halted_at = self.halted_at.or(self.result.is_err().then_some(now));
        for notice in self.session.notices() {
            if notice.status == Status::Predicted {
                assert_eq!(self.undecided.insert(notice.id, notice.tick), None);
                continue;
            }
            assert_eq!(self.undecided.remove(&notice.id), Some(notice.tick), "{notice:?}");
            match notice.status {
                Status::Confirmed => self.confirmed.push((notice.tick, notice.event)),
                _ => self.cancelled += 1,
            }
        }
    }

    pub fn gold(&self, player: usize) -> i32 {
        self.session.world().get(hero(player), "Gold").unwrap().to_int()
    }
}

pub struct Table {
    pub machines: Vec<Machine>,
    pub now: u64,
    /// Each packet takes this many ticks, and up to as many again.
    pub latency: u64,
    /// In a hundred. As many again arrive twice.
    pub loss: u64,
    /// Pairs of sender and receiver between which everything is lost.
    pub cut: Vec<(usize, usize)>,
    in_flight: Vec<(u64, usize, usize, Vec<u8>)>,
    dice: ChaCha8Rng,
}

impl Table {
    pub fn new(seed: u64, sessions: impl IntoIterator<Item = Session<Brawl>>) -> Self {
        let (machines, dice) =
            (sessions.into_iter().map(Machine::new).collect(), ChaCha8Rng::seed_from_u64(seed));
        Self {
            machines,
            now: 0,
            latency: 3,
            loss: 20,
            cut: Vec::new(),
            in_flight: Vec::new(),
            dice,
        }
    }

    /// One player on each machine.
    pub fn of(
        seed: u64,
        players: usize,
        last_tick: u64,
        options: impl Fn(usize, SessionBuilder<Brawl>) -> SessionBuilder<Brawl>,
    ) -> Self {
        let machines: Vec<_> = (0..players).collect();
        let session = |me| options(me, builder(players, last_tick)).play(&machines, me).unwrap();
        Self::new(seed, (0..players).map(session))
    }

    pub fn tick(&mut self) {
        self.now += 1;
        assert!(self.now < 20_000, "stuck: {:?}", self.sessions());
        for (_, from, to, packet) in self.in_flight.extract_if(.., |it| it.0 <= self.now) {
            if let Some(machine) = self.machines.get_mut(to).filter(|it| !it.is_down)
                && !self.cut.contains(&(from, to))
            {
                machine.session.receive(from, &packet);
            }
        }
        for (from, machine) in self.machines.iter_mut().enumerate().filter(|it| !it.1.is_down) {
            machine.advance(self.now);
            for (to, packet) in machine.session.packets() {
                assert!(packet.len() <= 1200);
                let roll = self.dice.next_u64() % 100;
                for _ in 0..u64::from(roll >= self.loss) + u64::from(roll >= 100 - self.loss) {
                    let arrival =
                        self.now + self.latency + self.dice.next_u64() % (self.latency + 1);
                    self.in_flight.push((arrival, from, to, packet.clone()));
                }
            }
        }
    }

    fn sessions(&self) -> Vec<(&Session<Brawl>, &Result<Progress, Halt>)> {
        self.machines.iter().map(|machine| (&machine.session, &machine.result)).collect()
    }

    pub fn wait(&mut self, calls: u64) {
        (0..calls).for_each(|_| self.tick());
    }

    pub fn until(&mut self, is_done: impl Fn(&[Machine]) -> bool) {
        while !is_done(&self.machines) {
            self.tick();
        }
    }

    /// Until the first machine's world is at this tick.
    pub fn play_to(&mut self, tick: u64) {
        self.until(|machines| machines[0].session.world().tick() >= tick);
    }

    /// Until every machine is done, one way or another.
    pub fn play_out(&mut self) {
        let is_done = |it: &Machine| it.is_down || matches!(it.result, Ok(Progress::Over) | Err(_));
        self.until(|machines| machines.iter().all(is_done));
    }

    /// Plays to the end, where these machines must have the same state and have confirmed the same events.
    pub fn agree(&mut self, machines: impl IntoIterator<Item = usize>) -> &Machine {
        self.play_out();
        let machines: Vec<_> = machines.into_iter().map(|number| &self.machines[number]).collect();
        for machine in &machines {
            assert_eq!(machine.result, Ok(Progress::Over));
            assert_eq!(machine.session.world().checksum(), machines[0].session.world().checksum());
            assert_eq!(machine.session.game(), machines[0].session.game());
            let since = machine.restored.max(machines[0].restored).unwrap_or(0);
            let [ours, first] =
                [machine, &machines[0]].map(|it| it.confirmed.iter().filter(|it| it.0 > since));
            assert!(ours.eq(first));
            assert_eq!(machine.undecided, BTreeMap::new());
        }
        machines[0]
    }
}

/// The match with no network and no session.
pub fn undisturbed(players: usize, last_tick: u64, delay: u64) -> (u64, Brawl, Vec<(u64, Event)>) {
    let ((mut world, mut game), mut events) = (start(players, last_tick), Vec::new());
    for tick in 0..last_tick {
        let input =
            |player| Some(tick.checked_sub(delay).map_or(Move::Stand, |at| script(player, at)));
        let before_the_match = world.open_frame().events().len();
        game.tick(&mut world, &(0..players).map(input).collect::<Vec<_>>());
        let frame = world.step().clone();
        game.hear(&world, &frame.events()[before_the_match..]);
        events.extend(frame.events().iter().map(|event| (tick + 1, event.clone())));
    }
    (world.checksum(), game, events)
}

pub fn assert_undisturbed(machine: &Machine, delay: u64) {
    let game = machine.session.game();
    let (checksum, expected, events) = undisturbed(game.absences.len(), game.last_tick, delay);
    assert_eq!((machine.session.world().checksum(), game), (checksum, &expected));
    assert!(machine.confirmed == events);
}
