// The chat box. It empties at once, and gives the text back if that is refused.
import { byId, emit, hear, on, page } from "./page.js";
import { clearProblem, showProblem } from "./problems.js";
import { send } from "./socket.js";

export const box = byId("chat")?.elements.text;
const STORE = `typed-${page.seat}`;
const typed = JSON.parse(sessionStorage.getItem(STORE) ?? "[]");
let back = 0;
let voice = "";

export function write(text) {
  box.value = text;
  clearProblem(box);
  emit("typed");
}

export async function say(text) {
  clearProblem(box);
  byId("log-scroller").scrollTop = 0;
  const ack = await send({ type: "chat.send", text, character: voice || null });
  if (!ack.error) return;
  const choose = (spelling) => () => (box.value === text ? submit(spelling) : say(spelling));
  const choices = Object.fromEntries((ack.choices ?? []).map((choice) => [choice.label, choose(choice.text)]));
  showProblem(box, box.value ? `${ack.error} You sent: ${text}` : ack.error, choices);
  box.value ||= text;
}

export function submit(text) {
  if (!text.trim()) return;
  if (typed[0] !== text) typed.unshift(text);
  sessionStorage.setItem(STORE, JSON.stringify(typed.slice(0, 50)));
  back = 0;
  write("");
  say(text);
}

on("submit", "#chat", (_, event) => {
  event.preventDefault();
  submit(box.value);
});

on("keydown", "#chat textarea", (_, event) => {
  const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (event.shiftKey || event.isComposing) return;
  if (event.key === "Enter") submit(box.value);
  // History never replaces a draft.
  else if (step && back + step >= 0 && back + step <= typed.length && box.value === (typed[back - 1] ?? ""))
    write(typed[(back += step) - 1] ?? "");
  else return;
  event.preventDefault();
});

on("input", "#chat textarea", () => {
  if (!box.value) back = 0;
  emit("typed");
});

on("click", "[data-again]", (button) => {
  const entry = button.closest(".entry");
  const comment = entry.querySelector(".line:first-of-type p")?.textContent ?? "";
  say(`${button.dataset.again} ${entry.querySelector(".notation").textContent} # ${comment}`);
});

// A push draws the list of voices afresh.
on("change", "#voices", (select) => (voice = select.value));
hear("updated", () => {
  if (!box) return;
  byId("voices").value = voice;
  byId("voices").value = voice = byId("voices").value;
});
