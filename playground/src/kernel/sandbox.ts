// Brings a fight to wherever the page's play is, under the rules as they are edited.
// To go back, it plays again from the start.

import { type Rules, Suite, TickwrightError } from "tickwright/tools";
import type { Files, Play } from "../work/work.ts";
import { Fight } from "./fight.ts";
import { builder, files } from "./loaded.ts";
import { opening } from "./opening.ts";
import { scenarioOf } from "./scenario.ts";
import { type Focus, type Scene, sceneOf } from "./scene.ts";

/** Rules that came in at a tick, once so many moves had been made. */
interface Reload {
  readonly tick: number;
  readonly moves: number;
  readonly rules: Rules;
}

export interface Shown extends Scene {
  readonly play: Play;
  /** Whether the files have errors, so that it goes on under their last good version. */
  readonly isBehind: boolean;
  /** The tick of the latest change of rules since the start. */
  readonly reloadedAt?: number;
  /** How many moves name something that the rules lack. */
  readonly strays: number;
}

/** The file in which a scenario is loaded before it is kept. */
const TRIAL = ".trial.toml";

let source: { files: Files; rules?: Rules; opening?: Play; isBehind: boolean } | undefined;
/** The first is what the fight began with. */
let reloads: Reload[] = [];
let current: { fight: Fight; start?: string; take: number } | undefined;

function latestRules(isNewTake: boolean): Rules {
  if (source?.files !== files) {
    using gathered = builder();
    try {
      source = { files, rules: gathered.build(), opening: opening(), isBehind: false };
    } catch (error) {
      if (!(error instanceof TickwrightError && error.status === "bad_rules")) throw error;
      source = { ...(isNewTake ? {} : source), files, isBehind: true };
    }
  }
  if (!source.rules) throw new Error("The sandbox opens once the rules have no error.");
  return source.rules;
}

/** Plays up to the last of these reloads. */
function begun(play: Play, [first, ...later]: Reload[], isRecorded = false): Fight {
  const save = play.start === undefined ? undefined : files.get(play.start);
  if (play.start !== undefined && !save)
    throw new Error(`The save ${play.start} is not among the files.`);
  const fight = new Fight((first as Reload).rules, save, isRecorded);
  for (const { tick, moves, rules } of later) {
    fight.playTo(tick, play.moves.slice(0, moves));
    fight.world.reload(rules);
  }
  return fight;
}

/** How many of the moves that have been made still stand. */
function standing({ made }: Fight, { moves, tick }: Play): number {
  const isGone = (at: number) => JSON.stringify(made[at]?.move) !== JSON.stringify(moves[at]);
  const first = made.findIndex(({ move }, at) => move.tick > tick || isGone(at));
  return first < 0 ? made.length : first;
}

function straysOf({ made }: Fight): number {
  return made.filter((it) => it.refused === "unknown_name").length;
}

function restart(play: Play, kept: Reload[], take: number): Fight {
  current?.fight[Symbol.dispose]();
  [current, reloads] = [undefined, kept];
  current = { fight: begun(play, reloads), start: play.start, take };
  return current.fight;
}

function follow(play: Play, rules: Rules, take: number): Fight {
  const anew = () => restart(play, [{ tick: 0, moves: 0, rules }], take);
  const hasChanged = () => reloads.at(-1)?.rules !== rules;
  if (current?.take !== take || current.start !== play.start || (play.tick === 0 && hasChanged())) {
    return anew();
  }
  let { fight } = current;
  const stands = standing(fight, play);
  const next = Math.min(play.tick, play.moves[stands]?.tick ?? play.tick);
  if (stands < fight.made.length || next < fight.tick) {
    if (play.tick === 0) return anew();
    fight = restart(
      play,
      reloads.filter((it) => it.tick <= next && it.moves <= stands),
      take,
    );
  }
  fight.playTo(play.tick, play.moves);
  if (!hasChanged()) return fight;
  // The new rules may have what those moves name.
  if (straysOf(fight) > 0) return anew();
  try {
    fight.world.reload(rules);
    reloads.push({ tick: fight.tick, moves: fight.made.length, rules });
    return fight;
  } catch (error) {
    // The fight holds something that the new rules lack.
    if (error instanceof TickwrightError && error.status === "not_migrated") return anew();
    throw error;
  }
}

/** Each new `take` plays from the start under the latest rules. */
export function show(given: Play | undefined, take: number, focus: Focus): Shown {
  const rules = latestRules(take !== current?.take && given === undefined);
  const play = given ?? (source?.opening as Play);
  const fight = follow(play, rules, take);
  fight.playTo(play.tick, play.moves);
  const reloadedAt = reloads.slice(1).at(-1)?.tick;
  return {
    ...sceneOf(fight, rules, focus),
    play,
    isBehind: source?.isBehind ?? false,
    reloadedAt,
    strays: straysOf(fight),
  };
}

/** The fight as it was shown. */
export function record(play: Play): Uint8Array<ArrayBuffer> {
  using fight = begun(play, reloads, true);
  fight.playTo(play.tick, play.moves);
  return fight.replay() as Uint8Array<ArrayBuffer>;
}

/** A scenario has one set of rules, so its expectations are those of a new take. */
export function keep(play: Play, name: string): string {
  const rules = latestRules(false);
  using fight = begun(play, [{ tick: 0, moves: 0, rules }]);
  fight.playTo(play.tick, play.moves);
  const text = scenarioOf(fight, rules.tickRate, name, play.start);
  using gathered = builder();
  gathered.file(TRIAL, text);
  try {
    new Suite(gathered).free();
  } catch (error) {
    const own = (error as TickwrightError).details?.diagnostics?.find((it) => it.file === TRIAL);
    if (own) throw new Error(`This play cannot be a scenario: ${own.message}.`);
  }
  return text;
}
