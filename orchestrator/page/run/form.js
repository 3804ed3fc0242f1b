// A form from a JSON Schema that an agent sent.

import { h } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { attempt } from "../lib/notices.js";
import { fields, isObject } from "./fields.js";

/** @typedef {{ schema: object, values: object, instructions?: string }} Form */

const say = words({ submit: ["Submit", "送信する"] });

/**
 * @param {unknown} data A schema for an object, bare or as `{ form, form_data, instructions }`.
 * @returns {Form | undefined}
 */
export function formIn(data) {
  if (!isObject(data)) return undefined;
  if (isObject(data.form?.properties)) {
    return { schema: data.form, values: isObject(data.form_data) ? data.form_data : {}, instructions: data.instructions };
  }
  const isSchema = isObject(data.properties) && (data.type === "object" || "$schema" in data || "required" in data);
  return isSchema ? { schema: data, values: {} } : undefined;
}

/**
 * @param {Form} form
 * @param {(values: object) => Promise<unknown>} onSubmit
 * @returns {HTMLElement}
 */
export function formElement({ schema, values, instructions }, onSubmit) {
  const [all, trouble] = [fields(schema, values), h("div")];
  return h("form", { class: "form stack", onsubmit: attempt(trouble, () => onSubmit(all.read())) },
    typeof schema.title === "string" && h("h3", {}, schema.title),
    [instructions, schema.description].map((text) => typeof text === "string" && text && h("p", { class: "muted" }, text)),
    all.element,
    trouble,
    h("div", {}, h("button", { class: "button primary" }, say.submit)));
}
