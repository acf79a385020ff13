// The page on which SQL is written and run.

import { call } from "./api.js";
import { button, h, replace, route } from "./dom.js";
import { duration } from "./format.js";
import { highlighted } from "./highlight.js";
import { problem } from "./parts.js";
import { outcomeView } from "./result.js";
import { schemaTree } from "./schema.js";

const TICK_MILLIS = 200;
const CHANGES_NAMES = /\b(CREATE|DROP|ALTER|RECOVER|RESTORE)\b/i;

/** The page is kept while others are shown, so that its query goes on and its result stays. */
let editor = null;

addEventListener("sessionchange", () => {
  editor = null;
});

addEventListener("pagehide", () => {
  if (editor?.isRunning) call("cancel", {}, { keepalive: true });
});

class Editor {
  isRunning = false;
  #isCancelling = false;
  #shadow = h("pre", { "aria-hidden": "true" });
  #text = h("textarea", {
    "aria-label": "SQL",
    placeholder: "SELECT …",
    spellcheck: "false",
    autocapitalize: "off",
    oninput: () => this.#changed(),
    onkeydown: (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#run();
    },
  });
  #runButton = button("Run", () => this.#run(), { class: "primary" });
  #cancelButton = button("Cancel", () => this.#cancel(), { disabled: true });
  #status = h("span", { class: "hint" });
  #tree = h("nav", { class: "card tree", "aria-label": "Schema" });
  #outcome = h("div");

  page = h(
    "div",
    { class: "workbench" },
    this.#tree,
    h(
      "div",
      { class: "stack" },
      h(
        "section",
        { class: "card" },
        h("div", { class: "code" }, h("div", {}, this.#shadow, this.#text)),
        h("div", { class: "toolbar" }, this.#runButton, this.#cancelButton, this.#status),
      ),
      this.#outcome,
    ),
  );

  constructor() {
    this.set(sessionStorage.getItem("sql") ?? "");
    this.#rest();
    this.#showTree();
  }

  set(sql) {
    this.#text.value = sql;
    this.#changed();
  }

  #changed() {
    replace(this.#shadow, highlighted(this.#text.value), "\n");
    sessionStorage.setItem("sql", this.#text.value);
  }

  #showTree() {
    const insert = (name) => {
      this.#text.setRangeText(name, this.#text.selectionStart, this.#text.selectionEnd, "end");
      this.#changed();
      this.#text.focus();
    };
    replace(this.#tree, h("h2", {}, "Schema"), schemaTree(insert));
  }

  #rest() {
    this.#setRunning(false);
    replace(this.#status, "Ctrl+Enter runs the selection, or else all");
  }

  #setRunning(isRunning) {
    this.isRunning = isRunning;
    this.#isCancelling = false;
    this.#runButton.disabled = isRunning;
    this.#cancelButton.disabled = !isRunning;
  }

  #cancel() {
    this.#isCancelling = true;
    this.#cancelButton.disabled = true;
  }

  async #run() {
    const { value, selectionStart, selectionEnd } = this.#text;
    const sql = value.slice(selectionStart, selectionEnd) || value;
    if (this.isRunning || sql.trim() === "") return;
    this.#setRunning(true);
    const start = performance.now();
    let cancelling = null;
    const ticks = setInterval(() => {
      replace(this.#status, `${this.#isCancelling ? "Cancelling" : "Running"}, ${duration(performance.now() - start)}`);
      // Again and again, since one may come before the statement has begun.
      if (this.#isCancelling) cancelling = Promise.allSettled([cancelling, call("cancel", {})]);
    }, TICK_MILLIS);
    const view = await call("sql", { sql }).then(outcomeView, problem);
    clearInterval(ticks);
    // None must be left to meet the next statement.
    await cancelling;
    replace(this.#outcome, view);
    this.#rest();
    if (CHANGES_NAMES.test(sql)) this.#showTree();
  }
}

export function editorPage() {
  editor ??= new Editor();
  return editor.page;
}

/** Shows a statement, and leaves running it to the user. */
export function openInEditor(sql) {
  editorPage();
  editor.set(sql);
  location.hash = route("sql");
}
