//! Where a job waits, and when its turn comes.
//!
//! A command or a timer has a queue. Unless `order = "queued"`, so has each action of a job, and that
//! one is emptied before the job goes on. The queues thus form a stack, and one job from each but the
//! innermost is in the middle of an action.

use std::collections::VecDeque;

use super::abilities::Ending;
use super::jobs::{Activity, Job};
use super::paths::Path;
use super::rules::Order;
use super::state::{Handle, Id, Model};

#[derive(Debug, Default)]
struct Queue<'r> {
    /// Each with its depth.
    waiting: VecDeque<(u32, Job<'r>)>,
    /// What the job that was taken from here is doing, while it runs.
    running: Option<Activity>,
}

/// The work of one command or timer.
#[derive(Debug)]
pub struct Work<'r> {
    /// The outermost comes first, and is always there.
    queues: Vec<Queue<'r>>,
    pub despawns: VecDeque<Id>,
    /// The runs that lost a job, to be cancelled before any other job begins.
    dropped: VecDeque<Handle>,
    /// Of the job that is running; 0 outside one.
    depth: u32,
    counted: u32,
    cut: bool,
}

impl Default for Work<'_> {
    fn default() -> Self {
        Self {
            queues: vec![Queue::default()],
            despawns: VecDeque::new(),
            dropped: VecDeque::new(),
            depth: 0,
            counted: 0,
            cut: false,
        }
    }
}

impl<'r> Work<'r> {
    fn innermost(&mut self) -> &mut Queue<'r> {
        self.queues.last_mut().expect("the outermost queue stays")
    }

    /// Whether the action at hand has a queue of its own, and has put a job there or lost a run's.
    pub fn action_has_caused_jobs(&self) -> bool {
        let [_, .., own] = &self.queues[..] else { return false };
        !(own.waiting.is_empty() && self.dropped.is_empty())
    }

    /// The queue of the running job that this one would run inside, and what both do.
    fn busy_queue(&self, job: &Job<'r>) -> Option<(usize, Activity)> {
        let activity = job.activity()?;
        Some((self.queues.iter().position(|it| it.running == Some(activity))?, activity))
    }
}

impl<'r> Model<'r> {
    pub(super) fn enqueue(&mut self, job: Job<'r>) {
        if matches!(job, Job::Hook([], _) | Job::Listener([], ..)) {
            return;
        }
        let (work, limits) = (&mut self.work, &self.rules.limits);
        let depth = work.depth + 1;
        work.counted += u32::from(depth > 1);
        if depth == 1 || depth <= limits.chain_depth && work.counted <= limits.chain_jobs {
            return self.place(depth, job);
        }
        self.cut_chain();
        self.note_if(self.work.queues.len() > 2, Path::CutInsideAction);
        if let Job::Script(handle) | Job::Answer(handle, ..) = job {
            self.work.dropped.push_back(handle);
        }
    }

    /// Counts a round of a group as a job, and says whether it may run.
    pub(super) fn begin_round(&mut self) -> bool {
        self.work.counted += 1;
        let is_cut = self.work.counted > self.rules.limits.chain_jobs;
        if is_cut {
            self.cut_chain();
        }
        self.note_if(is_cut, Path::GroupCut);
        !is_cut
    }

    /// A job's summons counts as a job too. What a despawn causes is not counted, so it could otherwise
    /// summon the next to despawn for ever.
    pub(super) fn may_summon(&mut self) -> bool {
        self.work.depth == 0 || self.begin_round()
    }

    fn cut_chain(&mut self) {
        if !std::mem::replace(&mut self.work.cut, true) {
            self.report("chain_cut", None, "");
        }
    }

    /// Nothing runs inside itself: such a job waits in the queue that the running one was in.
    fn place(&mut self, depth: u32, job: Job<'r>) {
        let Some((busy, activity)) = self.work.busy_queue(&job) else {
            return self.work.innermost().waiting.push_back((depth, job));
        };
        let path = match activity {
            Activity::Hook(..) => Path::HookPutOff,
            Activity::Listening(..) => Path::ListenerPutOff,
            Activity::Script(_) => Path::AnswerPutOff,
        };
        self.note_if(busy + 1 < self.work.queues.len(), path);
        self.work.queues[busy].waiting.push_back((depth, job));
    }

    /// Takes one action of a job, for one target, and then runs the jobs that it has caused.
    pub(super) fn finish_first(&mut self, action: impl FnOnce(&mut Self)) {
        if self.rules.order == Order::Queued {
            return action(self);
        }
        self.work.queues.push(Queue::default());
        action(self);
        self.cancel_dropped();
        self.run_innermost_queue();
        self.work.queues.pop();
    }

    fn run_innermost_queue(&mut self) {
        let outer_depth = self.work.depth;
        while let Some((depth, job)) = self.work.innermost().waiting.pop_front() {
            self.work.depth = depth;
            self.work.innermost().running = job.activity();
            self.run_job(job);
            self.work.innermost().running = None;
            self.cancel_dropped();
        }
        self.work.depth = outer_depth;
    }

    fn cancel_dropped(&mut self) {
        while let Some(handle) = self.work.dropped.pop_front() {
            if self.is_running(handle) {
                self.stop_run(handle, Ending::Cut);
            }
        }
    }

    /// Runs a command's or a timer's jobs and despawns until there are none.
    pub(super) fn empty_queue(&mut self) {
        self.run_innermost_queue();
        while let Some(id) = self.work.despawns.pop_front() {
            self.despawn(id);
            self.run_innermost_queue();
        }
    }

    /// Ends a command or a timer.
    pub(super) fn conclude(&mut self) {
        self.empty_queue();
        self.work = Work::default();
        let (effects, runs) = (self.find_effects(|_, _| true), self.find_runs(|_, _| true));
        self.instances.retain(|handle, _| effects.contains(handle));
        self.runs.retain(|handle, _| runs.contains(handle));
        if self.math.saturated.take() {
            self.report("saturated", None, "");
        }
        if self.math.divided_by_zero.take() {
            self.report("divide_by_zero", None, "");
        }
        self.root = None;
    }
}
