// What the designer can do in the sandbox: cast, apply, grant and spawn.

import { useState } from "preact/hooks";
import type { Choice, Scene } from "../kernel/scene.ts";
import { Button } from "../parts/button.tsx";
import { Tile } from "../parts/tile.tsx";
import { act, spawn } from "../state/sandbox.ts";
import type { Numbers } from "../work/work.ts";

const FIRST_DATA = "10";

/** Fields for the data that something needs, and the numbers in them. */
function useData() {
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const textOf = (name: string) => typed.get(name) ?? FIRST_DATA;
  return {
    numbers: (needs: readonly string[]): Numbers =>
      Object.fromEntries(needs.map((it) => [it, Number(textOf(it))])),
    fields: (needs: readonly string[]) =>
      needs.map((name) => (
        <label key={name} class="datum">
          {name}
          <input
            type="number"
            step="any"
            min={-2e9}
            max={2e9}
            required
            value={textOf(name)}
            onInput={(event) => setTyped(new Map(typed).set(name, event.currentTarget.value))}
          />
        </label>
      )),
  };
}

interface Props {
  readonly noun: string;
  readonly verb: string;
  readonly choices: readonly Choice[];
  readonly onChoose: (name: string, data: Numbers) => void;
}

function Chooser({ noun, verb, choices, onChoose }: Props) {
  const [name, setName] = useState<string>();
  const data = useData();
  const choice = choices.find((it) => it.name === name) ?? choices[0];
  if (!choice) return null;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onChoose(choice.name, data.numbers(choice.needs));
  };
  return (
    <form class="chooser" onSubmit={submit}>
      <select
        aria-label={noun}
        value={choice.name}
        onChange={(event) => setName(event.currentTarget.value)}
      >
        {choices.map((it) => (
          <option key={it.name} value={it.name}>
            {it.name || "No archetype"}
          </option>
        ))}
      </select>
      {data.fields(choice.needs)}
      <Button>{verb}</Button>
    </form>
  );
}

export function Moves({ scene: { caster, target, listed, abilities, choices } }: { scene: Scene }) {
  const data = useData();
  const archetypes = [...choices.archetype, { name: "", needs: [] }];
  const spawner = (
    <Chooser
      noun="Archetype"
      verb="Spawn"
      choices={archetypes}
      onChoose={(it) => spawn(it || undefined)}
    />
  );
  if (!caster || !target) return <div class="moves">{spawner}</div>;

  const [by, on] = [caster.name, target.name];
  const targets = listed.length > 0 ? listed.map((it) => it.name) : [on];
  const cast = ({ name, needs, takesTargets }: Scene["abilities"][0]) =>
    act(
      { activate: name, by, on, targets: takesTargets ? targets : [], data: data.numbers(needs) },
      caster,
      target,
      ...listed,
    );
  return (
    <div class="moves">
      <h2>
        <span class="caster">{by}</span> <span class="faint">acts on</span>{" "}
        <span class="target">{on}</span>
        {listed.length > 0 && (
          <>
            <span class="faint">, with the targets</span>{" "}
            <span class="listed">{targets.join(", ")}</span>
          </>
        )}
      </h2>
      <ul class="tiles" aria-label="Abilities">
        {abilities.map((it) => (
          <Tile key={it.name} badge={it} onClick={() => cast(it)} />
        ))}
      </ul>
      <div class="bar">
        {data.fields([...new Set(abilities.flatMap((it) => it.needs))])}
        <Chooser
          noun="Effect"
          verb="Apply"
          choices={choices.effect}
          onChoose={(apply, data) => act({ apply, on, by, data }, caster, target)}
        />
        <Chooser
          noun="Ability"
          verb="Grant"
          choices={choices.ability}
          onChoose={(grant) => act({ grant, on: by }, caster)}
        />
        {spawner}
      </div>
    </div>
  );
}
