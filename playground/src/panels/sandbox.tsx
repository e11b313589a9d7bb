// A fight to play with.

import type { Shown } from "../kernel/sandbox.ts";
import { Button } from "../parts/button.tsx";
import { clock, count } from "../parts/format.ts";
import { clear, keepAsScenario, playAgain, seek, undo } from "../state/sandbox.ts";
import { change, look, type State } from "../state/store.ts";
import { watchThis } from "../state/watching.ts";
import type { Play } from "../work/work.ts";
import { EntityCard } from "./card.tsx";
import { Moves } from "./moves.tsx";

function Transport({
  play,
  tickRate,
  isPlaying,
}: {
  play: Play;
  tickRate: number;
  isPlaying: boolean;
}) {
  const go = (to: (tick: number) => number) => {
    change({ isPlaying: false });
    seek(to);
  };
  return (
    <div class="transport bar">
      <Button
        icon={isPlaying ? "pause" : "play"}
        label={isPlaying ? "Pause" : "Play"}
        class="primary"
        onClick={() => change({ isPlaying: !isPlaying })}
      />
      <Button
        icon="start"
        label="Rewind to the start"
        isIdle={play.tick === 0}
        onClick={() => go(() => 0)}
      />
      <Button
        icon="back"
        label="One tick back"
        isIdle={play.tick === 0}
        onClick={() => go((it) => it - 1)}
      />
      <Button icon="forward" label="One tick on" onClick={() => go((it) => it + 1)} />
      <Button onClick={() => go((it) => it + tickRate)}>+1 s</Button>
      <input
        type="range"
        aria-label="Tick"
        aria-valuetext={clock(play.tick, tickRate)}
        max={Math.max(play.end, 5 * tickRate)}
        value={play.tick}
        onInput={(event) => go(() => event.currentTarget.valueAsNumber)}
      />
      <span class="time now">
        <b>{clock(play.tick, tickRate)}</b> <span class="faint">tick {play.tick}</span>
      </span>
    </div>
  );
}

function Remarks({ shown: { isBehind, reloadedAt, refusal, strays, tickRate } }: { shown: Shown }) {
  return (
    <div class="remarks" role="status">
      {refusal && <p class="error">Refused: {refusal}</p>}
      {strays > 0 && (
        <p class="warning">The rules lack a name in {count(strays, "move")} of this play.</p>
      )}
      {isBehind && (
        <p class="warning">
          The rules have an error, so the fight goes on under their last good version.
        </p>
      )}
      {reloadedAt !== undefined && (
        <p>
          The fight took your edit at {clock(reloadedAt, tickRate)}, and its entities kept their
          bases.{" "}
          <button type="button" class="link" onClick={playAgain}>
            Play all of it again under these rules
          </button>
        </p>
      )}
    </div>
  );
}

export function Sandbox({
  state: {
    shown,
    work,
    isPlaying,
    undoable,
    view: { focus },
  },
}: {
  state: State;
}) {
  const startOver = () =>
    (work.play?.moves.length ?? 0) === 0 || confirm("Clear every move of this play?");
  const clearer = (
    <Button isIdle={!work.play} onClick={() => startOver() && clear()}>
      Clear
    </Button>
  );
  const undoer = (
    <Button icon="undo" isIdle={undoable.length === 0} onClick={undo}>
      Undo
    </Button>
  );
  if (typeof shown !== "object") {
    return (
      <div class="nothing">
        <p>{shown ?? "Starting…"}</p>
        {shown && work.play && <div class="bar">{[undoer, clearer]}</div>}
      </div>
    );
  }
  const { cards, unshown, log, tickRate } = shown;
  return (
    <div class="sandbox">
      <Transport play={work.play ?? shown.play} tickRate={tickRate} isPlaying={isPlaying} />
      <div class="stage">
        <Moves scene={shown} />
        <div class="field-of-play">
          {(unshown > 0 || focus.sought) && (
            <input
              type="search"
              aria-label="Find an entity"
              placeholder={`Find among ${unshown.toLocaleString("en")} more`}
              value={focus.sought}
              onInput={(event) => look({ focus: { ...focus, sought: event.currentTarget.value } })}
            />
          )}
          <ul class="cards" aria-label="Entities" tabIndex={-1}>
            {cards.map((card) => (
              <EntityCard key={card.entity} card={card} scene={shown} focus={focus} />
            ))}
          </ul>
          <ol class="happenings" aria-label="The latest events">
            {log.toReversed().map(({ tick, kind, text }, at) => (
              <li key={at} class={kind}>
                <span class="time faint">{clock(tick, tickRate)}</span>{" "}
                <span class="name">{text}</span>
              </li>
            ))}
          </ol>
        </div>
      </div>
      <Remarks shown={shown} />
      <div class="ending bar">
        {undoer}
        {clearer}
        <Button class="last" onClick={() => watchThis("sandbox")}>
          Watch
        </Button>
        <Button onClick={keepAsScenario}>Keep as a scenario</Button>
      </div>
    </div>
  );
}
