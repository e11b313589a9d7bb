//! Warns of periods that do not execute as they seem to.

use alloc::format;

use crate::{
    num::{Arithmetic, Num},
    rules::{
        defs::{Duration, Expiry, Restack, Resume},
        document::Keyed,
        review::{Effect, Review},
        warning::Warning,
    },
};

pub(super) fn review(review: &Review) {
    for effect in review.effects.iter().filter(|effect| !effect.is_template()) {
        below_tick(review, effect);
        past_duration(review, effect);
        without_execute(review, effect);
    }
}

fn below_tick(review: &Review, Effect { keys, def, .. }: &Effect) {
    let (link, rate) = (review.link, review.link.defs.library.tick_rate);
    if let Some((period, node)) = def.period.as_ref().zip(keys.get("period"))
        && let Some(seconds) = link.by_default(&period.seconds, &def.inputs)
        && seconds < Arithmetic::default().seconds(1, rate)
        && (seconds * Num::from_count(rate.into())).on_grid() < Num::ONE
    {
        let message = format!(
            "this `period` is less than a tick, so it executes only {rate} times a second; \
             write \"ticks(1)\", and scale what it executes"
        );
        link.report.warn(Warning::PeriodBelowTick, &[keys], node.at, message);
    }
}

fn past_duration(review: &Review, Effect { written, keys, def, is_retimed, .. }: &Effect) {
    let (link, Duration::Timed(duration), Some(period)) = (review.link, &def.duration, &def.period)
    else {
        return;
    };
    let ticks = |seconds| {
        Some(Arithmetic::default().span(link.constant(seconds)?, link.defs.library.tick_rate))
    };
    let is_renewed = def.stacking.is_some_and(|stacking| {
        stacking.duration != Restack::Keep && !stacking.reset_period
            || stacking.duration == Restack::Extend
            || stacking.expiry != Expiry::Clear
    });
    let executes_anyway = period.execute_on_apply || period.resume == Resume::Execute;
    if let Some((period, duration)) = ticks(&period.seconds).zip(ticks(duration))
        && period > duration
        && !is_renewed
        && !is_retimed
        && !executes_anyway
    {
        let own = ["period", "duration"].iter().find_map(|key| written.node.field(key));
        let message = format!(
            "the `period` of `{}` is longer than its `duration`, so it never executes; \
             shorten it, or add `execute_on_apply`",
            written.name
        );
        let at = own.map_or(written.at, |field| field.at);
        link.report.warn(Warning::PeriodPastDuration, &[keys], at, message);
    }
}

/// Without cues it does not load. With them, the period shows, but the modifiers do not repeat.
fn without_execute(review: &Review, Effect { written, keys, def, .. }: &Effect) {
    if def.period.is_some()
        && !def.modifiers.is_empty()
        && !keys.has("execute")
        && def.on_execute.is_none()
    {
        let message = format!(
            "the `period` of `{}` repeats only its cues; to change a base each period, write its \
             `modifiers` as `execute`, or else add `execute = []`",
            written.name
        );
        let at = written.node.field("period").map_or(written.at, |field| field.at);
        review.link.report.warn(Warning::PeriodWithoutExecute, &[keys], at, message);
    }
}
