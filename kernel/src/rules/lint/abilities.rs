//! Warns of abilities that pay their owner, cut themselves short, or cannot start.

use alloc::format;

use super::sure_actions;
use crate::{
    id::AbilityId,
    num::Num,
    rules::{
        defs::Cost,
        document::{Keyed, Named},
        review::{Review, Written},
        warning::Warning,
    },
};

pub(super) fn review(review: &Review) {
    let link = review.link;
    review.each_key(|written| too_many_targets(review, written));
    for (Named { name, node, .. }, def) in review.abilities() {
        for (cost, Cost { value, .. }) in node.map("cost").iter().zip(&def.cost) {
            if link.constant(value).is_some_and(|value| value < Num::ZERO) {
                let message = format!(
                    "a cost is taken away, so this one gives `{}`; write it without the minus",
                    cost.name
                );
                link.report.warn(Warning::NegativeCost, &[node], cost.node.at, message);
            }
        }
        let Some((_, before_last)) = node.list("script").split_last() else { continue };
        for step in sure_actions(before_last) {
            if step.word("revoke").is_some_and(|it| it.eq_ignore_ascii_case(name)) {
                let message = format!(
                    "taking the last grant of `{name}` cancels it, so the later steps may not \
                     run; put the `revoke` in `on_end`"
                );
                link.report.warn(Warning::RevokesItself, &[node], step.at, message);
            }
        }
    }
}

fn too_many_targets(review: &Review, Written { owner, table, key, node }: Written) {
    let link = review.link;
    let name = table.word("activate").filter(|_| key == "targets");
    let Some(id) = name.and_then(|name| link.defs.names.find::<AbilityId>(name)) else { return };
    let (ability, most) =
        (&review.rules.map("ability")[id.index()], link.defs.abilities[id.index()].max_targets);
    // A whole list may be of any length, and only a limit of 0 is sure to be too low for it.
    let given = node.items().iter().filter(|it| most == 0 || !it.is_list()).count();
    if given > most as usize {
        let why = match ability.node.has("max_targets") {
            true => format!("has `max_targets = {most}`"),
            false => "never uses `targets`".into(),
        };
        let message = format!(
            "`{}` {why}, so this is refused as `bad_target`; give one target as `on`, \
             or raise its `max_targets`",
            ability.name
        );
        link.report.warn(Warning::TooManyTargets, &[owner, &ability.node], node.at, message);
    }
}
