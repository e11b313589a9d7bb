//! The actions of hooks and scripts.

use alloc::boxed::Box;

use crate::{
    expr::{Expr, Who},
    id::{AbilityId, AttributeId, DataId, EffectId, GlobalId, TagId},
    tag::Query,
};

/// A place in [`Defs::hooks`](super::Defs::hooks). A hook without actions has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HookId(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub when: Option<Expr>,
    /// For `despawn`, the entity that it names.
    pub on: On,
    /// `None` is the holder of the effect, the default in `listen` and `intercept`.
    pub by: Option<Who>,
    pub deed: Deed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum On {
    One(Who),
    /// Each of the list that the ability or listener last received.
    Targets,
}

/// Numbers by name, sorted by id.
pub(crate) type DataExprs = Box<[(DataId, Expr)]>;

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Apply {
        effect: EffectId,
        level: Option<Expr>,
        stacks: Option<Expr>,
        data: DataExprs,
    },
    Remove {
        what: Removal,
        stacks: Option<Expr>,
        selection: Selection,
    },
    Adjust {
        query: Query,
        seconds: Expr,
        selection: Selection,
    },
    /// With `add`, the value is added to the base.
    Set {
        attribute: AttributeId,
        value: Expr,
        add: bool,
    },
    SetData {
        name: DataId,
        value: Expr,
    },
    AddTag(TagId),
    RemoveTag(TagId),
    SetGlobal {
        global: GlobalId,
        value: Expr,
    },
    Grant {
        ability: AbilityId,
        level: Option<Expr>,
    },
    Revoke {
        ability: AbilityId,
        level: Option<Expr>,
    },
    Activate {
        ability: AbilityId,
        data: DataExprs,
        targets: Box<[On]>,
    },
    Cancel(Query),
    Send {
        channel: TagId,
        broadcast: bool,
        data: DataExprs,
        targets: Box<[On]>,
    },
    Cue(TagId),
    Despawn,
}

#[derive(Clone, Debug)]
pub(crate) enum Removal {
    Effect(EffectId),
    Matching(Query),
    /// `remove = "self"`.
    Itself,
}

/// Which of the matching instances an action takes. It has at most one of `oldest` and `newest`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pub from: Option<Who>,
    pub oldest: Option<Expr>,
    pub newest: Option<Expr>,
}
