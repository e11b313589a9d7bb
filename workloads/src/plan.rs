//! What every contestant does and must end with, free of any library's types.

use std::iter::StepBy;
use std::ops::Range;

/// Every entity's attributes and their bases. All results are whole, and exact in an `f32`.
pub const ATTRIBUTES: [(&str, i32); 8] = [
    ("Health", 16_000_000),
    ("Attack", 50),
    ("Speed", 300),
    ("Armor", 20),
    ("Mana", 200),
    ("Range", 500),
    ("Resist", 30),
    ("Strength", 10),
];
/// The place of Health in [`ATTRIBUTES`].
pub const HEALTH: usize = 0;
/// The place of Attack in [`ATTRIBUTES`].
pub const ATTACK: usize = 1;
/// The place of Speed in [`ATTRIBUTES`].
pub const SPEED: usize = 2;
/// The place of Strength in [`ATTRIBUTES`].
pub const STRENGTH: usize = 7;

/// What a buff does to its attribute.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// Adds to the base.
    Add(i32),
    /// Multiplies the sum.
    Multiply(f32),
}

/// Each member's four timed buffs: a place in [`ATTRIBUTES`], and the change.
pub const BUFFS: [(usize, Change); 4] = [
    (ATTACK, Change::Add(10)),
    (SPEED, Change::Add(20)),
    (ATTACK, Change::Multiply(1.5)),
    (SPEED, Change::Multiply(1.25)),
];

/// What the `buff` workload adds to Attack.
pub const BONUS: i32 = 10;
/// The two readings of one `buff` iteration, added up.
pub const BUFF_READINGS: i64 = 50 + BONUS as i64 + 50;

/// How many ticks a rollback goes back. It then simulates one more than that.
pub const ROLLBACK: u64 = 8;

/// The ticks over which the crowd's effects first land, and the life of a buff that churns.
const STAGGER: u64 = 100;
/// More ticks than any run takes.
const NEVER: u64 = 2_000_000_000;

/// How much happens in a tick of the crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Nothing is due.
    Idle,
    /// 4% of the crowd lose a buff and get it again; another 10% take damage.
    Churn,
    /// Everyone takes damage.
    AllFire,
}

/// How much the crowd's effects say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Numbers alone.
    Bare,
    /// As a game writes them. Damage is a tenth of the Strength of its [source](Plan::poisoner). A
    /// buff has a tag, grants another, and stacks. Each member has one more effect, which lasts
    /// until its Health is gone.
    Game,
}

/// The timetable of a crowd. Tick 0 has entities without effects; by [`Plan::READY`] each has them all.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// How much happens in a tick.
    pub pace: Pace,
    /// How much the effects say.
    pub style: Style,
    /// The number of entities.
    pub size: usize,
}

/// Some of a crowd, by their places in it.
pub type Members = StepBy<Range<usize>>;

impl Plan {
    /// The tick by which every buff has landed and, if it churns, been replaced once.
    pub const READY: u64 = 2 * STAGGER;

    /// The ticks that a buff lasts.
    pub fn duration(self) -> u64 {
        match self.pace {
            Pace::Churn => STAGGER,
            Pace::Idle | Pace::AllFire => NEVER,
        }
    }

    /// The ticks between two losses of Health.
    pub fn period(self) -> u64 {
        match self.pace {
            Pace::Idle => NEVER,
            Pace::Churn => 10,
            Pace::AllFire => 1,
        }
    }

    /// Who gets a buff at a tick, just after any earlier one of its kind has expired.
    pub fn buffed(self, tick: u64, buff: usize) -> Members {
        let phase = tick + STAGGER / 4 * buff as u64;
        self.every(STAGGER, phase, tick <= STAGGER || self.pace == Pace::Churn)
    }

    /// Who gets the periodic effect at a tick. Under churn nobody is hurt and buffed in the same tick.
    pub fn poisoned(self, tick: u64) -> Members {
        self.every(10, tick + 2, tick <= 10)
    }

    /// Who applies the periodic effect to a member: another member.
    pub fn poisoner(self, member: usize) -> usize {
        (member + 1) % self.size
    }

    /// Who loses Health at a tick, for contestants that have no timers.
    pub fn hurt(self, tick: u64) -> impl Iterator<Item = usize> {
        let due = match self.pace {
            Pace::Idle => self.every(1, 0, false),
            Pace::Churn => self.every(10, tick + 2, tick > 10),
            Pace::AllFire => self.every(1, 0, true),
        };
        due.filter(move |&member| tick > 10 || tick > Self::poisoned_at(member))
    }

    /// A member's values at a tick from [`Plan::READY`] on, in the order of [`ATTRIBUTES`].
    pub fn values(self, tick: u64, member: usize) -> [i32; 8] {
        let mut values = ATTRIBUTES.map(|(_, base)| base);
        values[HEALTH] -= ((tick - Self::poisoned_at(member)) / self.period()) as i32;
        values[ATTACK] = 90; // (50 + 10) × 1.5
        values[SPEED] = 400; // (300 + 20) × 1.25
        values
    }

    fn poisoned_at(member: usize) -> u64 {
        (member as u64 + 7) % 10 + 1
    }

    fn every(self, stride: u64, phase: u64, due: bool) -> Members {
        let end = if due { self.size } else { 0 };
        ((phase % stride) as usize..end).step_by(stride as usize)
    }
}

/// The Strength that the `dependent` workload sets in an iteration: never the one before.
pub fn strength(iteration: u64) -> i32 {
    11 + (iteration % 64) as i32
}

/// The readings of so many `dependent` iterations, added up. Attack is 50 + 2 × Strength, and Armor 20 + 3 × Strength.
pub fn dependent_readings(iterations: u64) -> i64 {
    let sum = |n| (0..n).map(|i| 70 + 5 * i64::from(strength(i))).sum::<i64>();
    (iterations / 64) as i64 * sum(64) + sum(iterations % 64)
}

/// [`ATTRIBUTES`] as rules, at one tick a second so that times read as ticks.
pub(crate) fn attribute_rules() -> String {
    let lines = ATTRIBUTES.map(|(name, base)| format!("{name} = {{ base = {base} }}\n"));
    format!("tick_rate = 1\n[attribute]\n{}", lines.concat())
}
