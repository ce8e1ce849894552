// The API reference, drawn from the OpenAPI document, which the build turns into JSON.

import { element, find, inline, tableRow } from "./dom.js";

/** Any object of the document. @typedef {Record<string, any>} Part */

/** @type {Part} */
const contract = await (await fetch("openapi.json")).json();

/** @param {Part} part @returns {Part} with what it refers to filled in */
function resolved(part) {
  if (!part.$ref) return part;
  const [, , kind, name] = part.$ref.split("/");
  return { ...contract.components[kind][name], ...part };
}

/** @param {string} text */
const code = (text) => element("code", {}, text);

/** The Markdown that the contract uses: paragraphs, code and tables.
 * @param {string} [text] @returns {HTMLElement} */
function prose(text = "") {
  const blocks = text
    .trimEnd()
    .split("\n\n")
    .map((block) => {
      if (block.startsWith("    ")) return element("pre", {}, block.replace(/^ {4}/gm, ""));
      if (!block.startsWith("|")) return element("p", {}, ...inline(block));
      const rows = block.split("\n").slice(2);
      return grid(
        rows.map((row) =>
          row
            .split("|")
            .slice(1, -1)
            .map((cell) => prose(cell.trim())),
        ),
      );
    });
  return element("div", {}, ...blocks);
}

/** @param {(Node | string)[][]} rows @returns {HTMLElement} */
const grid = (rows) => element("table", {}, ...rows.map((cells) => tableRow("td", cells)));

/** @param {Part} [schema] @returns {(Node | string)[]} */
function typeOf(schema = {}) {
  const name = schema.$ref?.split("/").pop();
  if (name) return [element("a", { href: `#${name}` }, name)];
  if (schema.oneOf) return schema.oneOf.flatMap(typeOrNext);
  if (schema.items && schema.type === "array") return ["array of ", ...typeOf(schema.items)];
  const fallback = schema.default === undefined ? "" : ` (default ${schema.default})`;
  return [[schema.enum ?? schema.type ?? "any"].flat().join(" | ") + fallback];
}

/** @param {Part} schema @param {number} position */
const typeOrNext = (schema, position) => [position ? " | " : "", ...typeOf(schema)];

/** @param {string} name @param {Part} schema @param {string} [description] */
const field = (name, schema, description) => [
  code(name),
  element("span", {}, ...typeOf(schema)),
  prose(description),
];

/** @param {Part} schema @returns {HTMLElement[]} a table for each object that it can be or hold */
function fieldsOf(schema) {
  /** @type {[string, Part][]} */
  const properties = Object.entries(schema.properties ?? {});
  if (properties.length) {
    return [grid(properties.map(([name, each]) => field(name, each, each.description)))];
  }
  return (schema.oneOf ?? (schema.items ? [schema.items] : [])).flatMap(fieldsOf);
}

/** @param {Part} message a request's body or a response */
function contentOf({ description, content = {} }) {
  const kinds = Object.entries(content).map(([type, { schema = {} }]) =>
    element("div", {}, code(type), ": ", ...typeOf(schema), ...fieldsOf(schema)),
  );
  return element("div", {}, prose(description), ...kinds);
}

/** @param {string} title @param {(Node | string)[][]} rows */
const titled = (title, rows) => (rows.length ? [element("h3", {}, title), grid(rows)] : []);

/** @param {Part} operation */
function operationOf({ route, summary, description, parameters, requestBody, responses }) {
  /** @param {Part} parameter */
  const row = ({ name, in: place, schema, description }) =>
    field(place === "query" ? name : `${name} (${place})`, schema, description);
  const replies = Object.entries(responses).map(([status, reply]) => [
    code(status),
    contentOf(resolved(reply)),
  ]);
  return element(
    "details",
    {},
    element("summary", {}, code(route), summary),
    prose(description),
    ...titled("Parameters", parameters.map(resolved).map(row)),
    ...titled("Body", requestBody ? [[contentOf(resolved(requestBody))]] : []),
    ...titled("Replies", replies),
  );
}

/** @param {[string, Part]} entry */
function schemaOf([name, schema]) {
  const examples = (schema.examples ?? []).map((/** @type {unknown} */ example) =>
    element("pre", {}, JSON.stringify(example, null, 2)),
  );
  const summary = element("summary", {}, code(name), ...typeOf(schema));
  // A link to something inside closed details opens them.
  const body = element("div", { id: name }, prose(schema.description), ...fieldsOf(schema));
  return element("details", {}, summary, body, ...examples);
}

const operations = Object.entries(contract.paths).flatMap(
  ([path, { parameters = [], ...methods }]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      route: `${method.toUpperCase()} ${path}`,
      parameters: [...parameters, ...(operation.parameters ?? [])],
    })),
);

const page = find("main", "reference");
page.append(prose(contract.info.description));
for (const { name, description } of contract.tags) {
  const tagged = operations.filter(({ tags }) => tags.includes(name));
  page.append(element("h2", {}, name), prose(description), ...tagged.map(operationOf));
}
page.append(
  element("h2", {}, "Schemas"),
  ...Object.entries(contract.components.schemas).map(schemaOf),
);
