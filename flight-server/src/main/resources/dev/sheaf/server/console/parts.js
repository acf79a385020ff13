// The pieces that pages are made of.

import { rows } from "./api.js";
import { button, h, replace } from "./dom.js";
import { count } from "./format.js";

const PAGE_ROWS = 50;

export function problem(error) {
  return h("div", { class: "problem", role: "alert" }, h("strong", {}, error.code ?? "ERROR"), " ", error.message);
}

export function hint(...text) {
  return h("p", { class: "hint" }, text);
}

/** A place that shows what `load` gives once it has, or why it could not. */
export function later(load) {
  const place = h("div", { "aria-busy": "true" }, hint("Loading…"));
  load()
    .catch(problem)
    .then((content) => replace(place, content).removeAttribute("aria-busy"));
  return place;
}

/** Like `later`, and then again every so often, for as long as it is on the page. */
export function live(seconds, load) {
  const place = later(load);
  const again = async () => {
    if (!place.isConnected) return;
    // Text that is being selected would be lost.
    if (!document.hidden && getSelection().isCollapsed) replace(place, await load().catch(problem));
    setTimeout(again, 1000 * seconds);
  };
  setTimeout(again, 1000 * seconds);
  return place;
}

export function card(title, ...content) {
  return h("section", { class: "card" }, h("h2", {}, title), content);
}

/** Takes pairs of a label and a value. */
export function facts(...pairs) {
  return h(
    "dl",
    { class: "facts" },
    pairs.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );
}

export function badge(state) {
  const tone = /^(OK|NORMAL|VISIBLE|UP)$/.test(state)
    ? "good"
    : /^(RUNNING|QUEUED|BUFFERED|STALE|CLONING|REDUNDANT|CANCELLED)$/.test(state)
      ? "mild"
      : "bad";
  return h("span", { class: `badge ${tone}` }, state.toLowerCase().replaceAll("_", " "));
}

export function meter(part, all) {
  return h("span", { class: "meter" }, h("span", { style: { width: `${(100 * part) / Math.max(1, all)}%` } }));
}

/** Each column is its title, a function from an item to its cell, and perhaps a class. */
export function grid(items, columns, empty = "There are none.") {
  if (items.length === 0) return hint(empty);
  const head = columns.map(([title, , kind]) => h("th", { class: kind }, title));
  const body = items.map((item, at) =>
    h(
      "tr",
      {},
      columns.map(([, cell, kind]) => h("td", { class: kind }, cell(item, at))),
    ),
  );
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)));
}

/** A statement's rows, a page at a time. `show` makes the view of one page. */
export function paged(sql, show) {
  const place = h("div");
  const turnTo = (offset) =>
    replace(
      place,
      later(async () => {
        const found = await rows(`${sql} LIMIT ${PAGE_ROWS + 1} OFFSET ${offset}`);
        const items = found.slice(0, PAGE_ROWS);
        const hasMore = found.length > PAGE_ROWS;
        return [
          show(items),
          (hasMore || offset > 0) &&
            h(
              "div",
              { class: "pager" },
              h("span", { class: "hint" }, `${count(offset + 1)} to ${count(offset + items.length)}`),
              button("Previous", () => turnTo(offset - PAGE_ROWS), { disabled: offset === 0 }),
              button("Next", () => turnTo(offset + PAGE_ROWS), { disabled: !hasMore }),
            ),
        ];
      }),
    );
  return turnTo(0);
}

/** A button for each of the options' names, of which one is pressed: at first, the first. */
export function choice(options, choose) {
  const buttons = Object.entries(options).map(([name, option]) =>
    button(name, ({ target }) => {
      for (const each of buttons) each.setAttribute("aria-pressed", each === target);
      choose(option);
    }),
  );
  buttons[0].click();
  return h("span", { class: "switch" }, buttons);
}

/** The way to a page, the last step of which is its title. */
export function heading(...steps) {
  return h(
    "h1",
    {},
    steps.map((step, at) => [at > 0 && h("span", { class: "slash" }, "/"), h("span", {}, step)]),
  );
}
