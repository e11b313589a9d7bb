// How to work the viewer.

const TOPICS = {
  "On a plot": {
    Click: "Move the cursor",
    "Drag, pinch, Ctrl+wheel": "Zoom",
    "Shift+drag": "Pan",
    "← →": "A tick; with Shift, a second",
    "Page Up, Page Down": "Ten seconds",
  },
  Anywhere: {
    ", .": "Previous or next event",
    "+ - 0": "Zoom in, out, or to the whole",
    "[ ]": "Pan",
    Backspace: "Last range",
  },
  "In the log's filter": {
    "mage gets burn": "These words, in this order",
    '"on knight" -heal': "A phrase; not a word",
    "1:43, tick 733": "A time",
    "cause: fireball": "What led to the event",
  },
};

export function Help() {
  return (
    <>
      <button type="button" class="button help-button" popovertarget="help">
        Help
      </button>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: in a low window it scrolls */}
      <section id="help" class="help" popover="auto" aria-label="Help" tabIndex={0}>
        {Object.entries(TOPICS).map(([topic, entries]) => (
          <div key={topic}>
            <h2>{topic}</h2>
            <dl>
              {Object.entries(entries).map(([keys, meaning]) => (
                <div key={keys}>
                  <dt>{keys}</dt>
                  <dd>{meaning}</dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </section>
    </>
  );
}
