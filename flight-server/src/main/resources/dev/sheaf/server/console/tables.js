// The pages of all tables, and of one: its design, advice, skew and partitions.

import { literal, quoted, rows } from "./api.js";
import { barChart } from "./charts.js";
import { button, h, link } from "./dom.js";
import { openInEditor } from "./editor.js";
import { bytes, count, moment } from "./format.js";
import { sqlBlock } from "./highlight.js";
import { card, facts, grid, heading, hint, later, meter, paged } from "./parts.js";

export function tablesPage() {
  const tablesOf = ({ DbId, DbName }) =>
    paged(`SHOW PROC ${literal(`/dbs/${DbId}`)}`, (tables) =>
      grid(
        tables,
        [
          [
            "Table",
            (table) =>
              table.RowCount === null ? table.TableName : link(table.TableName, "tables", DbName, table.TableName),
            "wide",
          ],
          ["Partitions", (table) => table.RowCount !== null && count(table.PartitionNum), "number"],
          ["Rows", (table) => count(table.RowCount), "number"],
          ["Size", (table) => bytes(table.DataSize), "number"],
        ],
        "It has no tables.",
      ),
    );
  return [
    heading("Tables"),
    later(async () => {
      const databases = await rows("SHOW PROC '/dbs'");
      if (databases.length === 0) return hint("You may not see any database.");
      return h(
        "div",
        { class: "stack" },
        databases.map((each) => card(each.DbName, tablesOf(each))),
      );
    }),
  ];
}

/** @param source a table, perhaps with some partitions, as SQL */
export function skewCard(source) {
  return card(
    "Rows in each bucket",
    later(async () => {
      const buckets = await rows(`SHOW DATA SKEW FROM ${source}`);
      const values = buckets.map((bucket) => Number(bucket.RowCount));
      const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
      if (!(mean > 0)) return hint("No bucket has rows.");
      if (values.length === 1) return hint("There is one bucket, and so no skew.");
      return [
        barChart({
          title: "Rows in each bucket",
          labels: buckets.map((bucket) => bucket.BucketIdx),
          series: [{ name: "rows", values }],
          mark: mean,
          height: 240,
          leastStep: 1,
        }),
        hint(`The fullest has ${(Math.max(...values) / mean).toFixed(2)} times the mean, which is the dashed line.`),
      ];
    }),
  );
}

async function advice(table) {
  const findings = await rows(`ADVISE TABLE ${table}`).catch((error) => {
    if (error.code === "PERMISSION_DENIED") return null;
    throw error;
  });
  if (findings === null) return hint("Advice is for those who may alter the table.");
  if (findings.length === 0) return hint("Neither its storage nor its queries so far suggest a change.");
  return findings.map(({ Finding, Evidence, Statement }) =>
    h(
      "article",
      { class: "finding" },
      h("h3", {}, Finding),
      h("p", {}, Evidence),
      h(
        "div",
        { class: "toolbar" },
        sqlBlock(Statement),
        button("Open in the editor", () => openInEditor(Statement)),
      ),
    ),
  );
}

export function tablePage(database, name) {
  const table = quoted(database, name);
  const partitions = (page) => {
    const largest = Math.max(...page.map((each) => each.DataSize));
    return grid(page, [
      ["Partition", (each) => link(each.PartitionName, "tables", database, name, each.PartitionId)],
      ["Keys", (each) => each.Range, "wide"],
      ["Changed", (each) => moment(each.VisibleVersionTime)],
      ["Version", (each) => count(each.VisibleVersion), "number"],
      ["Tablets", (each) => count(each.Buckets), "number"],
      ["Rows", (each) => count(each.RowCount), "number"],
      ["Size", (each) => [bytes(each.DataSize), meter(each.DataSize, largest)], "number"],
    ]);
  };
  return [
    heading(link("Tables", "tables"), `${database}.${name}`),
    later(async () => {
      const [[size], [definition]] = await Promise.all([
        rows(`SHOW DATA FROM ${table}`),
        rows(`SHOW CREATE TABLE ${table}`),
      ]);
      return h(
        "div",
        { class: "stack" },
        card(
          "Advice",
          later(() => advice(table)),
        ),
        h(
          "div",
          { class: "columns" },
          card(
            "Definition",

            facts(
              ["Rows", count(size.RowCount)],
              ["Size", bytes(size.Size)],
              ["Replicas of tablets", count(size.ReplicaCount)],
            ),
            sqlBlock(definition["Create Table"]),
          ),
          skewCard(table),
        ),
        card("Partitions", paged(`SHOW PARTITIONS FROM ${table}`, partitions)),
      );
    }),
  ];
}
