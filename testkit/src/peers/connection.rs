//! One predicting client, with the messages on their way to and from it.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use tickwright::{Action, Client, Command, Key, Reason, Received, Rejection, Rules};

use super::{
    Checked, PeerTally,
    audit::Audit,
    ensure,
    host::{Judged, Report, handle_of},
    witness::Witness,
};
use crate::dice::Dice;

#[derive(Default)]
pub(super) struct Connection {
    joined: Option<(Client, Witness)>,
    audit: Audit,
    latency: usize,
    /// Messages with the time that they arrive: in any order going up, and in order coming down.
    up: Vec<(usize, Vec<u8>)>,
    down: VecDeque<(usize, Rc<Report>)>,
    /// Undecided requests, with their parents. Their handles are the server's.
    asked: VecDeque<(Key, Option<Key>, Command)>,
    verdicts: BTreeMap<Key, Result<(), Rejection>>,
    judged: VecDeque<Judged>,
}

/// The command with the client's handle in place of the server's, if it has been told of the instance.
fn in_own_terms(command: &Command, witness: &Witness) -> Option<Command> {
    let Some(real) = handle_of(command) else { return Some(command.clone()) };
    let (own, _) = witness.handles().find(|it| it.1 == real)?;
    Some(match command.action() {
        Action::SetData { name, value, .. } => Command::set_data(own, name.clone(), *value),
        _ => Command::remove_instance(own),
    })
}

impl Connection {
    pub fn new(latency: usize) -> Self {
        Self { latency, ..Self::default() }
    }

    /// Makes a request, unless it cannot. Only a server may reload.
    pub fn ask(&mut self, command: &Command, dice: &mut Dice) -> Option<()> {
        let is_reload = matches!(command.action(), Action::Reload { .. });
        let (client, witness) = self.joined.as_mut().filter(|_| !is_reload)?;
        let command = command.clone().resolve(client.world().rules()).ok()?;
        let own = in_own_terms(&command, witness)?;
        let last = self.asked.back().map(|asked| asked.0).or(self.verdicts.keys().last().copied());
        let parent = last.filter(|_| dice.one_in(2));
        let key = match parent {
            Some(parent) => client.predict_after(parent, own.clone()),
            None if dice.one_in(4) => client.request(own.clone()),
            None => client.predict(own.clone()),
        };
        self.asked.push_back((key.ok()?, parent, command));
        _ = witness.client.request(own);
        Some(())
    }

    /// Sends its message, and gives those that reach the server now.
    pub fn send(&mut self, now: usize, is_calm: bool, dice: &mut Dice) -> Vec<Vec<u8>> {
        let Some((client, _)) = &mut self.joined else { return Vec::new() };
        // Its clock drifts, so that its requests are now early and now late.
        (0..if is_calm { 0 } else { [0, 1, 1, 1, 2, 2][dice.below(6)] })
            .for_each(|_| client.step());
        let copies = if is_calm { 1 } else { [0, 1, 1, 2][dice.below(4)] };
        for message in client.message().iter().cycle().take(copies) {
            self.up.push((now + self.latency + dice.below(4), message.clone()));
        }
        self.up.extract_if(.., |message| message.0 <= now).map(|message| message.1).collect()
    }

    /// Takes a message from the server. Now and then the line stalls, repeats or even loses one.
    pub fn carry(&mut self, report: Rc<Report>, now: usize, is_calm: bool, dice: &mut Dice) {
        self.judged.extend(report.judged.iter().cloned());
        let (delay, copies) = match dice.below(80) {
            _ if is_calm => (0, 1),
            0 if self.joined.is_some() => (0, 0),
            1 => (20, 1),
            2..=5 => (self.latency, 2),
            _ => (self.latency + dice.below(3), 1),
        };
        self.down.extend(std::iter::repeat_n((now + delay, report), copies));
    }

    pub fn receive(&mut self, rules: &Rules, now: usize, tally: &mut PeerTally) -> Checked {
        while let Some((_, report)) = self.down.pop_front_if(|message| message.0 <= now) {
            self.take(rules, &report, tally)?;
        }
        Ok(())
    }

    fn take(&mut self, rules: &Rules, report: &Report, tally: &mut PeerTally) -> Checked {
        let Some((client, witness)) = &mut self.joined else {
            let join = || Client::join(rules, &report.message);
            self.joined = Some((join()?, Witness::new(join()?, report)?));
            return Ok(());
        };
        let received = client.receive(&report.message)?;
        let mut frames = Vec::new();
        // A client that has outrun its history waits for a snapshot, and then so does its witness.
        if !matches!(received, Received::Waiting | Received::Duplicate) {
            match (received, witness.receive(report)?) {
                (Received::Confirmed(frame), Received::Confirmed(seen)) if frame == seen => {
                    frames.push(frame);
                    tally.turns += report.turns.entities.len() as u64;
                    tally.reloads += u64::from(report.turns.is_reloaded);
                }
                (Received::Restored(_), Received::Restored(_)) => tally.restores += 1,
                both => return Err(format!("a client and its witness have {both:?}").into()),
            }
            tally.views += 1;
            if client.message().is_none() && client.confirmed_tick() % 4 == 0 {
                witness.foresees(client.world(), report)?;
            }
        }
        self.audit.hear(client.notices(), &frames, tally)?;
        let verdicts: Vec<_> = client.verdicts().collect();
        verdicts.into_iter().try_for_each(|(key, verdict)| self.hear(key, verdict, tally))
    }

    /// A verdict must be for the oldest request, and say what the server really did with it.
    fn hear(&mut self, key: Key, verdict: Result<(), Rejection>, tally: &mut PeerTally) -> Checked {
        let oldest = self.asked.pop_front().filter(|asked| asked.0 == key);
        let (_, parent, command) = oldest.ok_or_else(|| format!("{key:?} came out of turn"))?;
        let is_orphan = parent.is_some_and(|parent| self.verdicts.get(&parent) != Some(&Ok(())));
        // A reload may have renamed what it names, or removed it, so that it was never judged.
        let judged = self.judged.pop_front_if(|judged| {
            let is_it = |command: Command| {
                command == judged.command || judged.is_stale && handle_of(&command).is_some()
            };
            !is_orphan && command.resolve(&judged.rules).is_ok_and(is_it)
        });
        *match (verdict, judged.map(|judged| judged.verdict)) {
            (Err(Rejection::Parent), _) if is_orphan => &mut tally.orphaned,
            (Ok(()), Some(Ok(()))) => &mut tally.accepted,
            (Err(Rejection::Refused(Reason::UnknownName)), None) => &mut tally.rejected,
            (_, Some(real)) if real == verdict => &mut tally.rejected,
            (_, real) => return Err(format!("{key:?}: {verdict:?}, though {real:?}").into()),
        } += 1;
        self.verdicts.insert(key, verdict);
        Ok(())
    }

    /// Once the server has come to this tick, and all is final.
    pub fn close(&self, tick: u64) -> Checked {
        ensure(self.asked.is_empty(), || format!("{:?} were never decided", self.asked))?;
        ensure(self.judged.is_empty(), || format!("{:?} ran without a key", self.judged))?;
        let (client, witness) = self.joined.as_ref().ok_or("a client never joined")?;
        let ticks = [client.confirmed_tick(), client.world().tick()];
        ensure(ticks == [tick; 2], || format!("a client ends at {ticks:?}, not at {tick}"))?;
        self.audit.close(client.world())?;
        Ok(witness.client.world().validate()?)
    }
}
