// The log: new entries in order and once each, older ones on request, and a view that stays where the reader is.
import { showLatest } from "./latest.js";
import { byId, emit, on, url } from "./page.js";

const MOST_KEPT = 300;
const scroller = byId("log-scroller");
const today = new Intl.DateTimeFormat([], { timeStyle: "short" });
const longAgo = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
const at = (entry) => Number(entry.dataset.at);

// The scroller is laid out from the bottom, so 0 is the newest entry.
const following = () => scroller.scrollTop > -40;

export function showTimes(within) {
  for (const time of within.querySelectorAll("time[data-time]:empty")) {
    const date = new Date(time.dataset.time * 1000);
    time.textContent = (date.toDateString() === new Date().toDateString() ? today : longAgo).format(date);
  }
}

function insert(entry) {
  const log = byId("log");
  const old = byId(entry.id);
  const fresh = [...entry.querySelectorAll(".line")].slice(
    old && at(old) === at(entry) ? old.querySelectorAll(".line").length : 0,
  );
  fresh.forEach((line) => line.classList.add("fresh"));
  showTimes(entry);
  if (old && at(old) === at(entry)) {
    old.replaceWith(entry);
    return fresh;
  }
  old?.remove();
  let previous = log.lastElementChild;
  while (previous?.matches(".entry") && at(previous) > at(entry)) previous = previous.previousElementSibling;
  // One that is older than all on the page will come with its own page.
  if (previous?.matches(".earlier") && previous.nextElementSibling) return [];
  previous ? previous.after(entry) : log.prepend(entry);
  return fresh;
}

// An evening's worth of entries would slow the page, so the oldest go back behind "Show earlier".
function trim() {
  const entries = byId("log").querySelectorAll(".entry");
  if (entries.length <= MOST_KEPT) return;
  const oldest = at(entries[entries.length - MOST_KEPT / 2]);
  entries.forEach((entry) => at(entry) < oldest && entry.remove());
  byId("log").querySelector(".earlier")?.remove();
  byId("log").insertAdjacentHTML(
    "afterbegin",
    `<li class="earlier"><button class="plain" data-before="${oldest}-0">Show earlier</button></li>`,
  );
}

// Scrolling is in whole pixels. What is left over is made up next time, or the view would creep.
let slip = 0;

export function addEntries(entries) {
  const top = scroller.getBoundingClientRect().top;
  const changing = new Set(entries.map((entry) => entry.id));
  const inView = (entry) => !changing.has(entry.id) && entry.getBoundingClientRect().top >= top;
  const anchor = following() ? null : [...byId("log").querySelectorAll(".entry")].find(inView);
  const before = anchor?.getBoundingClientRect().top - slip;
  const lines = entries.flatMap(insert);
  if (anchor) {
    scroller.scrollTop += anchor.getBoundingClientRect().top - before;
    slip = (anchor.getBoundingClientRect().top - before) % 1;
  } else {
    scroller.scrollTop = 0;
    trim();
  }
  showLatest();
  emit("said", lines);
}

export function replaceLog(log) {
  byId("log").replaceWith(log);
  showTimes(log);
  showLatest();
}

async function loadEarlier(button) {
  if (button.disabled) return;
  button.disabled = true;
  const response = await fetch(url("log", { before: button.dataset.before })).catch(() => null);
  button.disabled = false;
  if (!response?.ok || !button.isConnected) return;
  const older = document.createElement("template");
  older.innerHTML = await response.text();
  older.content.querySelectorAll(".entry").forEach((entry) => byId(entry.id) && entry.remove());
  showTimes(older.content);
  button.parentElement.replaceWith(older.content);
}

on("click", "[data-before]", loadEarlier);
on("animationend", ".line.fresh", (line) => line.classList.remove("fresh"));
on("click", "#news", () => (scroller.scrollTop = 0));
scroller.addEventListener("scroll", () => {
  if (following()) byId("news").hidden = true;
  const button = scroller.querySelector("[data-before]");
  if (button && !following() && button.getBoundingClientRect().bottom > scroller.getBoundingClientRect().top - 200)
    loadEarlier(button);
});
document.addEventListener("htmx:after:swap", () => showTimes(byId("panel-body")));
showTimes(document);
showLatest();
