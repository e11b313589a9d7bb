//! Offers an application to the effects that may change or stop it.

use alloc::{sync::Arc, vec::Vec};

use smallvec::SmallVec;

use super::Manner;
use crate::{
    keyword::Reason,
    rules::defs::{EffectDef, Intercept, Traits},
    sim::{
        Context, Refused, Sim, Subject,
        jobs::{Caller, Payload},
    },
    state::{Delivery, Instance, Offer, Row},
};

impl<'a> Sim<'a> {
    /// Who is offered it, and in what order, is fixed before the first acts.
    #[inline(never)]
    pub(super) fn offer(
        &mut self,
        spec: &mut Instance,
        def: &EffectDef,
        row: Row,
        (manner, stacks): (&Manner, u32),
    ) -> Result<(), Refused> {
        let (defs, view) = (self.defs, self.view());
        let mut offers = SmallVec::<[_; 4]>::new();
        for (instance, _) in view.effects_with(row, Traits::INTERCEPTS) {
            for entry in &defs.effects[instance.effect.index()].intercepts {
                if entry.effects.iter().all(|query| def.identity.matches(query))
                    && !(entry.reflects && manner.is_reflected)
                {
                    offers.push((Default::default(), Caller::of(row, instance), entry));
                }
            }
        }
        if offers.is_empty() {
            return Ok(());
        }
        let data = spec.data().cloned().unwrap_or_default();
        let offer =
            Some(Offer { effect: spec.effect, level: spec.level, stacks, time: manner.time });
        let mut incoming =
            Delivery { sender: spec.source, channel: None, data, targets: Vec::new(), offer };
        for (order, caller, entry) in &mut offers {
            *order = self.value(&entry.order, &caller.context(&incoming)).on_grid();
        }
        offers.sort_by_key(|offer| offer.0);
        for &(_, caller, entry) in &offers {
            self.intercept(caller.serial, row, entry, &mut incoming)?;
        }
        if !incoming.data.is_empty() {
            spec.extra_mut().data = incoming.data;
        }
        Ok(())
    }

    fn intercept(
        &mut self,
        serial: u64,
        row: Row,
        entry: &'a Intercept,
        incoming: &mut Delivery,
    ) -> Result<(), Refused> {
        let instance = self.state.get::<Instance>(row, serial).filter(|instance| instance.on);
        let Some((effect, caller)) = instance.map(|it| (it.effect, Caller::of(row, it))) else {
            return Ok(());
        };
        let lets = self.lets(&entry.lets, &caller.context(incoming));
        let context = Context { lets: &lets, ..caller.context(incoming) };
        if !self.passes(&entry.when, &context) {
            return Ok(());
        }
        let theirs = self.data(&entry.incoming, &context);
        let own = self.data(&entry.data, &context);
        let refuses = entry.refuse.is_some() && self.passes(&entry.refuse, &context);

        theirs.as_slice().iter().for_each(|&(name, value)| incoming.data.set(name, value));
        own.as_slice().iter().for_each(|&(name, value)| self.write_data(row, serial, name, value));
        self.settle(incoming.sender);
        if let Some(hook) = entry.actions {
            let heard = Some(Arc::new(incoming.clone()));
            self.enqueue_with(
                caller.job(hook),
                Some(Payload { lets, heard, summons: None }),
                effect,
            );
        }
        if refuses { Err(Reason::Intercepted.because_of(effect)) } else { Ok(()) }
    }
}

impl Caller {
    /// The context of an instance that has heard something.
    pub(in crate::sim) fn context(self, heard: &Delivery) -> Context<'_> {
        Context { heard: Some(heard), ..self.own_context() }
    }

    #[inline]
    pub(in crate::sim) fn own_context(self) -> Context<'static> {
        Context::new(Subject::InstanceOf(self.row, self.serial), self.source, self.row.entity)
    }
}
