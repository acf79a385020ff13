// Bars and lines, as SVG that is drawn again for each width.

import { h, replace, svg } from "./dom.js";
import { short } from "./format.js";

const MARGIN = { top: 10, right: 12, bottom: 24, left: 58 };
const COLOURS = 6;
const CHARACTER_PIXELS = 7;

/** Round numbers that span the values, and zero. */
function ticksOver(values, leastStep) {
  const low = values.reduce((least, value) => Math.min(least, value), 0);
  const high = values.reduce((most, value) => Math.max(most, value), 0) || (low < 0 ? 0 : 1);
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = Math.max(leastStep, power * [1, 2, 5, 10].find((times) => (high - low) / (times * power) <= 4));
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** `draw` gets the left edge, the width and the scale of the plot. */
function chart({ title, series, format = short, height = 200, leastStep = 0 }, values, draw) {
  const ticks = ticksOver(values.filter(Number.isFinite), leastStep);
  const bottom = height - MARGIN.bottom;
  const y = (value) => bottom - ((bottom - MARGIN.top) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const plot = h("div", { style: { height: `${height}px` } });
  new ResizeObserver(([{ contentRect }]) => {
    const right = contentRect.width - MARGIN.right;
    if (right <= MARGIN.left) return;
    const rules = ticks.map((tick) => [
      svg("line", { class: "rule", x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: MARGIN.left - 8, y: y(tick) + 4, "text-anchor": "end" }, format(tick)),
    ]);
    const label = (x, text, anchor = "middle") => svg("text", { x, y: height - 6, "text-anchor": anchor }, text);
    const marks = draw({ left: MARGIN.left, width: right - MARGIN.left, y, label, format });
    replace(plot, svg("svg", { width: contentRect.width, height, role: "img", "aria-label": title }, rules, marks));
  }).observe(plot);
  const legend = series.map(({ name }, at) => h("span", { class: `series-${at % COLOURS}` }, h("i"), name));
  return h("figure", { class: "chart" }, plot, series.length > 1 && h("figcaption", {}, legend));
}

/** Each series has a `name`, and `values` that go with the `labels`. `mark` draws a line across. */
export function barChart(options) {
  const { labels, series, mark } = options;
  return chart(
    options,
    series.flatMap((each) => each.values),
    ({ left, width, y, label, format }) => {
      const band = width / labels.length;
      const group = Math.min(band * (band > 4 ? 0.76 : 1), 56 * series.length);
      const longest = Math.min(16, Math.max(...labels.map((text) => text.length)));
      const every = Math.ceil(((longest + 1) * CHARACTER_PIXELS) / band);
      const bars = series.map(({ name, values }, number) =>
        values.map(
          (value, at) =>
            Number.isFinite(value) &&
            svg(
              "rect",
              {
                class: `series-${number % COLOURS}`,
                x: left + band * (at + 0.5) + group * (number / series.length - 0.5),
                width: group / series.length,
                y: Math.min(y(value), y(0)),
                height: Math.abs(y(value) - y(0)),
                rx: band > 8 ? 2 : 0,
              },
              svg("title", {}, `${labels[at]}: ${format(value)} ${name}`),
            ),
        ),
      );
      return [
        bars,
        labels.map(
          (text, at) =>
            at % every === 0 && label(left + band * (at + 0.5), text.length > 16 ? `${text.slice(0, 15)}…` : text),
        ),
        mark !== undefined && svg("line", { class: "mark", x1: left, x2: left + width, y1: y(mark), y2: y(mark) }),
      ];
    },
  );
}

/** Each series has a `name`, and `points` of x and y. `formatX` names a place along the axis. */
export function lineChart(options) {
  const { formatX } = options;
  const series = options.series.map(({ points }) => points.filter((point) => point.every(Number.isFinite)));
  const places = series.flat().map(([x]) => x);
  const [from, to] = [Math.min(...places), Math.max(...places)];
  return chart(
    options,
    series.flat().map(([, value]) => value),
    ({ left, width, y, label, format }) => {
      const x = (place) => left + (width * (place - from)) / (to - from || 1);
      const lines = series.map((points, number) =>
        svg(
          "g",
          { class: `series-${number % COLOURS}` },
          svg("polyline", { points: points.map(([place, value]) => `${x(place)},${y(value)}`).join(" ") }),
          points.map(([place, value]) =>
            svg(
              "circle",
              { cx: x(place), cy: y(value), r: 4, class: points.length === 1 && "lone" },
              svg("title", {}, `${formatX(place)}: ${format(value)} ${options.series[number].name}`),
            ),
          ),
        ),
      );
      return [
        lines,
        places.length > 0 && [
          label(left, formatX(from), "start"),
          to > from && label(left + width, formatX(to), "end"),
        ],
      ];
    },
  );
}
