//! Makes an application: an effect on its way to a target.

use alloc::{boxed::Box, vec::Vec};

use crate::{
    action::Lasting,
    id::{DataId, EffectId, Entity},
    num::Num,
    rules::defs::Defs,
    state::{Extra, Instance, NEVER, Time},
};

/// How an application is made, beyond what its record says.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Manner {
    /// Whether it has its source snapshots already.
    pub has_snapshots: bool,
    pub is_reflected: bool,
    pub time: Time,
}

impl Manner {
    pub const PLAIN: Self = Self { has_snapshots: false, is_reflected: false, time: Time::Own };
}

impl From<Lasting> for Time {
    fn from(lasting: Lasting) -> Self {
        match lasting {
            Lasting::Seconds(seconds) => Self::Seconds(seconds),
            Lasting::Forever => Self::Forever,
        }
    }
}

/// The boxes of applications that did not stay. Most hits carry data, and would each need a new one.
#[derive(Debug, Default)]
#[expect(clippy::vec_box, reason = "the boxes are what is kept")]
pub(crate) struct SpareExtras(Vec<Box<Extra>>);

impl SpareExtras {
    /// A long chain of hooks should not hold its memory for the whole match.
    const MOST: usize = 64;

    #[inline]
    pub fn take_from(&mut self, application: &mut Instance) {
        if let Some(extra) = application.extra.take().filter(|_| self.0.len() < Self::MOST) {
            self.0.push(extra);
        }
    }

    #[inline]
    fn empty_one(&mut self) -> Box<Extra> {
        let mut extra = self.0.pop().unwrap_or_default();
        extra.data.clear();
        extra.vars.clear();
        (extra.overrules, extra.span) = (false, None);
        extra
    }
}

impl Defs {
    /// An application of one stack, without its snapshots. Its data is what is `given`, over what it
    /// has `inherited`, over the effect's defaults.
    #[inline(always)]
    pub fn application(
        &self,
        (effect, source, level): (EffectId, Entity, Num),
        given: impl ExactSizeIterator<Item = (DataId, Num)>,
        inherited: &[(DataId, Num)],
        spares: &mut SpareExtras,
    ) -> Instance {
        let def = &self.effects[effect.index()];
        let mut extra = None;
        if given.len() | inherited.len() | def.inputs.defaults.len() | def.plan.vars != 0 {
            let Extra { data, vars, .. } = &mut **extra.insert(spares.empty_one());
            for (name, value) in given {
                data.set(name, value);
            }
            data.fill(inherited);
            data.fill(&def.inputs.defaults);
            (0..def.plan.vars).for_each(|_| vars.push(Num::ZERO));
        }
        Instance {
            serial: 0,
            effect,
            source,
            level,
            stacks: 1,
            expires: 0,
            next_period: NEVER,
            on: false,
            announced: false,
            frozen: false,
            modifies: def.plan.modifies,
            traits: def.plan.summaries[0].traits,
            extra,
        }
    }

    /// As [`Self::application`], with only the default data.
    #[inline]
    pub fn bare_application(&self, effect: EffectId, source: Entity) -> Instance {
        self.application(
            (effect, source, Num::ONE),
            core::iter::empty(),
            &[],
            &mut SpareExtras::default(),
        )
    }
}
