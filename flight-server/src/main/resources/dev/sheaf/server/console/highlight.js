import { h } from "./dom.js";

const KEYWORDS = new Set(
  `ADD ADVISE ALL ALTER ANALYZE AND AS ASC BETWEEN BITMAP BUCKETS BY CASE CAST CREATE CROSS DATABASE DELETE DESC DESCRIBE
  DISTINCT DISTRIBUTED DROP DUPLICATE ELSE END EXCEPT EXISTS EXPLAIN FALSE FROM FULL GRANT GROUP HASH HAVING IN INDEX INNER
  INSERT INTERSECT INTERVAL INTO IS JOIN KEY LEFT LIKE LIMIT MATERIALIZED MERGE NOT NULL OFFSET ON OR ORDER OUTER OVER
  PARTITION PRIMARY PROPERTIES QUALIFY RANDOM RIGHT SELECT SET SHOW TABLE THEN TO TRUE UNION UNIQUE UPDATE USE USING VALUES
  VIEW WHEN WHERE WITH`.split(/\s+/),
);

const TOKEN =
  /(?<comment>--.*|\/\*[\s\S]*?(?:\*\/|$))|(?<string>'(?:[^'\\]|\\[\s\S])*'?)|`[^`]*`?|"[^"]*"?|(?<number>\d[\d.]*)|\w+|[\s\S]/g;

/** Longer text is left plain, so that typing stays quick. */
const LONGEST = 20000;

/** The text, with its keywords, values and comments in elements of their own. */
export function highlighted(sql) {
  if (sql.length > LONGEST) return sql;
  return Array.from(sql.matchAll(TOKEN), ({ 0: text, groups }) => {
    const kind = KEYWORDS.has(text.toUpperCase()) ? "keyword" : Object.keys(groups).find((name) => groups[name]);
    return kind ? h("span", { class: `sql-${kind}` }, text) : text;
  });
}

export function sqlBlock(sql) {
  return h("pre", { class: "sql" }, highlighted(sql));
}
