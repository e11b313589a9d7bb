// What the rules' JSON Schema allows at a place.

import type { Place } from "./place.ts";

export interface Schema {
  readonly $ref?: string;
  readonly type?: string | string[];
  /** The kind of thing that it names. */
  readonly title?: string;
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly const?: unknown;
  readonly items?: Schema;
  readonly anyOf?: readonly Schema[];
  readonly allOf?: readonly Schema[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly propertyNames?: Schema;
  readonly additionalProperties?: Schema | false;
  readonly definitions?: Readonly<Record<string, Schema>>;
}

/** It and all its alternatives. A list stands for its items, as it does in a place's path. */
function spread(root: Schema, schema: Schema | false | undefined): Schema[] {
  if (!schema) return [];
  const referred = root.definitions?.[schema.$ref?.split("/").at(-1) ?? ""];
  const inner = [referred, schema.items, ...(schema.anyOf ?? []), ...(schema.allOf ?? [])];
  return [schema, ...inner.flatMap((it) => spread(root, it))];
}

export function propertyOf({ properties = {} }: Schema, key: string): Schema | undefined {
  return Object.hasOwn(properties, key) ? properties[key] : undefined;
}

export function schemasAt(root: Schema, { path, siblings }: Place): Schema[] {
  /** Of all the actions, those that have the keys which are already there. */
  const narrowed = (all: Schema[]) => {
    const fitting = all.filter((it) => siblings.every((key) => propertyOf(it, key)));
    return fitting.length > 0 ? fitting : all;
  };
  let found = [root];
  for (const [depth, key] of path.entries()) {
    const tables = depth === path.length - 1 && siblings.includes(key) ? narrowed(found) : found;
    const inner = tables.map((it) => propertyOf(it, key) ?? it.additionalProperties);
    found = [...new Set(inner.flatMap((it) => spread(root, it)))];
  }
  return narrowed(found);
}
