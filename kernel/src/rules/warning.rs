//! The names of the warnings, which `allow` takes.

use crate::keyword::keywords;

keywords! {
    /// A kind of thing that loads, but may not do what was meant.
    pub(crate) Warning {
        AbsentFactor "absent_factor",
        CapNotRestored "cap_not_restored",
        ChanceAboveOne "chance_above_one",
        DivideToZero "divide_to_zero",
        DoesNothing "does_nothing",
        FloorNotRestored "floor_not_restored",
        MissingBound "missing_bound",
        MissingMeta "missing_meta",
        ModifiedPool "modified_pool",
        MultiplyToZero "multiply_to_zero",
        NegativeCost "negative_cost",
        NegativeFactor "negative_factor",
        NeverGiven "never_given",
        NeverSent "never_sent",
        NoAssertion "no_assertion",
        PeriodBelowTick "period_below_tick",
        PeriodPastDuration "period_past_duration",
        PeriodWithoutExecute "period_without_execute",
        PossibleCycle "possible_cycle",
        ReadsMeta "reads_meta",
        RepeatedName "repeated_name",
        RevokesItself "revokes_itself",
        RollAboveOne "roll_above_one",
        SnapshotWithoutTags "snapshot_without_tags",
        StacksTwice "stacks_twice",
        SummonsItself "summons_itself",
        TooManyTargets "too_many_targets",
        UnreadData "unread_data",
    }
}

impl Warning {
    pub const NAMES: [&str; Self::ALL.len()] = {
        let mut names = [""; Self::ALL.len()];
        let mut index = 0;
        while index < names.len() {
            names[index] = Self::ALL[index].as_str();
            index += 1;
        }
        names
    };
}
