// Follows a run's updates, through dropped connections. Every connection opens with the whole run.

import { request, runPath } from "./api.js";

const RETRY_MS = [300, 1000, 2000, 4000];
/** The server says something every 4 s. */
const SILENCE_MS = 15000;

/**
 * @param {string} run
 * @param {object} listener
 * @param {AbortSignal} listener.signal
 * @param {(update: { head: ?object, steps: object[] }) => boolean} listener.onUpdate Returns whether to go on.
 * @param {(isConnected: boolean) => void} listener.onConnection
 * @returns {Promise<void>} Rejects only if asking again would not help.
 */
export async function follow(run, { signal, onUpdate, onConnection }) {
  for (let failures = 0; !signal.aborted; ) {
    const connection = new AbortController();
    const isDone = AbortSignal.any([signal, connection.signal]);
    // Browsers allow six connections to a server for all their tabs, so a hidden tab gives its own up.
    document.addEventListener("visibilitychange", () => document.hidden && connection.abort(), { signal: isDone });
    try {
      for await (const update of updates(run, isDone, () => connection.abort())) {
        failures = 0;
        onConnection(true);
        if (!onUpdate(update)) return;
        if (document.hidden) break;
      }
    } finally {
      connection.abort();
    }
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true, signal }));
    } else if (!signal.aborted) {
      onConnection(false);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS[failures++] ?? RETRY_MS.at(-1)));
    }
  }
}

/** One connection's server-sent events. `EventSource` cannot send credentials in a header. */
async function* updates(run, signal, giveUp) {
  let silence = setTimeout(giveUp, SILENCE_MS);
  try {
    const response = await request(`_api/${runPath(run, "updates")}`, { signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let line = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      clearTimeout(silence);
      silence = setTimeout(giveUp, SILENCE_MS);
      const lines = read.value.split("\n");
      lines[0] = line + lines[0];
      line = lines.pop();
      yield* lines.filter((it) => it.startsWith("data:")).map((it) => JSON.parse(it.slice("data:".length)));
    }
  } catch (error) {
    if (error.status >= 400 && error.status < 500) throw error;
  } finally {
    clearTimeout(silence);
  }
}
