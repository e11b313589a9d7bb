// The entities, and the attributes of the one in focus, each with its value at the cursor.

const MOST_LISTED = 200;

/** @param {View} view */
function showLists(view) {
  /** @type {[HTMLElement, Track | undefined][]} */
  let readings = [];
  element("entity-filter").oninput = draw;
  view.watch(["choice"], draw);
  view.watch(["cursor"], read);

  /**
   * @param {number} name
   * @param {Track | undefined} track
   * @param {boolean} isChosen
   * @param {() => void} choose
   * @returns {HTMLElement}
   */
  function item(name, track, isChosen, choose) {
    const [button, value] = [make("button", view.text(name)), make("output")];
    button.id = `choose-${name}`;
    button.onclick = () => {
      choose();
      view.tell("choice");
    };
    readings.push([value, track]);
    return Object.assign(make("li", button, value), { className: isChosen ? "chosen" : "" });
  }

  /**
   * @param {Entity} entity
   * @returns {HTMLElement}
   */
  function entityItem(entity) {
    const box = make("input");
    Object.assign(box, { id: `chart-${entity.name}`, type: "checkbox", checked: view.charted.has(entity) });
    box.ariaLabel = `Draw the curve of ${view.text(entity.name)}`;
    box.style.accentColor = view.colour(entity);
    box.onchange = () => {
      if (!view.charted.delete(entity)) view.charted.add(entity);
      view.tell("choice");
    };
    const made = item(entity.name, attributeOf(entity, view.attribute), entity === view.focus, () => {
      view.focus = entity;
      view.charted.add(entity);
    });
    made.prepend(box);
    return made;
  }

  function draw() {
    const keyboard = document.activeElement?.id;
    const part = field("entity-filter").value.trim().toLowerCase();
    const found = view.match.entities.filter((it) => view.text(it.name).toLowerCase().includes(part));
    const more = found.length > MOST_LISTED ? [make("li", `and ${found.length - MOST_LISTED} more`)] : [];
    readings = [];
    element("entities").replaceChildren(...found.slice(0, MOST_LISTED).map(entityItem), ...more);
    const attributes = view.focus?.tracks.filter((track) => track.kind === "attribute") ?? [];
    element("attributes-title").textContent = view.text(view.focus?.name);
    element("attributes").replaceChildren(
      ...attributes.map((it) => item(it.name, it, it.name === view.attribute, () => (view.attribute = it.name))),
    );
    if (keyboard) element(keyboard)?.focus({ preventScroll: true });
    read();
  }

  function read() {
    for (const [cell, track] of readings) cell.textContent = String(valueAt(track, view.cursor) ?? "–");
  }
}
