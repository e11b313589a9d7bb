//! All that a server keeps for one client.

use alloc::{borrow::Cow, collections::VecDeque, vec::Vec};

use super::{
    ClientId, MessageError, Rejection, ServerLimits,
    news::News,
    sight::{Changes, Sight},
    teller::Teller,
    wire::{self, Asking, Decision, Start, Update, Verdict, Verdicts},
};
use crate::{
    command::{Command, Patch},
    feed::Key,
    rules::Rules,
    world::World,
};

#[derive(Debug)]
pub(super) struct Seat {
    pub id: ClientId,
    pub sight: Sight,
    /// Those of its sight, once the step has taken them.
    pub changes: Changes,
    pub teller: Teller,
    /// The game's bytes for this client alone.
    pub attachment: Vec<u8>,
    verdicts: Verdicts,
    /// The requests after the last decided one, by key.
    waiting: VecDeque<Waiting>,
    decisions: Vec<Decision>,
    wants_snapshot: bool,
    /// The tick of its last snapshot.
    last_snapshot: Option<u64>,
    ping: Option<u64>,
}

#[derive(Debug)]
struct Waiting {
    tick: u64,
    parent: Option<Key>,
    command: Result<Command, Rejection>,
}

/// What every update of a tick is made from.
pub(super) struct Round<'a> {
    pub news: News<'a>,
    pub limits: ServerLimits,
    pub rules: &'a Rules,
    /// The same, if they are not those that the server began with.
    pub reloaded: Option<&'a Patch>,
    /// Kept only for its memory.
    pub bits: Vec<u8>,
}

impl Seat {
    pub fn new(id: ClientId) -> Self {
        let (sight, changes, teller, attachment, verdicts, waiting, decisions) = Default::default();
        Self {
            id,
            sight,
            changes,
            teller,
            attachment,
            verdicts,
            waiting,
            decisions,
            wants_snapshot: true,
            last_snapshot: None,
            ping: None,
        }
    }

    /// `now` is the server's last tick.
    pub fn receive(
        &mut self,
        message: &[u8],
        limits: &ServerLimits,
        now: u64,
    ) -> Result<(), MessageError> {
        if message.len() as u64 > limits.message_bytes() {
            return Err(MessageError::TooLarge);
        }
        let Asking { decided, requests, lost_at, ping } = wire::decode(message)?;
        if requests.len() > usize::from(limits.undecided) {
            return Err(MessageError::TooLarge);
        }
        // A client cannot know of more verdicts than there are. This is also what bounds `waiting`.
        let unheard = self.verdicts.decided.checked_sub(decided).ok_or(MessageError::Malformed)?;
        let known = usize::try_from(unheard + self.waiting.len() as u64).unwrap_or(usize::MAX);
        let horizon = now + 1 + u64::from(limits.ticks_ahead);
        for asked in requests.into_iter().skip(known) {
            let (tick, command) = match asked.tick {
                tick if tick > horizon => (0, Err(Rejection::TooEarly)),
                tick => (tick, limits.admit(asked.command)),
            };
            self.waiting.push_back(Waiting { tick, parent: asked.parent, command });
        }
        // It goes on asking until the snapshot arrives.
        self.wants_snapshot |= lost_at.is_some() && lost_at >= self.last_snapshot;
        self.ping = self.ping.max(ping);
        Ok(())
    }

    /// Decides the requests that are due, running those that the game `allows`.
    pub fn decide(
        &mut self,
        world: &mut World,
        limits: &ServerLimits,
        mut allows: impl FnMut(&World, &Command, &Sight) -> bool,
    ) {
        let tick = world.tick() + 1;
        while let Some(waiting) = self.waiting.pop_front_if(|waiting| waiting.tick <= tick) {
            let place = world.open_frame().commands().len();
            let verdict = self.judge(waiting, world, &mut allows);
            let frame = world.open_frame();
            let events = (place < frame.commands().len()).then(|| frame.events_of(place));
            let key = self.verdicts.push(verdict, limits);
            self.decisions.push(Decision { key, verdict, events });
        }
    }

    fn judge(
        &self,
        waiting: Waiting,
        world: &mut World,
        allows: impl FnOnce(&World, &Command, &Sight) -> bool,
    ) -> Verdict {
        if waiting.parent.is_some_and(|parent| !self.verdicts.is_accepted(parent)) {
            return Err(Rejection::Parent);
        }
        let mut command = waiting.command?.resolve(world.rules())?;
        self.teller.translate(&mut command);
        if !allows(world, &command, &self.sight) {
            return Err(Rejection::NotAllowed);
        }
        world.run(command)?;
        Ok(())
    }

    /// The message of a tick whose news the teller has been given.
    pub fn update(&mut self, round: &mut Round<'_>) -> Vec<u8> {
        let Round { news, limits, rules, reloaded, bits } = round;
        let (tick, changes) = (news.frame.tick(), core::mem::take(&mut self.changes));
        let is_due = |last| tick >= last + u64::from(limits.snapshot_interval);
        let start = if self.wants_snapshot && self.last_snapshot.is_none_or(is_due) {
            (self.wants_snapshot, self.last_snapshot) = (false, Some(tick));
            self.decisions.clear();
            Some(Start {
                fingerprint: rules.fingerprint(),
                behaviour: rules.behaviour(),
                limits: *limits,
                verdicts: self.verdicts.clone(),
                named: self.teller.start_over(news, &self.sight),
            })
        } else {
            self.teller.review(news, &self.sight, changes);
            None
        };
        let spans = self.decisions.iter_mut().flat_map(|decision| &mut decision.events);
        let marks = spans.flat_map(|span| [&mut span.start, &mut span.end]);
        bits.clear();
        self.teller.tell((news, &self.sight), start.is_none(), marks, bits);
        self.attachment.splice(..0, news.frame.attachment().iter().copied());
        let message = Update::encode(Update {
            tick,
            checksum: (self.teller.checksum() as u32).to_le_bytes(),
            ping: self.ping.take(),
            decisions: Cow::Borrowed(&self.decisions),
            attachment: &self.attachment,
            rules: reloaded.filter(|_| start.is_some() || news.is_reloaded).map(Cow::Borrowed),
            start,
            bits,
        });
        self.decisions.clear();
        self.attachment.clear();
        message
    }
}
