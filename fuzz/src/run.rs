//! One numbered run: played straight, and now and then with rewinds and snapshots too.

use std::collections::BTreeSet;

use tickwright::{AnyId, Suite};

use crate::{
    dice::Dice,
    fault::Fault,
    game::{Game, disagrees},
    player::Player,
    repertoire::Repertoire,
    step::Script,
};

/// Testing with rewinds and snapshots costs many straight runs, so one run in so many has it...
const REWOUND_SHARE: usize = 16;
/// ...for so many ticks.
const REWOUND_TICKS: u64 = 200;

/// A run that has been played.
pub struct Run {
    pub number: u64,
    pub script: Script,
    pub ticks: u64,
    pub reached: BTreeSet<AnyId>,
    pub fault: Option<Fault>,
}

impl Run {
    pub fn play(suite: &Suite, repertoire: &Repertoire, seed: u64, number: u64) -> Self {
        let mut dice = Dice::new(seed, number);
        let is_rewound = dice.one_in(REWOUND_SHARE) || number == 0;
        let Game { world, script, seen, .. } = Player::new(suite, repertoire, dice).play();
        let (ticks, reached) = (world.tick(), seen.reached);
        let run = Self { number, script, ticks, reached, fault: seen.fault };
        let opening =
            (is_rewound && run.fault.is_none()).then(|| run.script.opening(REWOUND_TICKS));
        match opening.filter(|opening| disagrees(suite, opening)) {
            Some(script) => Self { script, fault: Some(Fault::Disagreement), ..run },
            None => run,
        }
    }
}
