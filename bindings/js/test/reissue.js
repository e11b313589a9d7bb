// Reissues a golden match through the package, in Node or in a page. `flat/examples/proofs/script.rs` has
// the format of a script, and `api` is `api.json`.

class Script {
  at = 0;

  constructor(bytes) {
    this.all = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get isOver() {
    return this.at === this.all.length;
  }

  pass(size) {
    this.at += size;
    return this.at - size;
  }

  count = () => this.view.getUint32(this.pass(4), true);
  word = () => this.view.getBigUint64(this.pass(8), true);
  list = (item) => Array.from({ length: this.count() }, item);
  bytes = () => this.all.subarray(this.pass(this.count()), this.at);
  text = () => new TextDecoder().decode(this.bytes());
}

const camel = (name) => name.replace(/_(.?)/g, (_, letter) => letter.toUpperCase());

function mix(hash, word) {
  const rotated = BigInt.asUintN(64, (hash << 23n) | (hash >> 41n));
  return BigInt.asUintN(
    64,
    (rotated ^ BigInt.asUintN(64, BigInt(word))) * 0x9e3779b97f4a7c15n + 1n,
  );
}

function expect(found, wanted, what) {
  if (found !== wanted) throw new Error(`${what} is ${found}, not ${wanted}`);
}

class Match {
  /** Every id that the match's rules have had, by its bits and by its kind and name. */
  ids = new Map();

  constructor(tickwright, api, script) {
    const { RulesBuilder, World } = tickwright;
    this.tickwright = tickwright;
    this.api = api;
    const builder = new RulesBuilder();
    builder.behaviour(script.count());
    builder.standIns();
    builder.function("twice", 1, (x) => x.add(x));
    builder.function("share", 2, (x, y) => x.divide(y), 3);
    script.list(() => builder.file(script.text(), script.bytes()));
    const rules = builder.build();
    expect(rules.fingerprint, script.word(), "the fingerprint");
    this.world = World.restore(rules, script.bytes());
    this.learn();
  }

  item = (list, name) => this.api[list].find((it) => it.name === name);
  variants = (name) => this.item("enums", name).variants;
  numberOf = (name, word) => this.variants(name).find((it) => it.word === word).number;

  learn() {
    const rules = this.world.rules();
    for (const id of this.variants("IdKind").flatMap((kind) => rules.ids(kind.word))) {
      this.ids.set(id.bits, id).set(`${id.kind} ${id.name}`, id);
    }
  }

  argument(from, type) {
    if (type === "num") return this.tickwright.Num.fromBits(BigInt.asIntN(64, from.word()));
    if (type === "text") return from.text();
    if (type.id) return this.ids.get(Number(from.word())).name;
    if (type.enum) return this.variants(type.enum)[from.count()].word;
    if (type.record) return { serial: Number(from.word()), entity: from.count() };
    if (type.list) return type.list.plain === "u8" ? from.bytes() : from.list(from.count);
    return from.count();
  }

  runCommands(script) {
    script.list(() => {
      let command = this.tickwright.Command;
      let name;
      for (const calls = new Script(script.bytes()); !calls.isOver; ) {
        const number = calls.count();
        const call = this.api.calls.find((it) => it.number === number);
        name = camel(call.name);
        command = command[name](...call.params.map((it) => this.argument(calls, it.type)));
      }
      this.world.run(command);
      if (name === "fromBytes") this.learn();
    });
  }

  words(value, type) {
    if (type === "num") return [value.bits];
    if (type.id) {
      const kind = this.item("newtypes", type.id).kind.toLowerCase();
      return [value === "" ? 0 : this.ids.get(`${kind} ${value}`).bits];
    }
    if (type.newtype === "AnyId") return [value?.bits ?? 0];
    if (type.enum) return [this.numberOf(type.enum, value)];
    return type.record ? [value.serial, value.entity] : [value];
  }

  hashOfEvents() {
    const words = this.world.events().flatMap((event, place) => {
      const of = (record, fields) =>
        fields.flatMap((it) => this.words(record[camel(it.name)], it.type));
      const kind = this.numberOf("EventKind", event.kind);
      const details = this.world.eventDetails(place);
      return [
        ...[
          kind,
          this.numberOf("Cause", event.cause),
          event.causeEntity,
          event.causeSubject?.bits ?? 0,
        ],
        ...of(event, this.api.events[kind].fields),
        ...details.flatMap((it) => of(it, this.item("records", "Detail").fields)),
      ];
    });
    return words.reduce(mix, 0n);
  }
}

/** The entry for a script. Only the larger module reads workbooks. */
export function entryFor(bytes) {
  const script = new Script(bytes);
  script.count();
  const names = script.list(() => [script.text(), script.bytes()][0]);
  return names.some((name) => /\.(xlsx|ods)$/.test(name)) ? "tickwright/tools" : "tickwright";
}

/** Gives the replay that it records. */
export function reissue(tickwright, api, bytes) {
  const script = new Script(bytes);
  const match = new Match(tickwright, api, script);
  const { world } = match;
  const recorder = new tickwright.Recorder(world);
  for (let ticks = script.count(); ticks > 0; ticks--) {
    match.runCommands(script);
    world.attach(script.bytes());
    world.step();
    recorder.record(world);
    expect(world.checksum, script.word(), `the checksum of tick ${world.tick}`);
    expect(match.hashOfEvents(), script.word(), `the hash of the events of tick ${world.tick}`);
  }
  match.runCommands(script);
  expect(world.checksum, script.word(), "the last checksum");
  expect(script.isOver, true, "whether the script is over");
  recorder.finishWith(world);
  return recorder.bytes();
}
