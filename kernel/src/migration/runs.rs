//! Translates an entity's running abilities.

use alloc::{rc::Rc, sync::Arc, vec::Vec};

use super::{report::MigrationKind as Kind, snapshots::Origins, translator::Translator};
use crate::{
    id::AbilityId,
    rules::defs::StepKind,
    signature::Signature,
    sim::{Carried, Task, View},
    state::{AbilityLegend, Delivery, Run, Wait},
};

/// How an ability compares with what it was.
pub(super) struct RunLayout {
    snapshots: Origins,
    /// How many of the script's first steps say what they did.
    same_steps: usize,
}

impl Translator<'_> {
    pub fn run(
        &mut self,
        view: View<'_>,
        old: &Run,
        tasks: &mut Vec<Task>,
    ) -> Option<Carried<Run>> {
        let legend = self.expect(self.legend.abilities.get(&old.ability))?;
        let present = (old.step as usize).checked_sub(1);
        self.expect((old.snapshots.len() == legend.snapshots.len()).then_some(()))?;
        let ability = self.keep(old.ability)?;
        let (def, layout) =
            (&self.defs.abilities[ability.index()], self.run_layout(old.ability, legend, ability));

        let heard = old.heard.as_ref().map(|heard| self.message(heard));
        // The step that it waits in may be tuned, but only where no step has come or gone.
        let stays = present.is_some_and(|present| {
            let is_tuned = present == layout.same_steps && legend.script.len() == def.script.len();
            let waits_alike = matches!(
                (old.wait, def.script.get(present).map(|step| &step.kind)),
                (Wait::Time(_), Some(StepKind::Wait(_)))
                    | (Wait::Message(_), Some(StepKind::WaitFor { .. }))
                    | (Wait::Condition(_), Some(StepKind::WaitUntil { .. }))
            );
            waits_alike && (present < layout.same_steps || is_tuned)
        });
        let obstacles = [
            (!stays, "its script has changed up to the step that it is at"),
            (view.check_feature(def.feature).is_err(), "its feature is not loaded"),
            (matches!(heard, Some(None)), "the channel that it heard on has gone"),
        ];
        let serial = self.serial(old.serial);
        if let Some((_, why)) = obstacles.into_iter().find(|obstacle| obstacle.0) {
            self.note(Kind::Cancelled, ability, why);
            tasks.push(Task::Cancel(serial));
        }
        let (snapshots, new_snapshots) =
            self.snapshots(&old.snapshots, &layout.snapshots, (ability.into(), &def.inputs));
        let data = self.data(Some(&old.data));
        let record = Run {
            serial,
            ability,
            target: self.entity_id(old.target),
            level: old.level,
            step: old.step,
            wait: old.wait.moved(|tick| self.timer(tick)),
            data: self.inputs(data, ability.into(), &def.inputs),
            snapshots,
            targets: old.targets.iter().map(|&target| self.entity_id(target)).collect(),
            heard: heard.flatten(),
        };
        Some(Carried { record, new_snapshots })
    }

    fn message(&mut self, old: &Delivery) -> Option<Arc<Delivery>> {
        let channel = self.keep(old.channel?)?;
        let (sender, data) = (self.entity_id(old.sender), self.data(Some(&old.data)));
        Some(Arc::new(Delivery::message(sender, channel, data, Vec::new())))
    }

    fn run_layout(
        &mut self,
        old: AbilityId,
        legend: &AbilityLegend,
        new: AbilityId,
    ) -> Rc<RunLayout> {
        if let Some(layout) = self.run_layouts.get(&old) {
            return layout.clone();
        }
        let def = &self.defs.abilities[new.index()];
        let is_same = |old: &[Signature], new: &[Signature]| {
            let mut old: Vec<_> = old.iter().map(|part| self.defs.renamed(part)).collect();
            old.sort_unstable();
            old == new
        };
        let steps = legend.script.iter().zip(&def.step_signatures);
        let known = self.known(legend.snapshots.iter().map(|it| &it.says).zip(0..));
        let layout = Rc::new(RunLayout {
            same_steps: steps.take_while(|(old, new)| is_same(old, new)).count(),
            snapshots: self.match_snapshots(&legend.snapshots, &def.inputs, &known),
        });
        self.run_layouts.insert(old, layout.clone());
        layout
    }
}
