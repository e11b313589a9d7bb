//! The rare paths that no event tells of, so that a test can see whether its cases reach them.

use super::state::Model;

#[derive(Clone, Copy)]
pub enum Path {
    HookPutOff,
    ListenerPutOff,
    AnswerPutOff,
    EndedByOwnStep,
    CutInsideAction,
    Remainder,
    BelowGrid,
    Absent,
    RealPower,
    DeferredCost,
    Outer,
    ContestedBase,
    GoesWithLink,
    KeptThroughLink,
    Shuffled,
    Sorted,
    GroupCut,
    Summoned,
    Copied,
    Reflected,
    Merged,
    ConditionMet,
    LinkPays,
}

/// The names that [`Model::paths`] can give.
pub const PATHS: [&str; 23] = [
    "a hook caused inside itself",
    "a listener caused inside itself",
    "an answer to the step at hand",
    "an ability ended by its own step",
    "a chain cut inside an action",
    "a period's remainder",
    "a base between grid points",
    "an absent attribute that is not 0",
    "a power that is not whole",
    "a cost left for its commit",
    "an outer target",
    "a base that two components give",
    "a despawn that a link passes on",
    "a number kept through a despawned source's link",
    "a shuffle of several",
    "a list that sorting reorders",
    "a group or a summons that is cut",
    "a summons with a `do`",
    "a copy that lands",
    "a reflected application",
    "data merged into a stack",
    "a wait that a condition ends",
    "a cost paid through a link",
];

impl Model<'_> {
    /// Those of [`PATHS`] that it has taken so far.
    pub fn paths(&self) -> Vec<&'static str> {
        self.paths.borrow().iter().copied().collect()
    }

    pub(super) fn note_if(&self, taken: bool, path: Path) {
        self.paths.borrow_mut().extend(taken.then_some(PATHS[path as usize]));
    }
}
