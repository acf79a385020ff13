// What came of running the editor's SQL.

import { barChart, lineChart } from "./charts.js";
import { h, link, replace } from "./dom.js";
import { count, countOf, duration, short } from "./format.js";
import { choice, grid, hint, problem } from "./parts.js";

const MOST_SERIES = 6;
const MOST_BARS = 100;

/** Series that differ in size by more than this get a chart each. */
const SHARED_SCALE = 10;

function asTable({ columns, rows }) {
  const cell = (text) => (text === null ? h("span", { class: "null" }, "NULL") : text);
  return grid(
    rows,
    columns.map(({ name, type, isNumber }, at) => [
      [name, h("small", {}, type.toLowerCase())],
      (row) => cell(row[at]),
      isNumber ? "number" : "text",
    ]),
    "The query returned no rows.",
  );
}

/** A time without a zone is drawn as it is written, whatever the browser's zone. */
function millisOf(text) {
  return Date.parse(/^\S+ [\d:.]+$/.test(text) ? `${text}Z` : text);
}

/** The first column goes along the bottom, and each other that has numbers is a series. */
function asChart({ columns, rows }) {
  const series = columns
    .map(
      ({ name, isNumber }, at) =>
        at > 0 && isNumber && { name, values: rows.map((row) => Number(row[at] ?? Number.NaN)) },
    )
    .filter(Boolean)
    .slice(0, MOST_SERIES);
  if (series.length === 0 || rows.length === 0)
    return hint("A chart needs a column of labels or times, and then some of numbers.");
  const sizes = series.map(({ values }) => Math.max(0, ...values.filter(Number.isFinite).map(Math.abs)));
  if (Math.max(...sizes) <= SHARED_SCALE * Math.min(...sizes)) return chartOf(series, columns[0], rows, 320);
  return series.map((each) => [h("h2", {}, each.name), chartOf([each], columns[0], rows, 190)]);
}

function chartOf(series, axis, rows, height) {
  const options = { title: series.map(({ name }) => name).join(", "), height };
  const labels = rows.map(([label]) => label ?? "NULL");
  const isTime = /^(DATE|TIMESTAMP)/.test(axis.type);
  if (!isTime && !(axis.isNumber && rows.length > MOST_BARS)) {
    return [
      barChart({
        ...options,
        series: series.map(({ name, values }) => ({ name, values: values.slice(0, MOST_BARS) })),
        labels: labels.slice(0, MOST_BARS),
      }),
      rows.length > MOST_BARS && hint(`The first ${MOST_BARS} rows are drawn.`),
    ];
  }
  const places = labels.map(isTime ? millisOf : Number);
  return lineChart({
    ...options,
    series: series.map(({ name, values }) => ({
      name,
      points: values.map((value, at) => [places[at], value]).sort(([a], [b]) => a - b),
    })),
    formatX: (place) => (isTime ? labels[places.indexOf(place)] : short(place)),
  });
}

function summaryOf({ result, rowsWritten, statements, millis, error }) {
  const what = error
    ? "Failed"
    : result
      ? `${result.hasMore ? "The first " : ""}${countOf(result.rows.length, "row")}`
      : rowsWritten > 0
        ? `${countOf(rowsWritten, "row")} written`
        : "Done";
  return `${statements > 1 ? `Statement ${count(statements)}: ` : ""}${what} in ${duration(millis)}`;
}

export function outcomeView(outcome) {
  const { result, error, queryId } = outcome;
  const body = h("div", { class: "result" }, error && problem(error));
  return h(
    "section",
    { class: "card" },
    h(
      "div",
      { class: "toolbar" },
      h("span", { role: "status" }, summaryOf(outcome)),
      queryId !== "" && link("Profile", "queries", queryId),
      result && choice({ Table: asTable, Chart: asChart }, (view) => replace(body, view(result))),
    ),
    body,
  );
}
