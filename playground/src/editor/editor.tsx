// CodeMirror, on the open file.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  hoverTooltip,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { write } from "../state/editing.ts";
import { type Check, change, type State } from "../state/store.ts";
import { kindOf } from "../work/work.ts";
import { complete, help } from "./advice.ts";
import { marksOf, rangeOf } from "./marks.ts";

const RULES = [
  StreamLanguage.define(toml),
  syntaxHighlighting(classHighlighter),
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(help),
  closeBrackets(),
  bracketMatching(),
];

function stateOf(file: string, doc: string): EditorState {
  const keys = [{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap];
  const extensions = [
    [lintGutter(), lineNumbers(), history(), highlightActiveLine(), EditorView.lineWrapping],
    keymap.of([...keys, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorView.contentAttributes.of({ "aria-label": file, tabindex: "0" }),
    EditorView.updateListener.of((it) => it.docChanged && write(file, it.state.doc.toString())),
    kindOf(file) === "rules" ? RULES : [],
  ];
  return EditorState.create({ doc, extensions });
}

interface Props {
  readonly file: string;
  readonly text: string;
  readonly check: Check;
  readonly jump: State["jump"];
}

export function Editor({ file, text, check, jump }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const view = useMemo(() => new EditorView(), []);
  /** Each file keeps its cursor and what can be undone. */
  const states = useMemo(() => new Map<string, EditorState>(), []);
  const open = useRef("");

  useLayoutEffect(() => {
    element.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);

  useLayoutEffect(() => {
    states.set(open.current, view.state);
    const known = states.get(file);
    if (known?.doc.toString() !== text) view.setState(stateOf(file, text));
    else if (known !== view.state) view.setState(known);
    open.current = file;
  }, [view, states, file, text]);

  // Until the check has caught up with the typing, the old marks move with the text.
  const isChecked = check.files?.get(file) === text;
  useLayoutEffect(() => {
    if (isChecked) view.dispatch(setDiagnostics(view.state, marksOf(check, file, view.state.doc)));
  }, [view, check, file, isChecked]);

  useLayoutEffect(() => {
    if (!jump) return;
    const { from } = rangeOf(jump, view.state.doc);
    view.dispatch({
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    view.focus();
    change({ jump: undefined });
  }, [view, jump]);

  return <div class="editor" ref={element} />;
}
