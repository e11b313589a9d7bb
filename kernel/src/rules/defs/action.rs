//! The actions of hooks and scripts.

use alloc::{boxed::Box, sync::Arc};

use crate::{
    action::{Action, DataExprs, On, Template},
    expr::{Expr, Whom},
    place::Place,
    tag::Query,
};

/// A place in [`Defs::hooks`](super::Defs::hooks). A hook without actions has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HookId(pub u32);

/// One action in a hook, a script or a scenario, with its condition, target and source.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub at: Place,
    /// The list that it runs for. All that follows then sees a member as `target`.
    pub each: Option<Box<Each>>,
    pub when: Option<Expr>,
    pub on: Whom,
    /// `None` is the holder of the effect, the default in `listen` and `intercept`.
    pub by: Option<Whom>,
    pub deed: Deed,
    /// The template's query and data. In a hook they go to the executor beside the action, whose
    /// own fields for them would need an allocation, and stay empty.
    pub query: Option<Query>,
    pub data: DataExprs,
    /// The `do` of a group or a summons. The limit on their nesting bounds the depth.
    pub body: Arc<[Statement]>,
}

/// A list, and how it is narrowed.
#[derive(Clone, Debug)]
pub(crate) struct Each {
    pub list: On,
    /// `where`.
    pub filter: Option<Expr>,
    pub sort: Option<Expr>,
    pub take: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Act {
        template: Template,
        /// What the template evaluates to in a hook, if that is the same every time.
        constant: Option<Action>,
    },
    /// `apply = "incoming"`, with the keys that are written. The inner `None` is `"infinite"`.
    Reflect { level: Option<Expr>, stacks: Option<Expr>, duration: Option<Option<Expr>> },
    Group {
        repeat: Option<Expr>,
        /// Whether its actions have another `target` than it has.
        moves: bool,
    },
}

impl Statement {
    pub fn template(&self) -> Option<&Template> {
        if let Deed::Act { template, .. } = &self.deed { Some(template) } else { None }
    }

    /// Whether it is one action on one entity.
    #[inline]
    pub fn is_single(&self) -> bool {
        self.each.is_none() && !matches!(self.deed, Deed::Group { .. })
    }

    /// Itself, and all within it.
    pub fn and_within(&self) -> impl Iterator<Item = &Self> {
        let mut open = smallvec::SmallVec::<[_; 4]>::from_elem(self, 1);
        core::iter::from_fn(move || open.pop().inspect(|it| open.extend(it.body.iter().rev())))
    }
}
