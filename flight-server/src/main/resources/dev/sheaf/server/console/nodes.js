// The page of the nodes, and of their last hour.

import { call, rows } from "./api.js";
import { lineChart } from "./charts.js";
import { h } from "./dom.js";
import { bytes, count, moment, short } from "./format.js";
import { badge, card, facts, grid, heading, live } from "./parts.js";

const SECONDS = 3600;

const level =
  (key) =>
  ({ millis, measures }) =>
    millis.map((time, at) => [time, measures[key][at]]);

const rate =
  (key) =>
  ({ millis, measures }) =>
    millis
      .slice(1)
      .map((time, at) => [time, (1000 * (measures[key][at + 1] - measures[key][at])) / (time - millis[at])]);

const unhealthy = ({ millis, measures }) =>
  millis.map((time, at) => [time, measures.replicas_cloning[at] + measures.replicas_dead[at]]);

const CHARTS = [
  ["Statements a second", rate("statements"), short],
  ["Rows read a second", rate("scan_rows"), short],
  ["Rows loaded a second", rate("load_rows"), short],
  ["Memory of statements", level("memory_committed_bytes"), bytes],
  ["Memory of caches", level("memory_cached_bytes"), bytes],
  ["Cache misses a second", rate("scan_disk_bytes"), bytes],
  ["Compacted a second", rate("compaction_bytes"), bytes],
  ["Most rowsets of a tablet", level("tablet_rowsets_max"), short],
  ["Replicas that are not whole", unhealthy, short],
];

async function overview() {
  const [backends, frontends, timelines] = await Promise.all([
    rows("SHOW BACKENDS"),
    rows("SHOW FRONTENDS"),
    call(`timeline?seconds=${SECONDS}`),
  ]);
  const nameOf = (id) => {
    const { Host, Port } = backends.find((node) => node.BackendId === id) ?? {};
    return Host ? `${Host}:${Port}` : "This node";
  };
  const latest = (key, id = timelines[0].node) => timelines.find(({ node }) => node === id)?.measures[key].at(-1);
  const memoryOf = (id) =>
    latest("memory_limit_bytes", id) &&
    `${bytes(latest("memory_committed_bytes", id) + latest("memory_cached_bytes", id))} of ${bytes(latest("memory_limit_bytes", id))}`;
  const inOrder = timelines.toSorted((a, b) => nameOf(a.node).localeCompare(nameOf(b.node)));
  return h(
    "div",
    { class: "stack" },
    h(
      "section",
      { class: "card" },
      facts(
        ["Nodes up", `${count(latest("nodes_up"))} of ${count(latest("nodes"))}`],
        ["Stored", bytes(latest("stored_bytes"))],
        ["Tablets", count(latest("tablets"))],
        ["Whole replicas", count(latest("replicas_ok"))],
        ["Being cloned", count(latest("replicas_cloning"))],
        ["On a node that is down", count(latest("replicas_dead"))],
      ),
      grid(backends, [
        ["Node", (node) => nameOf(node.BackendId), "wide"],
        ["State", (node) => badge(node.Alive === "true" ? "UP" : "DOWN")],
        ["Role", (node) => frontends.find(({ Name }) => Name === node.BackendId)?.Role.toLowerCase()],
        ["Replicas", (node) => count(node.TabletNum), "number"],
        ["Data", (node) => bytes(node.DataUsedCapacity), "number"],
        ["Free disk", (node) => bytes(latest("disk_free_bytes", node.BackendId)), "number"],
        ["Memory", (node) => memoryOf(node.BackendId), "number"],
      ]),
    ),
    h(
      "div",
      { class: "gallery" },
      CHARTS.map(([title, points, format]) =>
        card(
          title,
          lineChart({
            title,
            format,
            formatX: moment,
            height: 140,
            leastStep: 1,
            series: inOrder.map((each) => ({ name: nameOf(each.node), points: points(each) })),
          }),
        ),
      ),
    ),
  );
}

export function nodesPage() {
  return [heading("Nodes"), live(5, overview)];
}
