// The tree of catalogs, databases, tables and columns. A branch is asked for as it is opened.

import { quoted, rows } from "./api.js";
import { button, h } from "./dom.js";
import { hint, later } from "./parts.js";

const OWN_CATALOG = "default_catalog";

function branch(label, load, open = false) {
  const fill = () =>
    details.append(
      later(async () => {
        const children = await load();
        return children.length === 0 ? hint("Empty") : children;
      }),
    );
  const details = h("details", { open }, h("summary", {}, label));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** `insert` gets the SQL for a name that was clicked. */
export function schemaTree(insert) {
  const columns = async (...table) =>
    (await rows(`DESCRIBE ${quoted(...table)}`)).map(({ Field, Type }) =>
      button([h("span", {}, Field), h("small", {}, Type.toLowerCase())], () => insert(quoted(Field)), {
        class: "leaf",
      }),
    );
  const table = (...name) => {
    const sql = quoted(...(name[0] === OWN_CATALOG ? name.slice(1) : name));
    const add = button("+", () => insert(sql), { class: "add", title: "Put its name in the editor" });
    return branch([h("span", {}, name.at(-1)), add], () => columns(...name));
  };
  const tables = async (...database) =>
    (await rows(`SHOW TABLES FROM ${quoted(...database)}`)).map((row) => table(...database, Object.values(row)[0]));
  const databases = async (catalog) =>
    (await rows(`SHOW DATABASES FROM ${quoted(catalog)}`)).map(({ Database }) =>
      branch(h("span", {}, Database), () => tables(catalog, Database), catalog === OWN_CATALOG && Database === "main"),
    );
  return later(async () => [
    await databases(OWN_CATALOG),
    (await rows("SHOW CATALOGS"))
      .filter(({ Catalog }) => Catalog !== OWN_CATALOG)
      .map(({ Catalog, Type }) => branch([h("span", {}, Catalog), h("small", {}, Type)], () => databases(Catalog))),
  ]);
}
