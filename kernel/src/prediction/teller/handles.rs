//! A client's handles. Both ends count the instances that it is told of, since the server's own serials
//! would show how many hidden ones have come between.

use alloc::vec::Vec;

use crate::{
    command::{Command, Instances},
    id::Handle,
    state::{Instance, State},
};

#[derive(Debug, Default)]
pub(super) struct Handles {
    count: u64,
    /// The server's handle for each of the client's serials, rising. Some have ended.
    known: Vec<(u64, Handle)>,
    /// How many of them lived when that was last looked at.
    living: usize,
}

impl Handles {
    pub fn count(&self) -> u64 {
        self.count
    }

    /// No serial is given twice, so one from before a snapshot names nothing after it.
    pub fn restarted(&self) -> Self {
        Self { count: self.count, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, handle: Handle) {
        self.count += 1;
        self.known.push((self.count, handle));
    }

    #[inline]
    pub fn forget_ended(&mut self, state: &State) {
        if self.known.len() > 2 * self.living + 64 {
            self.known.retain(|(_, handle)| {
                let row = state.row(handle.entity());
                row.is_some_and(|row| state.place::<Instance>(row, handle.serial()).is_some())
            });
            self.living = self.known.len();
        }
    }

    pub fn translate(&self, command: &mut Command) {
        let translate = |handle: &mut Handle| {
            let place = self.known.binary_search_by_key(&handle.serial(), |it| it.0);
            let found = place.ok().map(|it| self.known[it].1);
            // No instance has the serial 0.
            let none = Handle::new(handle.entity(), 0);
            *handle = found.filter(|it| it.entity() == handle.entity()).unwrap_or(none);
        };
        command.action.field_mut("handle").into_iter().for_each(translate);
        if let Some(Instances::One(handle)) = command.action.field_mut("instances") {
            translate(handle);
        }
    }
}
