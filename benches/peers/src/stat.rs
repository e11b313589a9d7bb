//! `game_stat`: a list of float modifiers for each value, without timers or dependencies.
//!
//! Its best form: modifiers inline, one array for each attribute, and the timetable for free.

use std::hint::black_box;

use game_stat::prelude::{Stat, StatModifier, StatModifierHandle};
use tickwright_workloads::Workload;
use tickwright_workloads::plan::{
    ATTACK, ATTRIBUTES, BONUS, BUFF_READINGS, BUFFS, Change, HEALTH, Plan, STRENGTH, Style,
};

use crate::peer::Peer;
use crate::status::Status;

type Columns = [Vec<Stat<2>>; 8];

pub struct GameStat {
    plan: Plan,
    columns: Columns,
    statuses: Vec<Status>,
    /// A modifier lasts while its handle does.
    handles: Vec<[Option<StatModifierHandle>; 4]>,
}

impl Peer for GameStat {
    /// The handles are left out: a copy of one would keep its modifier alive. So this could not be restored.
    type Saved = (Columns, Vec<Status>);

    fn spawn(plan: Plan) -> Self {
        Self {
            plan,
            columns: ATTRIBUTES.map(|(_, base)| vec![Stat::from(base); plan.size]),
            statuses: Status::of_all(plan),
            handles: vec![Default::default(); plan.size],
        }
    }

    fn tick(&mut self, tick: u64) {
        let [health, strength] = self.columns.get_disjoint_mut([HEALTH, STRENGTH]).unwrap();
        match self.plan.style {
            Style::Bare => self.plan.hurt(tick).for_each(|member| health[member].base_value -= 1.0),
            Style::Game => self.plan.hurt(tick).for_each(|member| {
                health[member].base_value -= strength[self.plan.poisoner(member)].value() / 10.0;
                self.statuses[member].hurt_to(health[member].base_value);
            }),
        }
        for (buff, (attribute, change)) in BUFFS.into_iter().enumerate() {
            let modifier = match change {
                Change::Add(amount) => StatModifier::Flat(amount as f32),
                Change::Multiply(factor) => StatModifier::PercentMultiply(factor),
            };
            for member in self.plan.buffed(tick, buff) {
                let handle = &mut self.handles[member][buff];
                *handle = None;
                *handle = Some(self.columns[attribute][member].add_modifier(modifier));
                self.statuses.get_mut(member).into_iter().for_each(|status| status.renew(buff));
            }
        }
    }

    fn values(&self, member: usize) -> [f64; 8] {
        self.statuses.get(member).into_iter().for_each(Status::check);
        // `value` is cached, and misses a change of the base.
        let value = |stat: &Stat<2>| stat.value_with_base(stat.base_value).into();
        self.columns.each_ref().map(|column| value(&column[member]))
    }

    fn save(&mut self, saved: &mut Self::Saved) {
        saved.0.clone_from(&self.columns);
        saved.1.clone_from(&self.statuses);
    }
}

/// The `buff` workload.
pub struct Buff {
    attack: Stat<2>,
    surplus: i64,
}

impl Buff {
    pub fn new() -> Self {
        Self { attack: ATTRIBUTES[ATTACK].1.into(), surplus: 0 }
    }
}

impl Workload for Buff {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            let attack = black_box(&mut self.attack);
            let handle = attack.add_modifier(StatModifier::Flat(BONUS as f32));
            self.surplus += attack.value() as i64;
            drop(handle);
            self.surplus += attack.value() as i64 - BUFF_READINGS;
        }
    }

    fn check(&mut self) {
        assert_eq!(self.surplus, 0);
    }
}
