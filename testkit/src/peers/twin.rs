//! Plays a match again with other secrets. While a client may see the same, it must get the same bytes.

use tickwright::{
    AbilityId, Action, AttributeId, ClientId, Command, DataId, EffectId, Entity, GlobalId, LinkId,
    Rules, TagId,
};

use super::{
    Checked, PeerTally, ensure,
    host::{Call, Host, Report},
    prediction::Tick,
};
use crate::{
    Playable,
    dice::Dice,
    secrets::{Names, Viewer},
};

/// The twin lacks, adds and changes commands where the client would not notice, and may have another key.
pub(super) fn compare(
    playable: &Playable,
    ticks: &[Tick],
    dice: &mut Dice,
    tally: &mut PeerTally,
) -> Checked {
    let clients = ticks.last().into_iter().flat_map(|tick| tick.reports.keys());
    let &client = dice.pick(clients).ok_or("no client joined")?;
    let mut host = Host::new(playable.world(), dice.one_in(3).into());
    let script = playable.ticks().concat();
    let mut names = [Names::default(), Names::default()];
    // Secrets that show in time end the comparison, so some twins begin late.
    let (first, mut has_differed) = (dice.below(ticks.len()) * dice.below(3) / 3, false);
    let mut changes = Vec::new();
    for (now, tick) in ticks.iter().enumerate() {
        for call in tick.calls.iter().map(Some).chain([None]) {
            for _ in 0..if now < first { 0 } else { dice.below(3) } {
                let extra = stray(&host, &script, dice).filter(|it| is_secret(&host, client, it));
                if let Some(extra) = extra {
                    changes.push((now, "ran", extra.clone()));
                    host.call(&Call::Run(extra))?;
                }
            }
            match call {
                Some(Call::Run(it))
                    if now >= first && dice.one_in(3) && is_secret(&host, client, it) =>
                {
                    changes.push((now, "left out", it.clone()));
                }
                Some(Call::Run(it))
                    if now >= first
                        && let Some(other) = varied(it, &host, dice)
                        && host.differ_in_secret(client, [Some(it), Some(&other)]) =>
                {
                    changes.push((now, "changed to", other.clone()));
                    host.call(&Call::Run(other))?;
                }
                Some(call) => host.call(call)?,
                None => {}
            }
        }
        let (_, reports) = host.step(|id| id == client);
        let Some((real, twin)) = tick.reports.get(&client).zip(reports.get(&client)) else {
            continue;
        };
        if visible(real, &mut names[0]) != visible(twin, &mut names[1]) {
            break;
        }
        let whole = Viewer { levels: &host.levels, sight: None }.view(host.world());
        ensure(real.message == twin.message, || {
            let rules = host.world().rules();
            let words = |(at, what, it): &(_, _, Command)| {
                format!("\n  {at}: {what} {}", it.describe(rules, |it| it.to_string()))
            };
            let changes = String::from_iter(changes.iter().map(words));
            format!("{client:?} gets other bytes at time {now} from a twin that{changes}")
        })?;
        let differs = !whole.iter().map(|it| &it.1).eq(tick.whole.iter().map(|it| &it.1));
        tally.secret_ticks += u64::from(differs);
        tally.secret_twins += u64::from(differs && !has_differed);
        has_differed |= differs;
    }
    tally.twins += 1;
    Ok(())
}

fn visible(report: &Report, names: &mut Names) -> impl PartialEq + use<> {
    let verdicts = Vec::from_iter(report.judged.iter().map(|it| it.verdict));
    let rules = (report.levels.rules.fingerprint(), report.turns.is_reloaded);
    (names.number(&report.view, &report.events), report.details.clone(), verdicts, rules)
}

/// Entity ids show how many have spawned, and every client sees a reload and a request for a component.
fn is_secret(host: &Host, client: ClientId, command: &Command) -> bool {
    use Action::{Import, Release, Reload, Request, Spawn, SpawnLinked, Summon};
    let action = command.action();
    !matches!(
        action,
        Spawn { .. }
            | SpawnLinked { .. }
            | Summon { .. }
            | Import { .. }
            | Reload { .. }
            | Request { .. }
            | Release { .. }
    ) && host.differ_in_secret(client, [Some(command), None])
}

fn with_data(command: Command, rules: &Rules, number: i32) -> Command {
    rules.ids::<DataId>().fold(command, |command, id| command.data(id, number))
}

/// The same command with other data, other targets or another source.
fn varied(command: &Command, host: &Host, dice: &mut Dice) -> Option<Command> {
    let (command, entity) = (command.clone(), dice.pick(host.world().entities())?);
    let has_targets = match command.action() {
        Action::Activate { .. } | Action::Send { .. } | Action::Broadcast { .. } => true,
        Action::Apply { .. } | Action::ApplyFor { .. } | Action::CueWith { .. } => false,
        _ => return None,
    };
    Some(match dice.below(3) {
        0 => with_data(command, host.world().rules(), dice.below(9) as i32),
        1 if has_targets => command.targets([entity]),
        _ => command.by(entity),
    })
}

/// Any command at all.
fn stray(host: &Host, script: &[Command], dice: &mut Dice) -> Option<Command> {
    let (world, rules) = (host.world(), host.world().rules());
    let [on, by]: [Entity; 2] = [dice.pick(world.entities())?, dice.pick(world.entities())?];
    let number = dice.below(60) as i32 - 10;
    let with_data = |command| with_data(command, rules, number);
    let (tag, ability) = (dice.pick(rules.ids::<TagId>()), dice.pick(rules.ids::<AbilityId>()));
    let link = dice.pick(rules.ids::<LinkId>());
    Some(match dice.below(22) {
        0..=2 => Command::set(dice.pick(rules.ids::<AttributeId>())?, on, number).by(by),
        3..=5 => with_data(Command::apply(dice.pick(rules.ids::<EffectId>())?, on).by(by)),
        6 | 13 => Command::set_global(dice.pick(rules.ids::<GlobalId>())?, number),
        7 => Command::add_tag(tag?, on),
        8 => Command::grant(ability?, on),
        9 => with_data(Command::activate(ability?, by).on(on)),
        10 => with_data(Command::send(dice.pick(rules.heard_channels())?, on).by(by).targets([by])),
        11 => Command::remove_instance(dice.pick(world.effects(on))?.handle),
        12 => {
            let handle = dice.pick(world.effects(on))?.handle;
            Command::set_data(handle, dice.pick(rules.ids::<DataId>())?, number)
        }
        14 | 15 => Command::link(link?, on, by),
        16 => Command::link(link?, on, by).first(),
        17 => Command::unlink(link?, on),
        18 => Command::shuffle(link?, on),
        19 => with_data(Command::cue(tag?, on).level(number)),
        _ => dice.pick(script)?.clone(),
    })
}
