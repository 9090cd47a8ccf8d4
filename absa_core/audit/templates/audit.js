"use strict";

const byId = (id) => document.getElementById(id);
const audit = JSON.parse(byId("data").textContent);
const { aspects, sentences } = audit;
const STORE = `absa-audit-${audit.id}`;
const UNDO_STEPS = 500;

// An opinion is [aspect, sentiment]. `answers` has {opinions, checked} for each sentence that was
// touched, and `history` has [sentence, its answer before] for each step.
let state = { at: 0, answers: {}, history: [], blind: audit.blind };
let aspectAt = 0;
let digits = "";
let notice = "";
let remembers = true;

const same = (one, other) => one[0] === other[0] && one[1] === other[1];
const isChecked = (at) => Boolean(state.answers[at]?.checked);
const isHidden = (at) => state.blind && sentences[at].part === "measure";
const opinionsOf = (at) => state.answers[at]?.opinions ?? (isHidden(at) ? [] : sentences[at].model);

function restore() {
  try {
    state = JSON.parse(localStorage.getItem(STORE)) ?? state;
  } catch {
    remembers = false;
  }
}

function remember() {
  try {
    localStorage.setItem(STORE, JSON.stringify(state));
  } catch {
    remembers = false;
  }
}

function answer(opinions, checked = isChecked(state.at)) {
  state.history = [...state.history, [state.at, state.answers[state.at] ?? null]].slice(-UNDO_STEPS);
  state.answers[state.at] = { opinions, checked };
}

function goTo(at) {
  state.at = Math.min(Math.max(at, 0), sentences.length - 1);
  aspectAt = Math.max(aspects.findIndex((aspect) => opinionsOf(state.at).some((it) => it[0] === aspect)), 0);
}

function choose(sentiment, keepOthers) {
  const chosen = [aspects[aspectAt], sentiment];
  const opinions = opinionsOf(state.at);
  if (!keepOthers) answer([...opinions.filter((it) => it[0] !== chosen[0]), chosen]);
  else if (opinions.some((it) => same(it, chosen))) answer(opinions.filter((it) => !same(it, chosen)));
  else answer([...opinions, chosen]);
}

// With more than nine aspects, 1 and then 2 is the twelfth.
function chooseAspect(typed) {
  digits = Number(typed) <= aspects.length ? typed : typed.slice(-1);
  if (Number(digits) >= 1 && Number(digits) <= aspects.length) aspectAt = Number(digits) - 1;
}

// The rows of an audit sheet: one for each of the model's answers, and one for each that it missed.
function sheetRows({ part, text, reviewId, model }, at) {
  const nothing = [audit.noAspect, ""];
  const given = model.length ? model : [nothing];
  const row = (found, correct, right = ["", ""]) => ({
    part, text, model_aspect: found[0], model_sentiment: found[1], correct,
    aspect: right[0], sentiment: right[1], review_id: reviewId,
  });
  if (!isChecked(at)) return given.map((found) => row(found, ""));
  const right = opinionsOf(at).length ? opinionsOf(at) : [nothing];
  const missed = right.filter((it) => !given.some((found) => same(found, it)));
  const rows = given.map((found) =>
    right.some((it) => same(it, found)) ? row(found, "yes") : row(found, "no", missed.shift() ?? nothing));
  return [...rows, ...missed.map((it) => row(nothing, "no", it))];
}

const actions = {
  confirm() {
    answer(opinionsOf(state.at), true);
    const open = [...sentences.keys()].filter((at) => !isChecked(at));
    goTo(open.find((at) => at > state.at) ?? open[0] ?? state.at);
  },
  clear: () => answer([]),
  remove: () => answer(opinionsOf(state.at).filter((it) => it[0] !== aspects[aspectAt])),
  undo() {
    if (!state.history.length) return;
    const [at, before] = state.history.pop();
    if (before) state.answers[at] = before;
    else delete state.answers[at];
    goTo(at);
  },
  back: () => goTo(state.at - 1),
  skip: () => goTo(state.at + 1),
  blind() {
    state.blind = !state.blind;
    goTo(state.at);
  },
  save() {
    const lines = sentences.flatMap(sheetRows).map((row) => `${JSON.stringify(row)}\n`);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob(lines, { type: "application/octet-stream" }));
    link.download = audit.file;
    link.click();
    notice = `Your browser saves ${audit.file} among its downloads. Give that file to absa learn, or to absa evaluate.`;
  },
};

const KEYS = {
  enter: actions.confirm, c: actions.clear, x: actions.remove, z: actions.undo, s: actions.save,
  h: actions.blind, arrowleft: actions.back, arrowright: actions.skip,
  p: (shift) => choose("positive", shift),
  n: (shift) => choose("negative", shift),
  u: (shift) => choose("neutral", shift),
  arrowup: () => (aspectAt = Math.max(aspectAt - 1, 0)),
  arrowdown: () => (aspectAt = Math.min(aspectAt + 1, aspects.length - 1)),
};

function perform(action) {
  notice = digits = "";
  action();
  remember();
  draw();
}

function onKey(event) {
  // A keyboard of another script has no P: there, the key in its place counts.
  const key = (/^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
  const typed = digits + key;
  const action = /^\d$/.test(key) ? () => chooseAspect(typed) : KEYS[key];
  const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z" && key !== "s");
  if (!action || isBrowsers || (key === "enter" && event.target.matches("button"))) return;
  event.preventDefault();
  // Holding Enter must not pass sentences that nobody read.
  if (!event.repeat || key.startsWith("arrow")) perform(() => action(event.shiftKey));
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function aspectRow(aspect, at) {
  const row = element("li", "");
  row.append(element("kbd", at + 1), element("span", aspect));
  for (const sentiment of audit.sentiments) {
    const button = Object.assign(element("button", sentiment), { type: "button", className: sentiment });
    button.setAttribute("aria-label", `${aspect}: ${sentiment}`);
    button.onclick = (event) => perform(() => {
      aspectAt = at;
      choose(sentiment, event.shiftKey || button.getAttribute("aria-pressed") === "true");
    });
    row.append(button);
  }
  return row;
}

function draw() {
  const { part, text, around } = sentences[state.at];
  const opinions = opinionsOf(state.at);
  const checked = sentences.filter((_, at) => isChecked(at));
  const inPart = (list, name) => list.filter((it) => it.part === name).length;
  const finished = checked.length === sentences.length ? "Every sentence is checked. Press S to save." : "";
  const forgetful = remembers ? "" : "This browser keeps no progress for the page, so save before you leave it.";
  const texts = {
    counts: ["measure", "teach"].filter((name) => inPart(sentences, name))
      .map((name) => `${inPart(checked, name)} of ${inPart(sentences, name)} to ${name}`).join(" · "),
    notice: notice || finished || forgetful,
    place: `Sentence ${state.at + 1} of ${sentences.length}, to ${part} the model · ${isChecked(state.at) ? "checked" : "not checked yet"}`,
    before: around[0],
    sentence: text,
    after: around[1],
    question: state.answers[state.at] ? "Your answer"
      : isHidden(state.at) ? "Which opinions does it hold? The model's answer is hidden."
      : "The model's answer. Is it right, and is nothing missing?",
    verdict: opinions.length ? `Confirm ${opinions.length} opinion${opinions.length > 1 ? "s" : ""}` : "Confirm no opinion",
  };
  for (const [id, content] of Object.entries(texts)) {
    if (byId(id).textContent !== content) byId(id).textContent = content;
  }
  byId("notice").hidden = !texts.notice;
  Object.assign(byId("progress"), { max: sentences.length, value: checked.length });
  byId("blind").checked = state.blind;
  byId("undo").disabled = !state.history.length;
  byId("save").disabled = !checked.length;
  [...byId("aspects").children].forEach((row, at) => {
    row.setAttribute("aria-current", at === aspectAt);
    if (at === aspectAt) row.scrollIntoView({ block: "nearest" });
    for (const button of row.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", opinions.some((it) => same(it, [aspects[at], button.className])));
    }
  });
}

function resume() {
  restore();
  goTo(state.at);
  draw();
}

byId("aspects").append(...aspects.map(aspectRow));
for (const name of ["confirm", "clear", "undo", "back", "skip", "blind", "save"]) {
  byId(name).onclick = () => perform(actions[name]);
}
document.addEventListener("keydown", onKey);
// A clicked button must not take the focus, or Enter would press it again.
document.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
// The same page in a second tab would otherwise write its older answers over these.
window.addEventListener("storage", resume);
resume();
