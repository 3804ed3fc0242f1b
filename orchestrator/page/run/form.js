// A form from a JSON Schema that an agent sent.

import { h } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { attempt } from "../lib/notices.js";
import { fields, isObject } from "./fields.js";
import { dataTree } from "./tree.js";

/** @typedef {{ schema: object, values: object, instructions?: string, beside?: object }} Form */

const say = words({ submit: ["Submit", "送信する"] });

/**
 * @param {unknown} data A schema for an object, bare or as `{ form, form_data, instructions }`.
 * @returns {Form | undefined}
 */
export function formIn(data) {
  if (!isObject(data)) return undefined;
  if (isObject(data.form?.properties)) {
    const { form: schema, form_data: values, instructions, ...beside } = data;
    if (beside.type === "form") delete beside.type;
    return { schema, values: isObject(values) ? values : {}, instructions, beside };
  }
  const isSchema = isObject(data.properties) && (data.type === "object" || "$schema" in data || "required" in data);
  return isSchema ? { schema: data, values: {} } : undefined;
}

/**
 * @param {Form} form
 * @param {string} key Names the draft.
 * @param {(values: object) => Promise<unknown>} onSubmit
 * @returns {HTMLElement}
 */
export function formElement({ schema, values, instructions, beside = {} }, key, onSubmit) {
  const [all, trouble] = [fields(schema, values), h("div")];
  const draft = `caravan.form.${key}`;
  const onsubmit = attempt(trouble, async () => {
    await onSubmit(all.read());
    sessionStorage.removeItem(draft);
  });
  keepEntries(all.element, draft);
  return h("form", { class: "form stack", onsubmit },
    Object.keys(beside).length > 0 && dataTree(beside, true),
    typeof schema.title === "string" && h("h3", {}, schema.title),
    [instructions, schema.description].map((text) => typeof text === "string" && text && h("p", { class: "muted" }, text)),
    all.element,
    trouble,
    h("div", {}, h("button", { class: "button primary" }, say.submit)));
}

/** What is entered outlives a reload or a change of view, passwords excepted. */
function keepEntries(element, draft) {
  const entered = JSON.parse(sessionStorage.getItem(draft)) ?? {};
  element.querySelectorAll("input:not([type=password]), select, textarea").forEach((control, index) => {
    const property = { checkbox: "checked", "select-one": "selectedIndex" }[control.type] ?? "value";
    if (index in entered) {
      control[property] = entered[index];
      control.dispatchEvent(new Event("input"));
    }
    control.addEventListener("input", () => {
      entered[index] = control[property];
      sessionStorage.setItem(draft, JSON.stringify(entered));
    });
  });
}
