"use strict";

const byId = (id) => document.getElementById(id);
const slider = byId("sensitivity");
const presets = [...byId("presets").children];
const sections = [...document.querySelectorAll("section")];
const fileCounts = [...document.querySelectorAll("nav b")];
const findings = [...document.querySelectorAll(".card")].map((card) => ({
  card,
  marks: [...card.closest(".paragraph").querySelectorAll(`mark[data-for="${card.dataset.offset}"]`)],
  file: sections.indexOf(card.closest("section")),
  // What is certain has no confidence, and is shown at any sensitivity.
  confidence: card.dataset.confidence === undefined ? null : Number(card.dataset.confidence),
}));
let current = null;

const elements = (finding) => [finding.card, ...finding.marks];
const shown = () => findings.filter((finding) => !finding.card.hidden);
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function describe(threshold) {
  const visible = shown();
  const counts = new Map([["finding", 0]]);
  for (const { card } of visible) counts.set(card.dataset.noun, (counts.get(card.dataset.noun) ?? 0) + 1);
  byId("count").textContent = [...counts].map(([noun, count]) => counted(count, noun)).join(", ");
  fileCounts.forEach((count, file) => {
    count.textContent = visible.filter((finding) => finding.file === file).length || "";
  });
  const percent = Math.round(100 * threshold);
  slider.value = 100 - percent;
  byId("level").textContent = `confidence from ${percent}%`;
  slider.setAttribute("aria-valuetext", byId("level").textContent);
  for (const button of presets) button.setAttribute("aria-pressed", Number(button.dataset.threshold) === threshold);
  byId("next").disabled = byId("previous").disabled = visible.length === 0;
}

function applyThreshold(threshold) {
  for (const finding of findings) {
    const hidden = finding.confidence !== null && finding.confidence < threshold;
    if (finding.card.hidden !== hidden) for (const element of elements(finding)) element.hidden = hidden;
  }
  describe(threshold);
}

function highlight(finding, name, on) {
  for (const element of elements(finding)) element.classList.toggle(name, on);
}

function select(finding) {
  if (current) highlight(current, "current", false);
  current = finding;
  highlight(finding, "current", true);
}

function step(forwards) {
  const order = forwards ? findings : [...findings].reverse();
  const after = order.indexOf(current) + 1;
  select([...order.slice(after), ...order.slice(0, after)].find((finding) => !finding.card.hidden));
  current.marks[0].scrollIntoView({ block: "center" });
}

for (const finding of findings) {
  for (const element of elements(finding)) {
    element.addEventListener("click", () => select(finding));
    element.addEventListener("pointerenter", () => highlight(finding, "pointed", true));
    element.addEventListener("pointerleave", () => highlight(finding, "pointed", false));
  }
}
for (const button of presets) button.addEventListener("click", () => applyThreshold(Number(button.dataset.threshold)));
slider.addEventListener("input", () => applyThreshold((100 - slider.valueAsNumber) / 100));
byId("brief").addEventListener("change", (event) => document.body.classList.toggle("brief", event.target.checked));
byId("next").addEventListener("click", () => step(true));
byId("previous").addEventListener("click", () => step(false));

// The page opens on exactly what `check` reported, which for the paper's methods no threshold would give.
describe(Number(slider.dataset.threshold));
byId("controls").hidden = false;
