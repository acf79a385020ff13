const whole = new Intl.NumberFormat("en");
const rough = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function count(value) {
  return value == null ? "" : whole.format(value);
}

export function countOf(value, noun) {
  return `${count(value)} ${noun}${Number(value) === 1 ? "" : "s"}`;
}

export function short(value) {
  return compact.format(value);
}

export function bytes(value) {
  if (value == null) return "";
  const units = ["B", "kB", "MB", "GB", "TB", "PB"];
  const power = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, value) / 0.9995) / 3)));
  return `${rough.format(value / 1000 ** power)} ${units[power]}`;
}

export function duration(millis) {
  if (millis < 999.5) return `${millis < 1 ? Number(millis).toFixed(2) : rough.format(millis)} ms`;
  return millis < 120000 ? `${rough.format(millis / 1000)} s` : `${rough.format(millis / 60000)} min`;
}

/** Never 0% or 100% unless that is exact. */
export function percent(part, all) {
  const share = (100 * part) / Math.max(1, all);
  if (part > 0 && share < 0.1) return "<0.1%";
  return part < all && share > 99.9 ? ">99.9%" : `${Number(share.toFixed(1))}%`;
}

/** Takes milliseconds since 1970, or a TIMESTAMPTZ as Sheaf writes it. */
export function moment(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString("en-GB", { dateStyle: isToday ? undefined : "medium", timeStyle: "medium" });
}
