// The page of running and recent statements.

import { rows } from "./api.js";
import { button, h, link, replace } from "./dom.js";
import { bytes, count, duration, moment } from "./format.js";
import { badge, card, choice, grid, heading, live, paged, problem } from "./parts.js";

const ORDERS = { Latest: "", Slowest: "ORDER BY Millis DESC", Failed: "WHERE State <> 'OK'" };

function running() {
  const failure = h("div");
  const kill = (id) => rows(`KILL QUERY ${BigInt(id)}`).catch((error) => replace(failure, problem(error)));
  const list = async () =>
    grid(
      await rows("SHOW PROCESSLIST WHERE Info NOT LIKE 'SHOW %'"),
      [
        ["Statement", (query) => query.Info, "statement"],
        ["State", (query) => badge(query.State)],
        ["User", (query) => query.User],
        ["Group", (query) => query.WorkloadGroup],
        ["Time", (query) => `${count(query.Time)} s`, "number"],
        ["", (query) => button("Cancel", () => kill(query.Id))],
      ],
      "Nothing is running.",
    );
  return card("Running", failure, live(1, list));
}

function recent() {
  const list = h("div");
  const show = (queries) =>
    grid(queries, [
      [
        "Statement",
        (query) => (query.HasProfile === "true" ? link(query.Statement, "queries", query.QueryId) : query.Statement),
        "statement",
      ],
      ["Time", (query) => duration(query.Millis), "number"],
      ["State", (query) => badge(query.State)],
      ["User", (query) => query.User],
      ["Start", (query) => moment(query.StartTime)],

      ["Rows", (query) => count(query.RowCount), "number"],
      ["Memory", (query) => bytes(query.PeakBytes), "number"],
    ]);
  const orders = choice(ORDERS, (clause) => replace(list, paged(`SHOW QUERY PROFILE ${clause}`, show)));
  return card(["Recent", orders], list);
}

export function queriesPage() {
  return [heading("Queries"), running(), recent()];
}
