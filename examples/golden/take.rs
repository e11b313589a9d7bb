//! One match while it is recorded.

use tickwright::{Frame, World};
use tickwright_replay::Recorder;

use crate::{Files, Result};

/// A replay, and a snapshot of one of its ticks.
pub struct Take {
    pub recorder: Recorder<Vec<u8>>,
    snapshot_tick: u64,
    snapshot: Option<Vec<u8>>,
}

impl Take {
    pub fn new(world: &World, snapshot_tick: u64) -> Result<Self> {
        Ok(Self { recorder: Recorder::new(Vec::new(), world)?, snapshot_tick, snapshot: None })
    }

    pub fn step(&mut self, world: &mut World) -> Result<()> {
        let frame = world.step().clone();
        self.record(world, &frame)
    }

    /// `world` is as the frame left it.
    pub fn record(&mut self, world: &World, frame: &Frame) -> Result<()> {
        if frame.tick() == self.snapshot_tick {
            self.snapshot = Some(world.snapshot());
        }
        Ok(self.recorder.record(frame)?)
    }

    pub fn finish(self, files: &mut Files, name: &str) -> Result<()> {
        let snapshot = self.snapshot.ok_or(format!("{name} ends before its snapshot"))?;
        files.insert(format!("snapshots/{name}.tws"), snapshot);
        files.insert(format!("replays/{name}.twr"), self.recorder.finish()?);
        Ok(())
    }
}
