//! What queued jobs may still read, though it is no longer or never was in the state.

use alloc::{collections::BTreeMap, vec::Vec};

use crate::state::{Instance, Run};

/// It is emptied when the command or the timer is done.
#[derive(Debug, Default)]
pub(crate) struct Ended {
    /// Applications that did not stay. In place of serials they have numbers counted down from the top.
    applications: Vec<Instance>,
    instances: BTreeMap<u64, Instance>,
    runs: BTreeMap<u64, Run>,
}

impl Ended {
    pub const NOTHING: &'static Self =
        &Self { applications: Vec::new(), instances: BTreeMap::new(), runs: BTreeMap::new() };

    /// Returns the number by which jobs find it.
    #[inline]
    pub fn keep_application(&mut self, application: Instance) -> u64 {
        self.applications.push(application);
        !(self.applications.len() as u64 - 1)
    }

    pub fn keep_instance(&mut self, instance: Instance) {
        self.instances.insert(instance.serial, instance);
    }

    pub fn keep_run(&mut self, run: Run) {
        self.runs.insert(run.serial, run);
    }

    #[inline]
    pub fn application(&self, number: u64) -> Option<&Instance> {
        self.applications.get(usize::try_from(!number).ok()?)
    }

    pub fn instance(&self, serial: u64) -> Option<&Instance> {
        self.instances.get(&serial)
    }

    /// An application or an instance.
    pub fn either_mut(&mut self, serial: u64) -> Option<&mut Instance> {
        let application =
            usize::try_from(!serial).ok().and_then(|it| self.applications.get_mut(it));
        application.or_else(|| self.instances.get_mut(&serial))
    }

    pub fn run(&self, serial: u64) -> Option<&Run> {
        self.runs.get(&serial)
    }

    #[inline]
    pub fn clear(&mut self, mut salvage: impl FnMut(&mut Instance)) {
        while let Some(mut application) = self.applications.pop() {
            salvage(&mut application);
        }
        if !(self.instances.is_empty() && self.runs.is_empty()) {
            self.instances.clear();
            self.runs.clear();
        }
    }
}
