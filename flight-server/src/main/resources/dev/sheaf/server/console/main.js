// The frame around the pages, the login, and the choice of a page by the address.

import { logIn, logOut, session } from "./api.js";
import { button, h, replace, route } from "./dom.js";
import { editorPage } from "./editor.js";
import { nodesPage } from "./nodes.js";
import { problem } from "./parts.js";
import { profilePage } from "./profile.js";
import { queriesPage } from "./queries.js";
import { storagePage } from "./storage.js";
import { tablePage, tablesPage } from "./tables.js";

const SECTIONS = [
  { key: "sql", title: "SQL", page: editorPage },
  { key: "queries", title: "Queries", page: (id) => (id ? profilePage(id) : queriesPage()) },
  {
    key: "tables",
    title: "Tables",
    page: (...steps) =>
      steps.length < 2 ? tablesPage() : steps.length === 2 ? tablePage(...steps) : storagePage(...steps),
  },
  { key: "nodes", title: "Nodes", page: nodesPage, isForAdmins: true },
];

function brand() {
  return h("span", { class: "brand" }, h("img", { src: "icon.svg", alt: "" }), "Sheaf");
}

function loginPage() {
  const user = h("input", {
    name: "user",
    value: "root",
    autocomplete: "username",
    autocapitalize: "off",
    required: true,
  });
  const password = h("input", {
    name: "password",
    type: "password",
    autocomplete: "current-password",
    autofocus: true,
  });
  const failure = h("div");
  const onsubmit = (event) => {
    event.preventDefault();
    logIn(user.value, password.value).catch((error) => replace(failure, problem(error)));
  };
  return h(
    "form",
    { class: "card login", onsubmit },
    brand(),
    h("label", {}, "User", user),
    h("label", {}, "Password", password),
    h("button", { class: "primary" }, "Log in"),
    failure,
  );
}

function stepsOfAddress() {
  try {
    return location.hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [];
  }
}

function show() {
  if (!session()) {
    document.title = "Sheaf";
    replace(document.body, loginPage());
    return;
  }
  const { user, isAdmin, version } = session();
  const [key, ...steps] = stepsOfAddress();
  const sections = SECTIONS.filter(({ isForAdmins }) => isAdmin || !isForAdmins);
  const current = sections.find((section) => section.key === key) ?? sections[0];
  document.title = `${current.title} · Sheaf`;
  replace(
    document.body,
    h(
      "header",
      {},
      h("span", { title: `Version ${version}` }, brand()),
      h(
        "nav",
        { "aria-label": "Pages" },
        sections.map((each) =>
          h("a", { href: route(each.key), "aria-current": each === current && "page" }, each.title),
        ),
      ),
      h("span", { class: "user" }, user),
      button("Log out", logOut),
    ),
    h("main", { class: "stack" }, current.page(...steps)),
  );
}

addEventListener("hashchange", show);
addEventListener("sessionchange", show);
show();
