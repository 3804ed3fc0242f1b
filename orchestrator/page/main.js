// Starts the page, and shows the view that the address names.

import { openSession, whenSignedOut } from "./lib/api.js";
import { fill } from "./lib/dom.js";
import { problem } from "./lib/notices.js";
import { drawShell } from "./shell.js";
import { agentsView } from "./views/agents.js";
import { chatView } from "./views/chat.js";
import { runView } from "./views/conversation.js";
import { planView } from "./views/plan.js";
import { runsView } from "./views/runs.js";
import { signInView } from "./views/sign-in.js";

/**
 * @typedef {object} Scene What a view works with.
 * @property {HTMLElement} main The element to fill.
 * @property {import("./lib/api.js").Session} session
 * @property {AbortSignal} signal Ends the view's requests, streams and timers when the user moves on.
 * @property {() => void} reload
 */

const VIEWS = new Map([
  ["agents", agentsView],
  ["chat", chatView],
  ["run", runView],
  ["runs", runsView],
]);

let leaving = new AbortController();
let session;

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [name, ...rest] = location.hash.slice(2).split("/");
  const isFirst = !session;
  let main;
  try {
    session ??= await openSession();
    if (signal.aborted) return;
    main = drawShell(name, session, { redraw: show, restart });
    scrollTo(0, 0);
    if (!isFirst) main.focus({ preventScroll: true });
    const view = session.admitted ? (VIEWS.get(name) ?? planView) : signInView;
    await view({ main, session, signal, reload: session.admitted ? show : restart }, ...rest.map(decodeURIComponent));
  } catch (error) {
    if (!signal.aborted) fill(main ?? drawShell(name, {}, { redraw: show, restart }), problem(error, show));
  }
}

function restart() {
  session = undefined;
  show();
}

whenSignedOut(restart);
addEventListener("hashchange", show);
show();
