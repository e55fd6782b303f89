"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const slider = byId("sensitivity");
const presets = all("#presets button");
const sheets = all("details");
const narrow = matchMedia("(max-width: 1100px)");
const summary = byId("count").textContent;
const findings = all(".card").map((card) => ({
  card,
  passage: card.parentElement,
  marks: all(`mark[aria-describedby="${card.id}"]`, card.parentElement),
  // What is certain has no percentage, and is shown at any sensitivity.
  percent: card.dataset.percent === undefined ? null : Number(card.dataset.percent),
  listed: !card.hidden,
}));
const chapters = all("nav a").map((link) => {
  const section = byId(link.hash.slice(1));
  return { link, section, own: findings.filter(({ card }) => section.contains(card)) };
});
const homes = new Map(); // where each passage that "Surest first" has moved belongs

// `level` is the lowest percentage shown. With "" the page shows what `check` listed, which no level may give.
const view = { level: slider.dataset.level, brief: false, sorted: false };
let shown = []; // in the order of the page
let current = null;
let jumpedTo = null;

const elements = (finding) => [finding.card, ...finding.marks];
const isRendered = (element) => element.getClientRects().length > 0;
const topOf = (element) => element.getBoundingClientRect().top;
const follows = (later, earlier) => Boolean(earlier.compareDocumentPosition(later) & Node.DOCUMENT_POSITION_FOLLOWING);
const room = () => (narrow.matches ? topOf(byId("controls")) : innerHeight);

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return isRendered(element) && bottom > 0 && top < room();
}

function filter() {
  for (const finding of findings) {
    const passes = view.level === "" ? finding.listed : (finding.percent ?? 100) >= Number(view.level);
    if (finding.card.hidden === passes) for (const element of elements(finding)) element.hidden = !passes;
  }
  shown = findings.filter(({ card }) => !card.hidden);
}

function arrange() {
  for (const [passage, home] of homes) home.replaceWith(passage);
  homes.clear();
  if (view.sorted) {
    shown.sort((one, other) => (other.percent ?? 101) - (one.percent ?? 101));
    for (const passage of new Set(shown.map((finding) => finding.passage))) {
      homes.set(passage, document.createComment(""));
      passage.replaceWith(homes.get(passage));
      byId("ranking").append(passage);
    }
  }
  byId("paper").hidden = view.sorted;
  document.body.classList.toggle("brief", view.brief);
}

function tally() {
  if (findings.every(({ card, listed }) => card.hidden !== listed)) return summary;
  const judged = findings.filter(({ percent }) => percent !== null);
  const number = judged.filter(({ card }) => !card.hidden).length;
  const reported = judged.filter(({ card }) => "reported" in card.dataset).length;
  const some = number ? `the surest ${number}` : "none";
  const parts = [number < reported ? `Showing ${some} of ${counted(reported, "finding")}` : counted(number, "finding")];
  const nouns = shown.filter(({ percent }) => percent === null).map(({ card }) => card.dataset.noun);
  for (const noun of new Set(nouns)) parts.push(counted(nouns.filter((one) => one === noun).length, noun));
  return `${parts.join(", ")}. ${byId("count").dataset.caveats}`.trim();
}

function describe() {
  byId("count").textContent = tally();
  for (const { link, own } of chapters) link.lastChild.textContent = own.filter(({ card }) => !card.hidden).length || "";
  slider.value = 100 - (view.level === "" ? Math.min(100, ...shown.map(({ percent }) => percent ?? 100)) : view.level);
  byId("level").textContent = view.level === "" ? "as sent" : `from ${view.level}% likely`;
  slider.setAttribute("aria-valuetext", byId("level").textContent);
  for (const button of presets) button.setAttribute("aria-pressed", button.dataset.level === view.level);
  for (const name of ["brief", "sorted"]) byId(name).checked = view[name];
  for (const button of all("#stepper button")) button.disabled = shown.length === 0;
  describePosition();
}

function describePosition() {
  const number = shown.indexOf(current) + 1;
  byId("position").textContent = number ? `${number} of ${shown.length}` : `${shown.length} shown`;
  remember();
}

/** Changes the view, and keeps what the reader was looking at where it is on the screen. */
function change(changes) {
  const onScreen = [current, ...shown].find((finding) => finding && elements(finding).some(isOnScreen));
  const anchor = onScreen?.marks[0].parentElement ?? all(".paragraph").find(isOnScreen);
  const top = anchor && (current || scrollY > 0) ? topOf(anchor) : null;
  Object.assign(view, changes);
  filter();
  arrange();
  describe();
  if (top === null) return;
  if (isRendered(anchor)) scrollBy(0, topOf(anchor) - top);
  const next = findings.find(({ card, passage }) => !card.hidden && follows(homes.get(passage) ?? passage, anchor));
  const kept = isRendered(anchor) ? onScreen === current && current : (next ?? shown.at(-1));
  if (kept && !kept.card.hidden && !(isRendered(anchor) && elements(kept).every(isOnScreen))) reveal(kept);
}

function highlight(finding, name, on) {
  for (const element of elements(finding)) element.classList.toggle(name, on);
}

function select(finding) {
  if (current) highlight(current, "current", false);
  [current, jumpedTo] = [finding, null];
  if (current) highlight(current, "current", true);
  describePosition();
}

/** Centres the sentence with its card. Where both do not fit, the card does. */
function reveal({ marks, card }) {
  const [sentence, box] = [marks[0].parentElement, card].map((element) => element.getBoundingClientRect());
  const [top, bottom] = [Math.min(sentence.top, box.top), Math.max(sentence.bottom, box.bottom)];
  const centred = (top + bottom - room()) / 2;
  scrollBy(0, Math.min(Math.max(centred, box.bottom + 8 - room()), box.top - 8));
}

/** Goes on from the current finding or the chapter just chosen; once the reader has scrolled away, from there. */
function step(forwards) {
  const order = forwards ? shown : [...shown].reverse();
  const from = jumpedTo?.firstChild ?? current?.card;
  const isAtHand = from && (isOnScreen(from) || (current && isOnScreen(current.marks[0].parentElement)));
  const isAhead = isAtHand
    ? ({ card }) => card !== from && follows(card, from) === forwards
    : ({ marks }) => topOf(marks[0]) >= 0 === forwards;
  const isListed = isAtHand && shown.includes(current);
  const finding = (isListed ? order[order.indexOf(current) + 1] : order.find(isAhead)) ?? order[0];
  if (!finding) return;
  closeSheets();
  select(finding);
  reveal(finding);
  const words = [byId("position"), finding.marks[0].parentElement, finding.card].map(({ innerText }) => innerText);
  byId("announcement").textContent = words.join(". ");
}

function jump(section) {
  select(null);
  if (!isRendered(section)) change({ sorted: false });
  if (!isRendered(section)) change({ brief: false });
  jumpedTo = section;
  closeSheets();
}

function closeSheets(but) {
  if (narrow.matches) for (const sheet of sheets) sheet.open &&= sheet === but;
}

function fitSheets() {
  for (const sheet of sheets) sheet.open = !narrow.matches;
}

// Storage is refused where a mail program shows the page in a sandbox. All else works there too.
const memory = () => `citelsp ${location.pathname} ${findings.length} ${slider.dataset.level}`;

function remember() {
  try {
    sessionStorage.setItem(memory(), JSON.stringify({ view, current: current?.card.id }));
  } catch {}
}

function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(memory())) ?? {};
  } catch {
    return {};
  }
}

for (const finding of findings) {
  for (const element of elements(finding)) {
    element.addEventListener("focusin", () => select(finding));
    element.addEventListener("click", () => select(finding));
    element.addEventListener("pointerenter", () => highlight(finding, "pointed", true));
    element.addEventListener("pointerleave", () => highlight(finding, "pointed", false));
  }
}
for (const { link, section } of chapters) link.addEventListener("click", () => jump(section));
for (const button of presets) button.addEventListener("click", () => change({ level: button.dataset.level }));
for (const name of ["brief", "sorted"]) byId(name).addEventListener("change", () => change({ [name]: byId(name).checked }));
for (const sheet of sheets) sheet.firstElementChild.addEventListener("click", () => closeSheets(sheet));
slider.addEventListener("input", () => change({ level: String(100 - slider.valueAsNumber) }));
byId("next").addEventListener("click", () => step(true));
byId("previous").addEventListener("click", () => step(false));
byId("position").addEventListener("click", () => {
  if (shown.includes(current)) reveal(current);
  else step(true);
  current.card.focus({ preventScroll: true });
});
document.querySelector("main").addEventListener("click", () => closeSheets());
narrow.addEventListener("change", fitSheets);
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (key === "Escape") closeSheets();
  if ((key === "n" || key === "p") && !ctrlKey && !metaKey && !altKey) step(key === "n");
});

const remembered = recall();
document.body.classList.add("scripted");
byId("stepper").hidden = byId("options").hidden = false;
byId("strictness").hidden = findings.every(({ percent }) => percent === null);
fitSheets();
change(remembered.view);
select(findings.find(({ card }) => card.id === remembered.current) ?? null);
