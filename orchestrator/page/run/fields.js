// The controls for a JSON Schema's properties. The schema is an agent's, so any part of it may be wrong.

import { h } from "../lib/dom.js";
import { words } from "../lib/language.js";

/**
 * @typedef {{ element: HTMLElement, read: () => any, empty?: any }} Field
 *   `read` gives `undefined` if it is left empty. Where the schema requires it, `empty` is then sent.
 */

/** A schema may refer to itself. Past these limits a value is typed as JSON. */
const MOST_DEPTH = 4;
const MOST_FIELDS = 300;
const INPUT_TYPES = new Map([
  ["date", "date"],
  ["date-time", "datetime-local"],
  ["email", "email"],
  ["number", "number"],
  ["password", "password"],
  ["time", "time"],
  ["uri", "url"],
]);

const say = words({
  optional: ["optional", "任意"],
  json: ["Write this as JSON.", "JSON で入力してください。"],
  pattern: [(pattern) => `This has to match ${pattern}`, (pattern) => `${pattern} の形式で入力してください`],
});

let lastId = 0;

/** @type {(value: unknown) => boolean} */
export const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

/**
 * @param {{ properties: object }} schema
 * @param {object} values To start with.
 * @returns {Field}
 */
export function fields(schema, values) {
  return group(schema, values, { root: schema, depth: 0, lastId: lastId + MOST_FIELDS }, true);
}

function group(schema, values, form, isNeeded) {
  const members = Object.entries(schema.properties).map(([name, given]) => {
    const property = resolved(given, form.root);
    const required = isNeeded && list(schema.required).includes(name);
    return [name, labelled(name, property, values?.[name] ?? property.default, required, form)];
  });
  const entry = ([name, field]) => {
    const value = field.read();
    return [name, value === undefined && list(schema.required).includes(name) ? field.empty : value];
  };
  const given = Object.entries(isObject(values) ? values : {});
  // What the agent filled in and gave no field for goes back to it.
  const kept = given.filter(([name]) => !Object.hasOwn(schema.properties, name));
  const entries = () => [...kept, ...members.map(entry).filter(([, value]) => value !== undefined)];
  // Unticked boxes and defaults alone do not make an optional object.
  const isPrefilled = given.some(([, value]) => value !== null && hintIn(value) === undefined);
  const leftOut = ["[]", !isPrefilled && JSON.stringify(entries())];
  const read = () => (isNeeded || !leftOut.includes(JSON.stringify(entries())) ? Object.fromEntries(entries()) : undefined);
  return { element: h("div", { class: "fields" }, members.map(([, field]) => field.element)), read };
}

/** Follows a local `$ref`, and takes the first real type of an `anyOf`, as Pydantic writes optional fields. */
function resolved(given, root) {
  const own = isObject(given) ? given : {};
  const first = options(own).length > 0 ? {} : list(own.anyOf ?? own.allOf).find((it) => it?.type !== "null");
  const [, section, name] = String(own.$ref ?? first?.$ref).split("/");
  const schema = { ...root[section]?.[name], ...first, ...own };
  return { ...schema, type: [schema.type].flat().find((type) => type !== "null") };
}

function labelled(name, schema, value, required, form) {
  const id = `field-${++lastId}`;
  const title = [text(schema.title) ?? name, !required && h("span", { class: "optional" }, say.optional)];
  const hint = text(schema.description) && h("p", { class: "small muted", id: `${id}-hint` }, schema.description);
  const several = severalControls(schema, value, required, form);
  if (several) return { ...several, element: h("fieldset", {}, h("legend", {}, title), hint, several.element) };
  const common = { id, required, class: "field", "aria-describedby": hint?.id, readonly: schema.readOnly === true };
  const { element, read } = control(schema, value, common);
  const kind = element.type === "checkbox" ? "labelled tick" : "labelled";
  return { element: h("div", { class: kind }, h("label", { for: id }, title), element, hint), read };
}

function severalControls(schema, value, required, form) {
  if (isObject(schema.properties) && form.depth < MOST_DEPTH && lastId < form.lastId) {
    return group(schema, value, { ...form, depth: form.depth + 1 }, required);
  }
  const choices = schema.type === "array" ? options(resolved(schema.items, form.root)) : [];
  const boxes = choices.map((it) => h("input", { type: "checkbox", checked: list(value).includes(it.value) }));
  const ticked = () => choices.filter((_, index) => boxes[index].checked).map((it) => it.value);
  return choices.length > 0 && {
    element: h("div", { class: "row" }, choices.map((it, index) => h("label", { class: "tick" }, boxes[index], it.title))),
    read: () => (ticked().length > 0 || Array.isArray(value) ? ticked() : undefined),
    empty: [],
  };
}

function control(schema, value, common) {
  const choices = options(schema);
  if (choices.length > 0) {
    const element = h("select", common, h("option"), choices.map((it) => h("option", { selected: it.value === value }, it.title)));
    return { element, read: () => choices[element.selectedIndex - 1]?.value };
  }
  if (schema.type === "boolean") {
    const element = h("input", { ...common, type: "checkbox", class: null, required: false, checked: value === true });
    return { element, read: () => element.checked };
  }
  if (schema.type === "array" || schema.type === "object") {
    const element = h("textarea", { ...common, rows: 3, placeholder: say.json }, value == null ? "" : JSON.stringify(value));
    return checked(element, JSON.parse, () => say.json);
  }
  return input(schema, value, common);
}

function input(schema, value, common) {
  const isNumber = schema.type === "number" || schema.type === "integer";
  const type = isNumber ? "number" : (INPUT_TYPES.get(schema.format) ?? "text");
  const number = (limit) => (typeof limit === "number" ? limit : null);
  const given = typeof value === "number" ? String(value) : (text(value) ?? "");
  const placeholder = hintIn(given);
  const hasLines = /[\r\n]/.test(given) && !isNumber && type !== "password";
  const element = h(hasLines ? "textarea" : "input", {
    ...common,
    ...(hasLines ? { rows: 3 } : { type }),
    placeholder,
    step: (isNumber && number(schema.multipleOf)) || (schema.type === "integer" ? 1 : "any"),
    min: number(schema.minimum),
    max: number(schema.maximum),
    minlength: number(schema.minLength),
    maxlength: number(schema.maxLength),
  });
  element.value = placeholder === undefined ? given : "";
  // A value such as "$20" or "last Monday" must not vanish.
  if (placeholder === undefined && element.value !== given && !hasLines && type !== "password") {
    Object.assign(element, isNumber ? { placeholder: given } : { type: "text", value: given });
  }
  const parse = (typed) => {
    if (isNumber) return Number(typed);
    if (!matches(typed, schema.pattern)) throw new RangeError(typed);
    return element.type === "datetime-local" ? new Date(typed).toISOString() : typed;
  };
  return checked(element, parse, () => say.pattern(text(schema.pattern)));
}

/** The browser refuses to submit while `parse` throws. */
function checked(element, parse, complaint) {
  const read = () => {
    element.setCustomValidity("");
    try {
      return element.value === "" ? undefined : parse(element.value);
    } catch {
      return element.setCustomValidity(complaint());
    }
  };
  element.addEventListener("input", read);
  read();
  return { element, read };
}

/** A pattern in a dialect that the browser lacks is left to the agent. */
function matches(typed, pattern) {
  try {
    return new RegExp(text(pattern) ?? "", "u").test(typed);
  } catch {
    return true;
  }
}

function options(schema) {
  const titled = list(schema.oneOf ?? schema.anyOf).filter((it) => isObject(it) && "const" in it);
  return [...list(schema.enum).map((value) => ({ const: value })), ...titled]
    .map((it) => ({ value: it.const, title: text(it.title) ?? text(it.const) ?? JSON.stringify(it.const) }));
}

/** The A2A samples mark a missing value as "<what goes here>". */
const hintIn = (value) => /^<(.*)>$/.exec(text(value) ?? "")?.[1];
const list = (value) => (Array.isArray(value) ? value : []);
const text = (value) => (typeof value === "string" && value ? value : undefined);
