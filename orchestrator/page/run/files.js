// The files that an agent sent: images inline, others as downloads, and remote ones only as links.

import { request, runPath } from "../lib/api.js";
import { h, link } from "../lib/dom.js";
import { size } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { words } from "../lib/language.js";
import { attempt } from "../lib/notices.js";
import { save } from "./actions.js";

/** @typedef {{ name: string, index?: number, bytes?: number, image?: boolean, url?: string }} File */

const say = words({
  remote: [(host) => `on ${host}, not loaded`, (host) => `${host} 上のファイル（未読み込み）`],
  elsewhere: ["at an address that cannot be opened here", "ここでは開けないアドレスです"],
});

/**
 * @param {File[]} files
 * @param {{ run: string, step?: string, signal: AbortSignal }} owner With no step, they came with the question.
 * @returns {HTMLElement | false}
 */
export function fileList(files, { run, step, signal }) {
  const trouble = h("div");
  const item = (file) => {
    if (file.url !== undefined) return remote(file);
    const path = `${runPath(run, "file")}?${new URLSearchParams({ index: file.index, ...(step && { step }) })}`;
    const button = h("button", { class: "button file", onclick: attempt(trouble, () => save(path, file.name)) },
      icon("download"), h("span", {}, file.name), h("span", { class: "muted" }, size(file.bytes)));
    if (!file.image) return button;
    const image = h("img", { alt: file.name });
    attempt(trouble, () => load(image, path, signal))();
    return h("figure", {}, image, button);
  };
  return files.length > 0 && h("div", { class: "files" }, files.map(item), trouble);
}

async function load(image, path, signal) {
  image.src = URL.createObjectURL(await (await request(`_api/${path}`, { signal })).blob());
  signal.addEventListener("abort", () => URL.revokeObjectURL(image.src));
}

function remote({ name, url }) {
  const host = /^https?:/i.test(url) && URL.canParse(url) && new URL(url).host;
  return h("p", { class: "small" }, link(url, name), " ", h("span", { class: "muted" }, host ? say.remote(host) : say.elsewhere));
}
