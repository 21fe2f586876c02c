// Writing a roll: how it is read while it is typed, and a tray of dice that types it.
import { box, say, submit, write } from "./chat.js";
import { byId, hear, on, url } from "./page.js";
import { openTray } from "./tray.js";

const ROLL = /^\/(r|roll|gr|gmr|gmroll|br|sr)\b\s*/i;
const SHORT = { roll: "r", gmr: "gr", gmroll: "gr" };
const COMMENT = /\s*#|(?<![-+*/\s])\s+(?=[^-+*/\d\s])|\s*$/;
let slash = "/r";
let timer;

on("click", "[aria-controls=dice-tray]", (button) => {
  byId("dice-tray").hidden = !byId("dice-tray").hidden;
  button.setAttribute("aria-expanded", !byId("dice-tray").hidden);
});

async function showReading() {
  const text = box.value;
  const response = await fetch(url("reading"), { method: "POST", body: new URLSearchParams({ text }) }).catch(
    () => null,
  );
  const html = response?.ok ? await response.text() : "";
  if (text === box.value && !box.hasAttribute("aria-invalid")) byId("reading").innerHTML = html;
}

function showSlash(command) {
  slash = command;
  for (const chip of document.querySelectorAll("[data-slash]"))
    chip.setAttribute("aria-pressed", chip.dataset.slash === slash);
}

hear("typed", () => {
  clearTimeout(timer);
  const [start, word] = box.value.toLowerCase().match(ROLL) ?? [];
  if (word) showSlash(`/${SHORT[word] ?? word}`);
  if (word ? box.value.length > start.length : box.value.includes("]]")) timer = setTimeout(showReading, 120);
  else byId("reading").replaceChildren();
});

// `what` is a die such as d6, or a number. It joins a plain term of its own kind if there is one.
function added(dice, what) {
  const terms = dice.replace(/\s*([+-])\s*/g, "$1").match(/[+-]*[^+-]+/g) ?? [];
  const same = new RegExp(what.startsWith("d") ? `^\\+?(\\d*)${what}$` : "^([+-]?\\d+)$", "i");
  const at = /[({[]/.test(dice) ? -1 : terms.findIndex((term) => same.test(term));
  const had = at < 0 ? 0 : Number(terms[at].match(same)[1] || 1);
  const sum = had + Number(what);
  const term = what.startsWith("d") ? `+${had + 1}${what}` : sum ? (sum > 0 ? "+" : "") + sum : "";
  terms[at < 0 ? terms.length : at] = term;
  return terms.join("").replace(/^\+/, "");
}

on("click", "[data-die]", ({ dataset: { die } }) => {
  const start = box.value.trim() ? box.value.match(ROLL)?.[0] : `${slash} `;
  if (start) {
    const rest = box.value.slice(start.length);
    const end = rest.search(COMMENT);
    write(`${start.trim()} ${added(rest.slice(0, end), die)}${rest.slice(end)}`);
  } else {
    // Among words, it is an inline roll.
    const [, words, dice = ""] = box.value.match(/^(.*?)(?:\s*\[\[([^\]]*)\]\])?\s*$/s);
    write(`${words} [[${added(dice, die)}]]`);
  }
});

on("click", "[data-slash]", (chip) => {
  showSlash(chip.dataset.slash);
  write(box.value.replace(ROLL, `${slash} `));
});

on("click", "[data-clear]", () => write(""));
on("click", "[data-save]", (button) => openTray({ type: "roll.save", text: box.value.replace(/^\/r\s+/, "") }, button));
on("click", "[data-say]", (button) => say(button.dataset.say));
on("click", "[data-spelling]", (button) => submit(button.dataset.spelling));
