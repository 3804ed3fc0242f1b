// The front page: a prompt, examples, and the choice of workflow.

import { startRun } from "../lib/a2a.js";
import { api } from "../lib/api.js";
import { composer } from "../lib/composer.js";
import { fill, h } from "../lib/dom.js";
import { words } from "../lib/language.js";
import { problem } from "../lib/notices.js";
import { describeWorkflow } from "../lib/workflows.js";
import { runAddress } from "../run/actions.js";
import { exampleChips } from "./examples.js";
import { runRow } from "./runs.js";

const WORKFLOW = "caravan.workflow";
const RECENT_RUNS = 3;

const say = words({
  title: ["Where would you like to go?", "どこへ行きましょうか？"],
  lead: [
    "Describe a trip, and watch a team of agents work out the days, the language, the food and the money.",
    "旅の希望を書くと、エージェントたちが日程・言葉・食事・お金をまとめます。",
  ],
  prompt: ["Your trip", "旅の希望"],
  hint: ["Where, for how long, with whom, on what budget", "行き先、日数、人数、予算など"],
  plan: ["Plan", "計画する"],
  workflow: ["How the agents work", "エージェントの進め方"],
  recent: ["Recent", "最近の履歴"],
  all: ["All runs", "すべて見る"],
});

/**
 * @param {import("../main.js").Scene} scene
 * @returns {Promise<void>}
 */
export async function planView({ main, session: { workflows }, signal }) {
  const remembered = workflows.find(({ name }) => name === localStorage.getItem(WORKFLOW)) ?? workflows[0];
  const onchange = (event) => localStorage.setItem(WORKFLOW, event.target.value);
  const radios = workflows.map(({ name }) =>
    h("input", { type: "radio", name: "workflow", value: name, checked: name === remembered.name, onchange }));
  const choice = (workflow, index) => {
    const { title, about } = describeWorkflow(workflow);
    return h("label", { class: "choice" }, radios[index], h("strong", {}, title), h("span", { class: "muted" }, about));
  };
  const onSend = async (text) => {
    const workflow = radios.find((radio) => radio.checked).value;
    location.assign(runAddress(await startRun(text, { workflow })));
  };
  const box = composer({ key: "plan", label: say.prompt, placeholder: say.hint, verb: say.plan, onSend });
  const examples = workflows.flatMap((workflow, index) =>
    workflow.examples.map((text) => ({ text, onPick: () => (radios[index].checked = true) })));
  const recent = h("section", { class: "recent stack tight" });
  fill(main,
    h("div", { class: "opening" },
      h("header", {}, h("h1", {}, say.title), h("p", { class: "lead" }, say.lead)),
      box.element,
      exampleChips(examples, box),
      h("fieldset", { class: "workflows" },
        h("legend", { class: "eyebrow" }, say.workflow),
        h("div", { class: "choices" }, workflows.map(choice))),
      recent));
  // On a phone the keyboard would hide the examples.
  if (matchMedia("(pointer: fine)").matches) box.input.focus();

  const showRecent = ({ runs }) => runs.length > 0 && [
    h("div", { class: "row apart" }, h("h2", { class: "eyebrow" }, say.recent), h("a", { class: "small", href: "#/runs" }, say.all)),
    h("ul", { class: "card runs" }, runs.slice(0, RECENT_RUNS).map((entry) => runRow(entry))),
  ];
  fill(recent, await api("runs", { signal }).then(showRecent, problem));
}
