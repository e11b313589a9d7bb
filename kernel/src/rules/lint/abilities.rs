//! Warns of abilities that pay their owner, or cut themselves short.

use alloc::format;

use crate::{
    num::Num,
    rules::{
        document::{Keyed, Named},
        review::Review,
        warning::Warning,
    },
};

pub(super) fn review(review: &Review) {
    let link = review.link;
    for (Named { name, node, .. }, def) in review.abilities() {
        for (cost, (_, value)) in node.map("cost").iter().zip(&def.cost) {
            if link.constant(value).is_some_and(|value| value < Num::ZERO) {
                let message = format!(
                    "a cost is taken away, so this one gives `{}`; write it without the minus",
                    cost.name
                );
                link.report.warn(Warning::NegativeCost, &[node], cost.node.at, message);
            }
        }
        let Some((_, before_last)) = node.list("script").split_last() else { continue };
        for step in before_last.iter().filter(|step| !step.has("when")) {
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
