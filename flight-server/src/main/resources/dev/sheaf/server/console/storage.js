// The pages below a table: a partition's tablets, a tablet's rowsets, and their segments and columns.

import { literal, Problem, quoted, rows } from "./api.js";
import { h, link } from "./dom.js";
import { bytes, count } from "./format.js";
import { badge, card, grid, heading, later, meter, paged } from "./parts.js";
import { skewCard } from "./tables.js";

const SIZES = [
  ["Rows", (each) => count(each.RowCount), "number"],
  ["Deleted", (each) => count(each.DeletedRows), "number"],
  ["Size", (each) => bytes(each.DataSize), "number"],
];

function proc(...steps) {
  return `SHOW PROC ${literal(`/dbs/${steps.join("/")}`)}`;
}

async function only(sql, what) {
  const [row] = await rows(sql);
  if (!row) throw new Problem({ code: "NOT_FOUND", message: `There is no such ${what}` });
  return row;
}

/** @param to makes a link to one of the partition's tablets */
function replicas(list, to) {
  return grid(list, [
    ["Tablet", (each) => to(each.TabletId)],
    ["Bucket", (each) => each.Bucket ?? "strays"],
    ["Replica on node", (each) => h("code", {}, each.BackendId), "wide"],
    ["State", (each) => badge(each.State)],
    ["Version", (each) => count(each.Version), "number"],
    ["Rowsets", (each) => count(each.VersionCount), "number"],
    SIZES[0],
    SIZES[2],
  ]);
}

function rowsets(list, to) {
  return grid(list, [
    ["Rowset", (each) => (each.State === "BUFFERED" ? each.RowsetId : to(each.RowsetId))],
    ["Versions", (each) => each.Version],
    ["State", (each) => badge(each.State), "wide"],
    ["Segments", (each) => count(each.Segments), "number"],
    ...SIZES,
  ]);
}

function columns(list) {
  const largest = Math.max(...list.map((each) => each.DataSize));
  return grid(list, [
    ["Column", (each) => each.ColumnName],
    ["Type", (each) => each.Type.toLowerCase()],
    ["Encoding", (each) => each.Encoding ?? "not in this segment", "wide"],
    ["Compression", (each) => each.Compression?.toLowerCase()],
    ["Indexes", (each) => each.Indexes],
    ["Pages", (each) => count(each.Pages), "number"],
    ["Index size", (each) => bytes(each.IndexSize), "number"],
    ["Data size", (each) => [bytes(each.DataSize), meter(each.DataSize, largest)], "number"],
  ]);
}

export function storagePage(database, name, partitionId, tablet, rowset, segment) {
  return later(async () => {
    const { DbId } = await only(`${proc()} WHERE DbName = ${literal(database)}`, "database");
    const { TableId } = await only(`${proc(DbId)} WHERE TableName = ${literal(name)}`, "table");
    const { PartitionName } = await only(
      `${proc(DbId, TableId, "partitions")} WHERE PartitionId = ${literal(partitionId)}`,
      "partition",
    );
    const below = (...steps) => proc(DbId, TableId, "partitions", partitionId, TableId, ...steps);
    const to = (text, ...steps) => link(text, "tables", database, name, partitionId, ...steps);
    const page = (steps, ...cards) =>
      h(
        "div",
        { class: "stack" },
        heading(link("Tables", "tables"), link(`${database}.${name}`, "tables", database, name), ...steps),
        cards,
      );
    if (tablet === undefined) {
      return page(
        [PartitionName],
        skewCard(`${quoted(database, name)} PARTITION (${quoted(PartitionName)})`),
        card(
          "Tablets",
          paged(below(), (list) => replicas(list, (id) => to(id, id))),
        ),
      );
    }
    if (rowset === undefined) {
      return page(
        [to(PartitionName), `tablet ${tablet}`],
        card(
          "Replicas",
          paged(below(tablet), (list) => replicas(list, (id) => id)),
        ),
        card(
          "Rowsets",
          paged(below(tablet, tablet), (list) => rowsets(list, (id) => to(id, tablet, id))),
        ),
      );
    }
    const segments = await rows(below(tablet, tablet, rowset));
    const shown = segment ?? segments[0]?.Segment;
    return page(
      [to(PartitionName), to(`tablet ${tablet}`, tablet), `rowset ${rowset}`],
      card(
        "Segments",
        grid(segments, [
          [
            "Segment",
            (each) =>
              each.Segment === shown ? h("strong", {}, shown) : to(each.Segment, tablet, rowset, each.Segment),
            "wide",
          ],
          ...SIZES,
        ]),
      ),
      shown && card(`Columns of ${shown}`, paged(below(tablet, tablet, rowset, shown), columns)),
    );
  });
}
