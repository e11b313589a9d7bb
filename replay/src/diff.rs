//! Where two recordings of one match part.

use std::{
    cmp,
    io::{Read, Seek},
};

use tickwright::{Command, Rules, World};

use crate::{
    Difference, Parted, Player, ReplayError,
    difference::in_state,
    format::{HostSnapshot, Tick},
};

/// How many of a replay's snapshots are looked into, from the tick of the parting on.
const SNAPSHOTS: usize = 8;

/// How two replays or worlds compare.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// The first tick compared: the later of the two starts.
    pub first_tick: u64,
    /// The last tick compared.
    pub last_tick: u64,
    /// Whether each side was found to be cut short.
    pub cut_short: [bool; 2],
    /// Where they part; none if they agree.
    pub parting: Option<Parting>,
}

/// The first tick at which two sides disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parting {
    /// The tick.
    pub tick: u64,
    /// What parted first.
    pub cause: Cause,
    /// The fields that differ. It is empty if the state agrees, or if it changed without a command
    /// and no snapshot shows how.
    pub differences: Vec<Difference>,
    /// The tick at which those were seen: that of the parting, or of a snapshot after it.
    pub seen_at: u64,
    /// Whether they part only after that tick, which is their last: in their [tails](Player::tail).
    pub in_tail: bool,
}

/// What parted first. Within one tick, the earliest of these that applies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The rules have different fingerprints.
    Rules,
    /// The tick was given other commands.
    #[non_exhaustive]
    Commands {
        /// The first that differs on each side; none where the side has no more.
        first: Box<[Option<Command>; 2]>,
    },
    /// The game attached other bytes.
    #[non_exhaustive]
    GameBytes {
        /// The place of the first that differs.
        offset: usize,
    },
    /// The state differs.
    State,
    /// The events differ, though the state agrees.
    Events,
    /// One side has no such tick.
    #[non_exhaustive]
    Length {
        /// Which: 0 or 1.
        shorter: usize,
    },
}

/// One of two replays could not be read.
#[derive(Debug, thiserror::Error)]
#[error("the {} replay: {error}", if *side == 0 { "first" } else { "second" })]
#[non_exhaustive]
pub struct DiffError {
    /// Which: 0 or 1.
    pub side: usize,
    /// Why.
    pub error: ReplayError,
}

/// Compares two replays from the later of their starts. Neither needs to verify.
///
/// If one peer's state changed without a command, simulating its replay does not show how. The
/// fields then come from the snapshots that [`Recorder::snapshot`](crate::Recorder::snapshot) added.
///
/// # Errors
///
/// If a reader fails, or a replay is damaged, too new or [lacks an answer](ReplayError::MissingAnswer).
/// One that is cut short is compared up to the cut.
pub fn diff<R: Read + Seek>(a: Player<R>, b: Player<R>) -> Result<Diff, DiffError> {
    let mut players = [a, b];
    let first_tick = players[0].first_tick().max(players[1].first_tick());
    let reached = each(&mut players, |player| force_to(player, first_tick))?;
    let mut parting = match reached.iter().position(|reached| !reached) {
        Some(shorter) => Some(bare(first_tick, Cause::Length { shorter })),
        None => diff_worlds(players[0].world(), players[1].world()).parting,
    };
    let [a, b] = players.each_ref().map(|it| (it.first_tick(), it.world().open_frame().events()));
    let same_start = parting.is_none() && a == b;
    // Recordings may begin at different points within a frame. Then only its end can be compared.
    let mut at_start = parting.take_if(|parting| parting.cause == Cause::State);
    let mut last_tick = first_tick;
    while parting.is_none() {
        let ticks = match each(&mut players, |player| player.tape.next(drop))? {
            [None, None] => {
                if let [Some(a), Some(b)] = players.each_ref().map(|it| it.tape.final_checksum())
                    && (players.iter().any(|it| it.tape.tail().is_some())
                        || a != b && at_start.is_none())
                {
                    at_start = None;
                    parting = in_tails(&mut players, same_start || last_tick > first_tick);
                }
                break;
            }
            [Some(a), Some(b)] => [a, b],
            [a, _] => {
                let shorter = usize::from(a.is_some());
                parting = Some(bare(last_tick + 1, Cause::Length { shorter }));
                break;
            }
        };
        let meet = (!same_start && last_tick == first_tick)
            && ticks[0].check.against(ticks[1].check) != Some(Parted::State);
        if !meet && at_start.is_some() {
            break;
        }
        (last_tick, at_start) = (last_tick + 1, None);
        let cause = if meet {
            game_bytes(ticks.each_ref().map(|tick| &tick.attachment[..]))
        } else {
            cause(&ticks, same_start, players[0].world().rules())
        };
        players.iter_mut().zip(ticks).for_each(|(player, tick)| force(player, tick));
        parting = cause.map(|cause| Parting {
            differences: in_state([players[0].world(), players[1].world()]),
            ..bare(last_tick, cause)
        });
    }
    each(&mut players, |player| player.check_answers())?;
    let mut parting = at_start.or(parting);
    let cut_short = players.each_ref().map(|player| player.tape.is_cut());
    if let Some(parting @ Parting { cause: Cause::State | Cause::Events, .. }) = &mut parting
        && parting.differences.is_empty()
        && let Some(seen) = from_snapshots(&mut players, parting.tick)?
    {
        (parting.seen_at, parting.differences) = seen;
    }
    Ok(Diff { first_tick, last_tick, cut_short, parting })
}

/// Compares what a replay's commands make of a world's tick with that world, which is the second side.
/// A world of the last tick may be from before the [tail](Player::tail) or after it: the nearer counts.
///
/// # Errors
///
/// If the reader fails, or the replay is damaged, too new or [lacks that tick](ReplayError::NoSuchTick).
pub fn diff_with_world<R: Read + Seek>(
    mut player: Player<R>,
    world: &World,
) -> Result<Diff, ReplayError> {
    if !force_to(&mut player, world.tick())? {
        return Err(ReplayError::NoSuchTick { tick: world.tick(), nearest: player.world().tick() });
    }
    let before = diff_worlds(player.world(), world);
    if before.parting.is_none() || !matches!(player.tape.next(drop), Ok(None)) {
        return Ok(before);
    }
    force_tail(&mut player);
    player.check_answers()?;
    let distance = |diff: &Diff| {
        diff.parting.as_ref().map(|it| (it.cause == Cause::Rules, it.differences.len()))
    };
    Ok(cmp::min_by_key(before, diff_worlds(player.world(), world), distance))
}

/// Compares two worlds, such as two restored snapshots.
pub fn diff_worlds(a: &World, b: &World) -> Diff {
    let tick = a.tick().min(b.tick());
    let parting = if a.rules().fingerprint() != b.rules().fingerprint() {
        Some(bare(tick, Cause::Rules))
    } else {
        let parted = || Parting { differences: in_state([a, b]), ..bare(tick, Cause::State) };
        (a.checksum() != b.checksum()).then(parted)
    };
    Diff { first_tick: tick, last_tick: tick, cut_short: [false; 2], parting }
}

fn bare(tick: u64, cause: Cause) -> Parting {
    Parting { tick, cause, differences: Vec::new(), seen_at: tick, in_tail: false }
}

/// Plays both to their ends. The commands and events can be compared only if both tails `begin_alike`.
fn in_tails<R: Read>(players: &mut [Player<R>; 2], begin_alike: bool) -> Option<Parting> {
    let (tick, rules) = (players[0].world().tick(), players[0].world().rules().clone());
    players.iter_mut().for_each(force_tail);
    let [a, b] = players.each_ref().map(|it| it.tape.tail().cloned().unwrap_or_default());
    let [end_a, end_b] = players.each_ref().map(|it| it.tape.final_checksum());
    let cause = (commands([&a.commands, &b.commands], &rules).filter(|_| begin_alike))
        .or(game_bytes([&a.attachment, &b.attachment]))
        .or((end_a != end_b).then_some(Cause::State))
        .or((begin_alike && a.digest != b.digest).then_some(Cause::Events))?;
    let differences = in_state(players.each_ref().map(Player::world));
    Some(Parting { differences, in_tail: true, ..bare(tick, cause) })
}

fn each<R, T>(
    [a, b]: &mut [Player<R>; 2],
    mut act: impl FnMut(&mut Player<R>) -> Result<T, ReplayError>,
) -> Result<[T; 2], DiffError> {
    Ok([act(a).map_err(on(0))?, act(b).map_err(on(1))?])
}

fn on(side: usize) -> impl Fn(ReplayError) -> DiffError {
    move |error| DiffError { side, error }
}

fn cause([a, b]: &[Tick; 2], same_start: bool, rules: &Rules) -> Option<Cause> {
    let given = commands([&a.commands, &b.commands], rules);
    let unsealed = same_start && a.seal.zip(b.seal).is_some_and(|(a, b)| a != b);
    given.or(game_bytes([&a.attachment, &b.attachment])).or(match a.check.against(b.check) {
        Some(Parted::State) => Some(Cause::State),
        parted => (parted.is_some() || unsealed).then_some(Cause::Events),
    })
}

fn commands(sides @ [a, b]: [&[Command]; 2], rules: &Rules) -> Option<Cause> {
    let place = first_unequal(a, b)?;
    let named = |command: &Command| command.clone().resolve(rules).unwrap_or(command.clone());
    Some(Cause::Commands { first: Box::new(sides.map(|side| side.get(place).map(named))) })
}

fn game_bytes([a, b]: [&[u8]; 2]) -> Option<Cause> {
    first_unequal(a, b).map(|offset| Cause::GameBytes { offset })
}

fn first_unequal<T: PartialEq>(a: &[T], b: &[T]) -> Option<usize> {
    (a != b).then(|| a.iter().zip(b).take_while(|(a, b)| a == b).count())
}

/// Plays a tick whether or not it goes as recorded.
fn force<R: Read>(player: &mut Player<R>, tick: Tick) {
    player.simulate(tick, |world, command| drop(world.run(command)), |_| ());
}

fn force_tail<R: Read>(player: &mut Player<R>) {
    player.simulate_tail(|world, command| drop(world.run(command)));
}

/// Says whether the replay has that tick.
fn force_to<R: Read + Seek>(player: &mut Player<R>, tick: u64) -> Result<bool, ReplayError> {
    if player.is_past(tick) {
        player.restart()?;
    }
    while player.world().tick() < tick
        && let Some(next) = player.tape.next(drop)?
    {
        force(player, next);
    }
    player.check_answers()?;
    Ok(player.world().tick() == tick)
}

/// The differences that the hosts' snapshots show, and the tick that they are of.
fn from_snapshots<R: Read + Seek>(
    players: &mut [Player<R>; 2],
    from: u64,
) -> Result<Option<(u64, Vec<Difference>)>, DiffError> {
    let astray = players.each_ref().map(|player| player.verdict().is_err());
    let hosts = each(players, |player| host_worlds(player, from))?;
    // Against its own commands, a peer that went astray shows the fewest knock-on differences.
    for side in (0..2).filter(|&side| astray[side]) {
        for host in &hosts[side] {
            if force_to(&mut players[side], host.tick()).map_err(on(side))? {
                let mut worlds = [players[side].world(); 2];
                worlds[side] = host;
                let differences = in_state(worlds);
                if !differences.is_empty() {
                    return Ok(Some((host.tick(), differences)));
                }
            }
        }
    }
    let pairs = hosts[0].iter().filter_map(|a| {
        let b = hosts[1].iter().find(|b| b.tick() == a.tick())?;
        Some((a.tick(), in_state([a, b])))
    });
    Ok({ pairs }.find(|(_, differences)| !differences.is_empty()))
}

/// The first few snapshots of tick `from` or later. It leaves the player at its start.
fn host_worlds<R: Read + Seek>(
    player: &mut Player<R>,
    from: u64,
) -> Result<Vec<World>, ReplayError> {
    player.restart()?;
    let mut kept = Vec::new();
    let mut keep = |snapshot: HostSnapshot| {
        if snapshot.tick >= from && kept.len() < SNAPSHOTS {
            kept.push(snapshot);
        }
    };
    while player.tape.next(&mut keep)?.is_some() {}
    kept.sort_by_key(|snapshot| snapshot.tick);
    let mut worlds = Vec::new();
    player.restart()?;
    for snapshot in kept {
        // The rules are those of its tick.
        force_to(player, snapshot.tick)?;
        let bytes = snapshot.bytes().unwrap_or_default();
        worlds.push(player.tape.restore(player.world().rules(), &bytes)?);
    }
    player.restart()?;
    Ok(worlds)
}
