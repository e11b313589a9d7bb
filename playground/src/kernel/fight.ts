// A world that follows a play, tick by tick and move by move.

import { Command, type Entity, NOBODY, Recorder, type Rules, World } from "tickwright/tools";
import type { Content, Move, Numbers, Step } from "../work/work.ts";

export interface Line {
  readonly tick: number;
  readonly kind: string;
  readonly text: string;
}

const LINES = 60;
/** On the way to a far tick, only so many of the last are put into words. */
const TOLD_TICKS = 3000;
const UNTOLD = /^(cue_|tag_|effect_executed|ability_ended)/;

function withData(command: Command, data: Numbers = {}): Command {
  return Object.entries(data).reduce((it, [name, value]) => it.data(name, value), command);
}

export class Fight {
  readonly world: World;
  /** The moves that have been made, each with the reason if it was refused. */
  readonly made: { move: Move; refused?: string }[] = [];
  readonly named = new Map<string, Entity>();
  /** In ticks from the start. */
  tick = 0;
  /** Why the last move was refused, until the next tick. */
  refusal = "";
  private readonly recorder?: Recorder;
  private readonly names = new Map<Entity, string>();
  private readonly told: Line[] = [];

  constructor(rules: Rules, save: Content | undefined, isRecorded = false) {
    this.world = save ? World.migrate(rules, save) : new World(rules);
    if (isRecorded) this.recorder = new Recorder(this.world);
    for (const entity of this.world.entities()) {
      const name = this.world.name(entity);
      if (name && !this.named.has(name)) this.christen(name, entity);
    }
  }

  /** Makes the moves that are still to be made, and goes on to a tick. */
  playTo(tick: number, moves: readonly Move[]): void {
    for (const move of moves.slice(this.made.length)) {
      if (move.tick > tick) break;
      this.waitUntil(move.tick, tick);
      this.made.push({ move, refused: this.make(move.step) });
    }
    this.waitUntil(tick, tick);
  }

  /** The latest events, oldest first. */
  log(): Line[] {
    const open = this.lines(this.world.openEvents(), (at) => this.world.describeOpenEvent(at));
    return [...this.told, ...open].slice(-LINES);
  }

  /** One that has none goes by its archetype and its number. */
  nameOf(entity: Entity): string {
    return (
      this.names.get(entity) ??
      `${this.world.archetype(entity)?.toLowerCase() ?? "entity"}_${entity}`
    );
  }

  /** Those without a name, as a scenario's `find` counts them. */
  unnamed(archetype: string): Entity[] {
    return this.world
      .entities()
      .filter((it) => !this.names.has(it) && this.world.archetype(it) === archetype);
  }

  replay(): Uint8Array<ArrayBuffer> | undefined {
    this.recorder?.finishWith(this.world);
    return this.recorder?.bytes();
  }

  [Symbol.dispose](): void {
    this.world.free();
    this.recorder?.free();
  }

  private christen(name: string, entity: Entity): void {
    this.named.set(name, entity);
    this.names.set(entity, name);
  }

  private lines(events: readonly { kind: string }[], describe: (at: number) => string): Line[] {
    const wanted = [...events.entries()].filter(([, { kind }]) => !UNTOLD.test(kind));
    return wanted
      .slice(-LINES)
      .map(([at, { kind }]) => ({ tick: this.tick, kind, text: describe(at) }));
  }

  private waitUntil(tick: number, goal: number): void {
    for (; this.tick < Math.min(tick, goal - TOLD_TICKS); this.tick++) {
      this.world.step();
      this.recorder?.record(this.world);
    }
    while (this.tick < tick) {
      const log = this.log();
      const opened = this.world.openEvents().length;
      this.world.step();
      this.recorder?.record(this.world);
      [this.tick, this.refusal] = [this.tick + 1, ""];
      // A frame begins with the events of its commands, which are of the tick before.
      const own = this.lines(this.world.events().slice(opened), (at) =>
        this.world.describeEvent(opened + at),
      );
      this.told.splice(0, LINES * 2, ...log, ...own);
    }
  }

  private make(step: Step): string | undefined {
    if ("find" in step) {
      const entity = this.unnamed(step.archetype)[step.nth];
      this.christen(step.find, entity ?? NOBODY);
      return entity === undefined ? "no_entity" : undefined;
    }
    const outcome = this.world.run(this.commandOf(step));
    if ("spawn" in step) this.christen(step.spawn, outcome.entity);
    this.refusal = outcome.refused ? this.world.refusal() : "";
    return outcome.refused ? outcome.reason : undefined;
  }

  private commandOf(step: Exclude<Step, { find: string }>): Command {
    // No step can find one of a save's that has neither a name nor an archetype.
    const numbered = (name: string) =>
      Number(/^entity_(\d{1,9})$/.exec(name)?.[1] ?? NOBODY) as Entity;
    const entity = (name: string) => this.named.get(name) ?? numbered(name);
    if ("despawn" in step) return Command.despawn(entity(step.despawn));
    if ("grant" in step) return Command.grant(step.grant, entity(step.on));
    if ("apply" in step) {
      return withData(Command.apply(step.apply, entity(step.on)).by(entity(step.by)), step.data);
    }
    if ("activate" in step) {
      const command = Command.activate(step.activate, entity(step.by)).on(entity(step.on));
      return withData(command.targets((step.targets ?? []).map(entity)), step.data);
    }
    let command = (step.archetype ? Command.spawn(step.archetype) : Command.spawnPlain()).named(
      step.spawn,
    );
    for (const [name, base] of Object.entries(step.attributes ?? {}))
      command = command.base(name, base);
    for (const [link, to] of Object.entries(step.links ?? {}))
      command = command.linked(link, entity(to));
    return command;
  }
}
