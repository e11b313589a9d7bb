//! A server whose game rejects requests at whim, and clients that predict them.

use std::collections::{BTreeMap, VecDeque};

use tickwright::{
    Action, Client, ClientId, Command, Frame, Key, Reason, Received, Rejection, Rules, Server,
    ServerLimits,
};

use super::{Checked, Dice, PeerTally, audit::Audit, ensure};
use crate::Playable;

/// Ticks after the script in which everything must come to be decided.
const EXTRA_TICKS: usize = 60;
/// In the last of them the network is flawless, and clients let the server catch up.
const CALM_TICKS: usize = 40;

/// One client, with the messages on their way to and from it.
#[derive(Default)]
struct Connection {
    client: Option<Client>,
    audit: Audit,
    latency: usize,
    /// Messages with the time that they arrive: in any order going up, and in order coming down.
    up: Vec<(usize, Vec<u8>)>,
    down: VecDeque<(usize, Vec<u8>)>,
    /// Undecided requests, with their parents.
    asked: VecDeque<(Key, Option<Key>, Command)>,
    verdicts: BTreeMap<Key, Result<(), Rejection>>,
    /// The commands that were put to the server's game, whether it allowed each, and its rules then.
    judged: VecDeque<(Command, bool, Rules)>,
}

pub(super) fn simulate(
    playable: &Playable,
    script: &[Vec<Command>],
    dice: &mut Dice,
    tally: &mut PeerTally,
) -> Checked {
    let limits = ServerLimits::default().history(16).undecided(8).snapshot_interval(3);
    let (mut server, mut truth) = (Server::with_limits(playable.world(), limits), playable.world());
    let joins: Vec<_> = (0..dice.below(7)).map(|_| dice.below(script.len())).chain([0]).collect();
    let (mut connections, mut frames) = (BTreeMap::<ClientId, Connection>::new(), Vec::new());
    for now in 0..script.len() + EXTRA_TICKS {
        let is_calm = now + CALM_TICKS >= script.len() + EXTRA_TICKS;
        for _ in joins.iter().filter(|&&at| at == now) {
            connections.insert(
                server.join(),
                Connection { latency: dice.below(5), ..Connection::default() },
            );
            tally.late_joins += u64::from(now > 0);
        }
        let actor = dice.below(connections.len() + 1);
        for command in script.get(now).into_iter().flatten() {
            let connection = connections.values_mut().nth(actor).filter(|_| !dice.one_in(5));
            if !connection.is_some_and(|connection| connection.ask(command, dice)) {
                _ = server.run(command.clone());
            }
        }
        for (&id, connection) in &mut connections {
            connection.send(now, is_calm, dice);
            for (_, message) in connection.up.extract_if(.., |message| message.0 <= now) {
                server.receive(id, &message)?;
            }
        }
        let frame = server.step_with(|request| {
            let judgement =
                (request.command.clone(), !dice.one_in(6), request.world.rules().clone());
            connections.entry(request.client).or_default().judged.push_back(judgement.clone());
            judgement.1
        });
        frame.commands().iter().for_each(|command| _ = truth.run(command.clone()));
        ensure(truth.step() == frame, || format!("the server's {frame:?} does not play again"))?;
        frames.push(frame.clone());
        for (id, message) in server.messages() {
            connections.entry(id).or_default().carry(message, now, is_calm, dice);
        }
        for connection in connections.values_mut() {
            connection.receive(&playable.rules, now, &frames, tally)?;
        }
    }
    connections.values().try_for_each(|connection| {
        ensure(connection.asked.is_empty(), || {
            format!("{:?} were never decided", connection.asked)
        })?;
        ensure(connection.judged.is_empty(), || {
            format!("{:?} ran without a key", connection.judged)
        })?;
        connection
            .audit
            .close(connection.client.as_ref().ok_or("a client never joined")?.world(), &truth)
    })
}

impl Connection {
    /// Says whether it made a request. Only a server may reload.
    fn ask(&mut self, command: &Command, dice: &mut Dice) -> bool {
        if matches!(command.action(), Action::Reload { .. }) {
            return false;
        }
        let Some(client) = &mut self.client else { return false };
        let Ok(command) = command.clone().resolve(client.world().rules()) else { return false };
        let last = self.asked.back().map(|asked| asked.0).or(self.verdicts.keys().last().copied());
        let parent = last.filter(|_| dice.one_in(2));
        let key = match parent {
            Some(parent) => client.predict_after(parent, command.clone()),
            None if dice.one_in(4) => client.request(command.clone()),
            None => client.predict(command.clone()),
        };
        key.map(|key| self.asked.push_back((key, parent, command))).is_ok()
    }

    fn send(&mut self, now: usize, is_calm: bool, dice: &mut Dice) {
        let Some(client) = &mut self.client else { return };
        // Its clock drifts, so that its requests are now early and now late.
        (0..if is_calm { 0 } else { [0, 1, 1, 1, 2, 2][dice.below(6)] })
            .for_each(|_| client.step());
        let copies = if is_calm { 1 } else { [0, 1, 1, 2][dice.below(4)] };
        for message in client.message().iter().cycle().take(copies) {
            self.up.push((now + self.latency + dice.below(4), message.clone()));
        }
    }

    /// Takes a message from the server. Now and then the line stalls, repeats or even loses one.
    fn carry(&mut self, message: Vec<u8>, now: usize, is_calm: bool, dice: &mut Dice) {
        let (delay, copies) = match dice.below(80) {
            _ if is_calm => (0, 1),
            0 if self.client.is_some() => (0, 0),
            1 => (20, 1),
            2..=5 => (self.latency, 2),
            _ => (self.latency + dice.below(3), 1),
        };
        self.down.extend(std::iter::repeat_n((now + delay, message), copies));
    }

    fn receive(
        &mut self,
        rules: &Rules,
        now: usize,
        truth: &[Frame],
        tally: &mut PeerTally,
    ) -> Checked {
        let mut frames = Vec::new();
        while let Some((_, message)) = self.down.pop_front_if(|message| message.0 <= now) {
            let Some(client) = &mut self.client else {
                self.client = Some(Client::join(rules, &message)?);
                continue;
            };
            match client.receive(&message)? {
                Received::Confirmed(frame) => frames.push(frame),
                Received::Restored(_) => tally.restores += 1,
                Received::Mismatch => return Err(format!("a mismatch at time {now}").into()),
                _ => {}
            }
        }
        let Some(client) = &mut self.client else { return Ok(()) };
        self.audit.hear(client.notices(), &frames, truth, tally)?;
        let verdicts: Vec<_> = client.verdicts().collect();
        verdicts.into_iter().try_for_each(|(key, verdict)| self.hear(key, verdict, tally))
    }

    /// A verdict must be for the oldest request, and say what the server really did with it.
    fn hear(&mut self, key: Key, verdict: Result<(), Rejection>, tally: &mut PeerTally) -> Checked {
        let oldest = self.asked.pop_front().filter(|asked| asked.0 == key);
        let (_, parent, command) = oldest.ok_or_else(|| format!("{key:?} came out of turn"))?;
        let is_orphan = parent.is_some_and(|parent| self.verdicts.get(&parent) != Some(&Ok(())));
        // A reload may have renamed what it names, or removed it, so that it was never judged.
        let judged = self.judged.pop_front_if(|(judged, _, rules)| {
            !is_orphan && command.resolve(rules).is_ok_and(|command| command == *judged)
        });
        *match (verdict, judged.map(|judged| judged.1)) {
            (Err(Rejection::Parent), _) if is_orphan => &mut tally.orphaned,
            (Ok(()), Some(true)) => &mut tally.accepted,
            (Err(Rejection::Refused(_)), Some(true))
            | (Err(Rejection::Refused(Reason::UnknownName)), None)
            | (Err(Rejection::NotAllowed), Some(false)) => &mut tally.rejected,
            (_, allowed) => return Err(format!("{key:?}: {verdict:?}, though {allowed:?}").into()),
        } += 1;
        self.verdicts.insert(key, verdict);
        Ok(())
    }
}
