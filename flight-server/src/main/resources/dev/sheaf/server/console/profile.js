// The page of one statement: where its rows went, and where its time did.

import { call } from "./api.js";
import { button, h, link } from "./dom.js";
import { openInEditor } from "./editor.js";
import { bytes, count, countOf, duration, moment, percent } from "./format.js";
import { sqlBlock } from "./highlight.js";
import { badge, card, facts, heading, hint, later, meter } from "./parts.js";

/** Deeper branches are indented no further, or they would have no room. */
const MOST_INDENTS = 12;

/** These steps are listed only where they took rows. */
const RARE_STEPS = /key index|runtime|delete|not needed|metadata/;

function nameOf(step) {
  const name = step.name.replace(/^rows (removed by )?/, "");
  return name[0].toUpperCase() + name.slice(1);
}

function funnelView({ rows, steps, passed }) {
  const width = (part) => ({ width: `${(100 * part) / Math.max(1, rows)}%` });
  const line = (kind, name, left, gone) =>
    h(
      "div",
      { class: `step ${kind}` },
      h("span", {}, name),
      h(
        "span",
        { class: "track" },
        left > 0 && h("span", { class: "left", style: width(left) }),
        gone > 0 && h("span", { class: "gone", style: width(gone) }),
      ),
      h("span", { class: "number removed" }, gone > 0 ? `−${count(gone)}` : ""),
      h("span", { class: "number remaining" }, count(left)),
    );
  let left = rows;
  const between = steps
    .filter((step) => step.rows > 0 || !RARE_STEPS.test(step.name))
    .map((step) => {
      left -= step.rows;
      const kind = step.rows === 0 ? "idle" : step.name === "rows removed by filters" ? "wasted" : "";
      return line(kind, nameOf(step), left, step.rows);
    });
  return h(
    "div",
    { class: "funnel" },
    line("end", "All rows", rows, 0),
    between,
    line("end", "Rows returned", passed, 0),
  );
}

function scanCard({ title, table, details, funnel, counters }) {
  const read = counters["rows read"] ?? 0;
  const wasted = counters["rows removed by filters"] ?? 0;
  const isPoor = wasted > 100000 && wasted > 0.9 * read;
  return card(
    ["Scan of ", table.length > 0 ? link(table.join("."), "tables", ...table) : title.replace("SCAN ", "")],
    details
      .filter((line) => line.startsWith("PREDICATES: "))
      .map((line) => sqlBlock(line.replace("PREDICATES: ", "WHERE "))),
    funnelView(funnel),
    hint(
      `It read ${countOf(read, "row")}, ${percent(read, funnel.rows)} of the table, in ${bytes(counters["bytes read"] ?? 0)}. `,
      isPoor && `Filters dropped ${percent(wasted, read)} of those, since no order or index could. `,
      isPoor && table.length > 0 && link("See the advice for this table.", "tables", ...table),
    ),
  );
}

function operatorView(operator, indent, allNanos) {
  const { title, details, counters, nodes, rows, estimatedRows, nanos } = operator;
  const figures = Object.entries(counters)
    .filter(([name, value]) => value > 0 && !(operator.funnel && name.startsWith("rows")))
    .map(([name, value]) => `${name}: ${name.includes("bytes") ? bytes(value) : count(value)}`);
  const shares = nodes.map(
    (share) => `on ${share.node}: ${countOf(share.rows, "row")}, ${duration(share.nanos / 1e6)}`,
  );
  const [, kind, rest] = title.match(/^((?:[A-Z]+(?: |$))*)(.*)$/s);
  return h(
    "div",
    { class: "operator" },
    h(
      "div",
      { class: "what", style: { marginLeft: `${1.25 * Math.min(indent, MOST_INDENTS)}rem` } },
      h("div", {}, h("strong", {}, kind), rest),
      [...details, ...figures, ...shares].map((line) => h("small", {}, line)),
    ),
    h(
      "div",
      { class: "number" },
      countOf(rows, "row"),
      estimatedRows !== null && h("small", {}, `${count(estimatedRows)} estimated`),
    ),
    h("div", { class: "number" }, duration(nanos / 1e6), meter(nanos, allNanos)),
  );
}

/** As in EXPLAIN, an only input stands right below its operator, and several are indented. */
function treeView(operators) {
  const allNanos = operators.reduce((sum, { nanos }) => sum + nanos, 0);
  const path = [];
  const nodes = operators.map((operator) => {
    const node = { operator, parent: path[operator.depth - 1], inputs: 0 };
    if (node.parent) node.parent.inputs++;
    path[operator.depth] = node;
    return node;
  });
  return nodes.map((node) => {
    const isBranch = node.parent?.inputs > 1;
    node.indent = (node.parent?.indent ?? 0) + (isBranch ? 1 : 0);
    const view = operatorView(node.operator, node.indent, allNanos);
    view.classList.toggle("branch", isBranch);
    view.classList.toggle("source", node.inputs === 0);
    return view;
  });
}

export function profilePage(id) {
  return [
    heading(link("Queries", "queries"), id),
    later(async () => {
      const profile = await call(`profile?format=json&query_id=${encodeURIComponent(id)}`);
      return h(
        "div",
        { class: "stack" },
        h(
          "section",
          { class: "card" },
          sqlBlock(profile.statement),
          h(
            "div",
            { class: "toolbar" },
            facts(
              ["State", badge(profile.state)],
              ["Time", duration(profile.nanos / 1e6)],
              ["Rows", count(profile.rows)],
              ["Memory", bytes(profile.peakBytes)],
              ["User", profile.user],
              ["Start", moment(profile.start)],
            ),
            button("Open in the editor", () => openInEditor(profile.statement), { class: "last" }),
          ),
        ),
        profile.operators.filter(({ funnel }) => funnel).map(scanCard),
        card(
          "Operators",
          treeView(profile.operators),
          hint("Rows flow upwards. A time is summed over threads and nodes."),
          profile.notes.filter((note) => !note.startsWith("peak memory:")).map((note) => hint(note)),
        ),
      );
    }),
  ];
}
