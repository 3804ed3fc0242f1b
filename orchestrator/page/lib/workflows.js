// What the shipped workflows are called. Others go by their file's name and description.

import { words } from "./language.js";

const SHIPPED = words({
  sequential: [
    { title: "Step by step", about: "Each agent reads the answers before its own." },
    { title: "順番に", about: "前の回答を読んでから、次のエージェントが答えます。" },
  ],
  parallel: [
    { title: "All at once", about: "The plan first, then the other agents together." },
    { title: "同時に", about: "プランのあと、残りのエージェントが同時に答えます。" },
  ],
  reviewed: [
    { title: "Reviewed", about: "A reviewer checks the answers and sends faults back." },
    { title: "確認つき", about: "確認役が回答を点検し、問題があれば差し戻します。" },
  ],
  routed: [
    { title: "Ask anything", about: "A host picks the agents that fit your question." },
    { title: "おまかせ", about: "案内役が質問に合うエージェントを選びます。" },
  ],
});

/**
 * @param {{ name: string, description?: string }} workflow
 * @returns {{ title: string, about?: string }}
 */
export function describeWorkflow({ name, description }) {
  return SHIPPED[name] ?? { title: name, about: description };
}
