//! Copies instances from one entity to another.

use super::effects::Removal;
use super::expr::Expr;
use super::paths::Path;
use super::script::Action;
use super::state::{Handle, Model, Reason, Span, Spec, Terms};
use super::turns::Turn;

impl<'r> Model<'r> {
    /// Reports each refusal, and returns the last.
    pub(super) fn copy(
        &mut self,
        action: &Action,
        query: &Expr,
        turn: &Turn<'r>,
    ) -> Result<(), Reason> {
        let Turn { on, by, ref scope, .. } = *turn;
        let to = self.who(action.to(), scope);
        let chosen = self.choose(action, on, scope, |it, _| !it.is_cooldown && it.matches(query));
        let cap = action.value.as_ref().map(|seconds| self.span(seconds, scope));
        for end in [on, to] {
            self.report_refusal(self.living(end), end, "");
            self.living(end)?;
        }
        let copies: Vec<_> = chosen.into_iter().map(|it| (it, self.copy_of(it, cap))).collect();
        let (mut landed, mut outcome) = (Vec::new(), Ok(()));
        for (original, (mut spec, terms)) in copies {
            let effect = spec.effect;
            if action.by.is_some() {
                spec = self.make_spec(effect, by, spec.level, spec.data);
            }
            let applied = self.apply(spec, to, terms).map(|_| landed.push(original));
            self.report_refusal(applied, to, &effect.name);
            outcome = applied.and(outcome);
        }
        self.note_if(!landed.is_empty(), Path::Copied);
        if action.r#move {
            landed.retain(|original| self.is_active(*original));
            landed.iter().for_each(|original| self.end_effect(*original, Removal::Early));
            self.settle(by);
        }
        outcome
    }

    /// The application that repeats an instance as it is now, for at most `cap` ticks.
    fn copy_of(&self, handle: Handle, cap: Span) -> (Spec<'r>, Terms) {
        let instance = &self.instances[&handle];
        let mut spec = instance.spec.clone();
        spec.snapshots.retain(|(snapshot, _)| !snapshot.reads_target());
        let left = self.ticks_left(instance);
        let duration = Some(left.into_iter().chain(cap).min());
        (spec, Terms { duration, ..Terms::stacks(instance.stacks) })
    }
}
