// The node's HTTP calls. A tab has a session of its own, which ends with it.

export class Problem extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export function session() {
  return JSON.parse(sessionStorage.getItem("session"));
}

function forget() {
  sessionStorage.clear();
  dispatchEvent(new Event("sessionchange"));
}

/** A POST if there is a body, and else a GET. */
export async function call(path, body, options = {}) {
  const token = session()?.token;
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
    credentials: "omit",
    ...options,
  }).catch(() => {
    throw new Problem({ code: "UNAVAILABLE", message: "The node does not answer" });
  });
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  if (response.ok) return isJson ? response.json() : null;
  if (response.status === 401 && token) forget();
  throw new Problem(isJson ? await response.json() : { code: `HTTP ${response.status}`, message: response.statusText });
}

export async function logIn(user, password) {
  sessionStorage.setItem("session", JSON.stringify(await call("login", { user, password })));
  dispatchEvent(new Event("sessionchange"));
}

export async function logOut() {
  try {
    await call("logout", {});
  } finally {
    forget();
  }
}

/** The rows of a statement, as objects by the names of its columns. */
export async function rows(sql) {
  const { result, error } = await call("sql", { sql, limit: 10000 });
  if (error) throw new Problem(error);
  return (result?.rows ?? []).map((row) => Object.fromEntries(result.columns.map(({ name }, at) => [name, row[at]])));
}

/** A qualified name, as SQL. */
export function quoted(...names) {
  return names.map((name) => `\`${name.replaceAll("`", "``")}\``).join(".");
}

export function literal(text) {
  return `'${text.replaceAll("\\", "\\\\").replaceAll("'", "''")}'`;
}
