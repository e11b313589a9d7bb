// A story made ready to read: names as text, and ticks in full.

import { Clock } from "./clock.ts";
import type { StoredEntity, StoredLog, StoredTrack, Story, Word } from "./story.ts";
import { fromGaps, type Range } from "./ticks.ts";

export interface Track extends Omit<StoredTrack, "name"> {
  readonly name: string;
}

export interface Entity {
  /** Its place in `Match.entities`. */
  readonly place: number;
  readonly name: string;
  readonly archetype: string;
  readonly summoner: string;
  /** The ticks after which it exists. */
  readonly life: Range;
  readonly attributes: ReadonlyMap<string, Track>;
  /** By name. */
  readonly tracks: readonly Track[];
}

export interface Match extends Pick<Story, "words" | "explanations" | "modifiers" | "holdings"> {
  readonly clock: Clock;
  readonly whole: Range;
  readonly entities: readonly Entity[];
  readonly named: ReadonlyMap<string, Entity>;
  readonly features: readonly Track[];
  readonly log: StoredLog;
  /** The kinds of event that occur, in order. */
  readonly kinds: readonly string[];
  text(word: Word | undefined): string;
}

const byName = new Intl.Collator("en", { numeric: true });

export function readStory(story: Story): Match {
  const { words, explanations, modifiers, holdings } = story;
  const text = (word: Word | undefined) => words[word ?? 0] ?? "";
  const whole = { from: story.first_tick, to: story.last_tick + 1 };

  const readTrack = (track: StoredTrack): Track => ({
    ...track,
    name: text(track.name),
    ticks: fromGaps(track.ticks),
    activations: fromGaps(track.activations),
    cancellations: fromGaps(track.cancellations),
  });
  const readTracks = (tracks: readonly StoredTrack[]) =>
    tracks.map(readTrack).sort((a, b) => byName.compare(a.name, b.name));

  const readEntity = (entity: StoredEntity, place: number): Entity => {
    const tracks = readTracks(entity.tracks);
    const attributes = tracks.filter((track) => track.kind === "attribute");
    return {
      place,
      name: text(entity.name),
      archetype: text(entity.archetype),
      summoner: text(entity.summoner),
      life: { from: entity.spawned ?? whole.from, to: entity.despawned ?? whole.to },
      attributes: new Map(attributes.map((track) => [track.name, track])),
      tracks,
    };
  };

  const entities = story.entities.map(readEntity);
  return {
    words,
    explanations,
    modifiers,
    holdings,
    clock: new Clock(story.paces),
    whole,
    entities,
    named: new Map(entities.map((entity) => [entity.name, entity])),
    features: readTracks(story.features),
    log: { ...story.log, ticks: fromGaps(story.log.ticks) },
    kinds: [...new Set(story.log.kinds)].map(text).sort(),
    text,
  };
}
