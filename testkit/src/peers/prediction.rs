//! A server whose game rejects requests and changes what clients see at whim, and clients that predict.

use std::collections::BTreeMap;
use std::rc::Rc;

use tickwright::{ClientId, Command, Entity};

use super::{
    Checked, PeerTally,
    connection::Connection,
    ensure,
    host::{Call, Host, Report},
};
use crate::{
    Playable,
    dice::Dice,
    secrets::{Line, Viewer},
};

/// Ticks after the script in which everything must come to be decided.
const EXTRA_TICKS: usize = 60;
/// In the last of them the network is flawless, and clients let the server catch up.
const CALM_TICKS: usize = 40;

/// What the server was given in one tick, and what came of it.
pub(super) struct Tick {
    pub calls: Vec<Call>,
    pub reports: BTreeMap<ClientId, Rc<Report>>,
    /// The server's world, with nothing left out.
    pub whole: Vec<Line>,
}

/// Gives the ticks up to the calm. Up to `late` clients join in mid-match.
pub(super) fn simulate(
    (playable, script): (&Playable, &[Vec<Command>]),
    late: usize,
    dice: &mut Dice,
    tally: &mut PeerTally,
) -> Checked<Vec<Tick>> {
    let (mut host, mut replayed) = (Host::new(playable.world(), 0), playable.world());
    let joins =
        Vec::from_iter((0..dice.below(late + 1)).map(|_| dice.below(script.len())).chain([0]));
    let (mut connections, mut ticks) = (BTreeMap::<ClientId, Connection>::new(), Vec::new());
    // The first to join only takes up a seat for a while.
    let (leaves, unrest) = (1 + dice.below(script.len()), [2, 4, 12][dice.below(3)]);
    for now in 0..script.len() + EXTRA_TICKS {
        let is_calm = now + CALM_TICKS >= script.len() + EXTRA_TICKS;
        let mut calls = Vec::new();
        let mut call = |host: &mut Host, call: Call| host.call(&call).map(|()| calls.push(call));
        if now == 0 {
            call(&mut host, Call::Join)?;
        } else if let Some(first) = { host.clients().next() }.filter(|_| now == leaves) {
            call(&mut host, Call::Leave(first))?;
        }
        for _ in joins.iter().filter(|&&at| at == now) {
            call(&mut host, Call::Join)?;
            connections
                .extend(host.clients().last().map(|id| (id, Connection::new(dice.below(5)))));
            tally.late_joins += u64::from(now > 0);
        }
        let actor = dice.below(connections.len() + 1);
        for command in script.get(now).into_iter().flatten() {
            let connection = connections.values_mut().nth(actor).filter(|_| !dice.one_in(5));
            if connection.and_then(|connection| connection.ask(command, dice)).is_none() {
                call(&mut host, Call::Run(command.clone()))?;
            }
            if let Some(whim) = whim(&host, dice).filter(|_| dice.one_in(unrest)) {
                call(&mut host, whim)?;
            }
        }
        if let Some(whim) = whim(&host, dice).filter(|_| !is_calm && dice.one_in(unrest)) {
            call(&mut host, whim)?;
        }
        for (&id, connection) in &mut connections {
            for message in connection.send(now, is_calm, dice) {
                call(&mut host, Call::Receive(id, message))?;
            }
        }

        let (frame, reports) = host.step(|id| connections.contains_key(&id));
        frame.commands().iter().for_each(|command| _ = replayed.run(command.clone()));
        ensure(*replayed.step() == frame, || {
            format!("the server's {frame:?} does not play again")
        })?;
        let reports = BTreeMap::from_iter(reports.into_iter().map(|it| (it.0, Rc::new(it.1))));
        for (id, connection) in &mut connections {
            host.viewer(*id).count_partial(host.world(), &frame, tally);
            connection.carry(reports[id].clone(), now, is_calm, dice);
            let received = connection.receive(&playable.rules, now, tally);
            received.map_err(|cause| format!("{id:?} at time {now}: {cause}"))?;
        }
        if !is_calm {
            let whole = Viewer { levels: &host.levels, sight: None }.view(host.world());
            tally.filtered += reports.values().filter(|it| it.view != whole).count() as u64;
            ticks.push(Tick { calls, reports, whole });
        } else if connections.values().all(|it| it.close(frame.tick()).is_ok()) {
            break;
        }
    }
    connections.values().try_for_each(|connection| connection.close(host.world().tick()))?;
    Ok(ticks)
}

/// It may name an entity that has gone, or the next to come.
fn whim(host: &Host, dice: &mut Dice) -> Option<Call> {
    let client = dice.pick(host.clients())?;
    let ever = (0..=host.world().next_entity().to_bits()).map(Entity::from_bits);
    let entity = dice.pick(ever.clone())?;
    Some(match dice.below(14) {
        0..=3 => Call::SetOwner(entity, Some(client)),
        4 => Call::SetOwner(entity, None),
        5..=6 => Call::Show(client, entity),
        7..=9 => Call::Hide(client, entity),
        10..=11 => Call::ShowOnly(client, ever.filter(|_| dice.one_in(2)).collect()),
        12 => Call::ShowAll(client),
        _ => Call::AttachFor(client, vec![dice.below(256) as u8]),
    })
}
