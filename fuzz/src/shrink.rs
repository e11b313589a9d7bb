//! Makes a script as short and plain as it can be while it shows the same fault.

use std::collections::BTreeSet;

use tickwright::{LinkId, Num, Suite};

use crate::{
    fault::Fault,
    game::{Game, disagrees},
    step::{Actor, Script, Step, Verb},
};

/// A count and not a time, so that the result is the same on every machine.
const MOST_TRIALS: usize = 5_000;

pub fn shrink(suite: &Suite, script: Script, fault: &Fault) -> Script {
    let mut shrinker = Shrinker { suite, fault, best: script, trials: 0 };
    shrinker.consider(Script { seed: 0, ..shrinker.best.clone() });
    loop {
        let before = shrinker.best.clone();
        shrinker.drop_steps();
        shrinker.merge_actors();
        // A plain spawn would lack the links of a copy.
        if suite.rules().ids::<LinkId>().next().is_none() {
            shrinker.spawn_for_imports();
        }
        shrinker.join_waits();
        shrinker.simplify_steps();
        if shrinker.best == before {
            return before;
        }
    }
}

struct Shrinker<'a> {
    suite: &'a Suite,
    fault: &'a Fault,
    best: Script,
    trials: usize,
}

impl Shrinker<'_> {
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<Step>)) -> bool {
        let mut script = self.best.clone();
        edit(&mut script.steps);
        drop_the_unspawned(&mut script.steps);
        self.consider(script)
    }

    /// Keeps a script if the fault is still there.
    fn consider(&mut self, script: Script) -> bool {
        if self.trials == MOST_TRIALS {
            return false;
        }
        self.trials += 1;
        let faulty = if *self.fault == Fault::Disagreement {
            disagrees(self.suite, &script).then_some(script)
        } else {
            let game = Game::of(self.suite, &script);
            (game.seen.fault.as_ref() == Some(self.fault)).then_some(game.script)
        };
        faulty.map(|script| self.best = script).is_some()
    }

    /// Halves first, and single steps last.
    fn drop_steps(&mut self) {
        let mut size = self.best.steps.len().div_ceil(2);
        while size > 0 {
            let mut start = 0;
            while start < self.best.steps.len() {
                let end = (start + size).min(self.best.steps.len());
                if !self.attempt(|steps| drop(steps.drain(start..end))) {
                    start = end;
                }
            }
            // Two steps that undo each other go only together.
            size = if size == 3 { 2 } else { size / 2 };
        }
    }

    /// Lets one entity play another's part too.
    fn merge_actors(&mut self) {
        let cast = self.best.cast();
        for &gone in cast.iter().rev() {
            for &kept in cast.iter().filter(|&&kept| kept != gone) {
                let left = self.best.cast();
                // A link to one archetype may make no sense with another.
                let is_linked = || {
                    self.best.steps.iter().any(|step| {
                        step.links.iter().any(|it| it.1 == gone)
                            || matches!(step.verb, Verb::Link(_) | Verb::Unlink(_))
                                && step.on == Some(gone)
                    })
                };
                let fits = self.best.archetype(gone) == self.best.archetype(kept) || !is_linked();
                if left.contains(&gone) && left.contains(&kept) && fits {
                    self.attempt(|steps| recast(steps, gone, kept));
                }
            }
        }
    }

    /// Leaves an import only where new entities would not do.
    fn spawn_for_imports(&mut self) {
        for place in (0..self.best.steps.len()).rev() {
            if let Some(step) = self.best.steps.get(place).filter(|it| it.verb == Verb::Import) {
                let spawn = |copy| Step::on(Verb::Spawn(self.best.archetype(copy)), copy);
                let spawns: Vec<_> = step.newcomers().map(spawn).collect();
                self.attempt(|steps| drop(steps.splice(place..=place, spawns)));
            }
        }
    }

    fn join_waits(&mut self) {
        for place in (1..self.best.steps.len()).rev() {
            if let Some([first, second]) = self.best.steps.get(place - 1..=place)
                && let (Verb::Wait(first), Verb::Wait(second)) = (first.verb, second.verb)
            {
                self.attempt(|steps| {
                    steps[place - 1].verb = Verb::Wait(first + second);
                    steps.remove(place);
                });
            }
        }
    }

    fn simplify_steps(&mut self) {
        let mut place = 0;
        while let Some(step) = self.best.steps.get(place) {
            if !plainer(step).into_iter().any(|step| self.attempt(|steps| steps[place] = step)) {
                place += 1;
            }
        }
    }
}

/// Steps that are like this one and say less.
fn plainer(step: &Step) -> Vec<Step> {
    let with = |edit: &dyn Fn(&mut Step)| {
        let mut step = step.clone();
        edit(&mut step);
        step
    };
    let mut steps = vec![
        with(&|it| it.by = None),
        with(&|it| it.on = it.by.take().or(it.on)),
        with(&|it| it.level = None),
        with(&|it| it.stacks = None),
    ];
    if let Verb::Wait(ticks) = step.verb {
        steps.extend([1, ticks.div_ceil(2)].map(|ticks| Step::new(Verb::Wait(ticks))));
    }
    if let Verb::SetGlobal(global, _) = step.verb {
        steps.push(Step::new(Verb::SetGlobal(global, Num::ONE)));
    }
    if let Verb::Find(archetype, place @ 1..) = step.verb {
        steps
            .extend([0, place - 1].map(|place| with(&|it| it.verb = Verb::Find(archetype, place))));
    }
    if step.verb == Verb::Link(true) {
        steps.push(with(&|it| it.verb = Verb::Link(false)));
    }
    let spare = |gone: &Actor| with(&|it| it.targets.retain(|target| target != gone));
    steps.extend(step.targets.iter().map(spare));
    steps.extend(
        (0..step.travellers.len()).map(|place| with(&|it| _ = it.travellers.remove(place))),
    );
    steps.extend((0..step.data.len()).map(|place| with(&|it| it.data[place].1 = Num::ONE)));
    steps.retain(|plainer| plainer != step);
    steps
}

fn recast(steps: &mut Vec<Step>, gone: Actor, kept: Actor) {
    steps.retain(|step| step.spawns() != Some(gone));
    for step in steps {
        step.travellers.retain(|it| it.copy != gone);
        let originals = step.travellers.iter_mut().map(|it| &mut it.original);
        let originals = originals.chain(step.links.iter_mut().map(|it| &mut it.1));
        let actors =
            step.on.iter_mut().chain(&mut step.by).chain(&mut step.targets).chain(originals);
        actors.filter(|actor| **actor == gone).for_each(|actor| *actor = kept);
        step.by = step.by.filter(|&by| Some(by) != step.on);
        step.targets.sort_unstable();
        step.targets.dedup();
    }
}

/// A scenario can name an entity only after its spawn or import, and a game does not after its despawn.
fn drop_the_unspawned(steps: &mut Vec<Step>) {
    let mut cast = BTreeSet::new();
    steps.retain_mut(|step| {
        step.travellers.retain(|it| cast.contains(&it.original));
        // A spawn without its links might be one that the game never makes.
        if !step.links.iter().all(|it| cast.contains(&it.1)) {
            return false;
        }
        cast.extend(step.newcomers());
        step.targets.retain(|target| cast.contains(target));
        let is_whole = step.on.iter().chain(&step.by).all(|actor| cast.contains(actor));
        cast.retain(|&actor| (step.verb, step.on) != (Verb::Despawn, Some(actor)));
        is_whole && (step.verb != Verb::Import || !step.travellers.is_empty())
    });
}
