// The tray: an action's form with its pool and its chance, worked out again by the server as things change.
import { sendFrom } from "./commands.js";
import { morph } from "./morph.js";
import { byId, hear, on, url } from "./page.js";
import { NO_CONNECTION, clearProblem, showProblem, toast } from "./problems.js";

const tray = byId("tray");
const body = byId("tray-body");
let latest = 0;
let timer;
// What to open once the server can be reached again.
let awaited;

function command(form, keepBlanks) {
  const values = {};
  for (const control of form.elements) {
    const { name, type, value, checked, dataset } = control;
    if (!name) continue;
    if ("many" in dataset) values[name] = [...(values[name] ?? []), ...(checked ? [JSON.parse(value)] : [])];
    else if (type === "checkbox") values[name] = checked;
    else if (type === "select-one" || checked) values[name] = JSON.parse(value);
    else if (type === "text" && (keepBlanks || value.trim())) values[name] = value;
  }
  return { ...JSON.parse(form.dataset.base), ...("nested" in form.dataset ? { fields: values } : values) };
}

// Resolves with the reply's `status` and `html`, or with neither if the server cannot be reached.
export async function requestTray(sent) {
  const body = new URLSearchParams({ command: JSON.stringify(sent) });
  try {
    const response = await fetch(url("tray"), { method: "POST", headers: { "HX-Request": "true" }, body });
    return { status: response.status, html: await response.text() };
  } catch {
    return {};
  }
}

// Resolves with nothing if a later request has overtaken this one.
async function fetchForm(sent) {
  const mine = ++latest;
  const { status, html } = await requestTray(sent);
  if (mine !== latest) return;
  if (status === 200) return { html };
  // 502 and 504 are a proxy's answers for a server that is down.
  if (!html || status === 502 || status === 504) return { error: NO_CONNECTION };
  return { error: new DOMParser().parseFromString(html, "text/html").body.textContent.trim() };
}

function awaitConnection(sent, from) {
  awaited = () => openTray(sent, from);
  timer = setTimeout(refresh, 3000);
  if (tray.open && byId("tray-waits")) return;
  body.replaceChildren(byId("tray-offline").content.cloneNode(true));
  if (!tray.open) tray.showModal();
}

export async function openTray(sent, from) {
  clearTimeout(timer);
  const form = await fetchForm(sent);
  if (!form) return;
  if (form.error === NO_CONNECTION) return awaitConnection(sent, from);
  if (form.error && awaited) tray.close();
  awaited = null;
  if (form.error) return from ? showProblem(from, form.error) : toast(form.error);
  body.innerHTML = form.html;
  if (!tray.open) tray.showModal();
  // Not where there are suggestions to tap, which a phone's keyboard would cover.
  const unless = matchMedia("(pointer: coarse)").matches ? ":not(:has([data-set]))" : "";
  const first = body.querySelector(`.tray-fields > :first-child${unless} [data-text]`);
  (first ?? byId("tray-go")).focus();
  first?.select();
}

async function refresh() {
  if (!tray.open) return;
  if (awaited) return awaited();
  const form = await fetchForm(command(body.firstElementChild, false));
  if (!form || !tray.open) return;
  if (form.error) return showProblem(byId("tray-go"), form.error);
  clearProblem(byId("tray-go"));
  morph(body, form.html, "innerMorph");
}

function refreshSoon() {
  latest++;
  clearTimeout(timer);
  timer = setTimeout(refresh, 30);
}

on("click", "[data-tray]", (button) => openTray(JSON.parse(button.dataset.tray), button));
on("click", "[data-undo]", (button) => openTray({ type: "undo", entry: button.dataset.undo }, button));
on("input", ".tray-form", refreshSoon);
for (const news of ["updated", "connected"]) hear(news, () => tray.open && refreshSoon());
// A try that is under way must not open again what was just closed.
tray.addEventListener("close", () => {
  if (!awaited || tray.open) return;
  awaited = null;
  latest++;
});

on("click", ".tray-form [data-step], .tray-form [data-set]", (button) => {
  const box = button.closest(".field").querySelector("input");
  box.value = button.dataset.set ?? (parseInt(box.value.replace("−", "-")) || 0) + Number(button.dataset.step);
  refreshSoon();
});

on("click", "[data-untick]", (button) => {
  button.parentElement.querySelectorAll("input").forEach((box) => (box.checked = false));
  refreshSoon();
});

on("submit", ".tray-form", async (form, event) => {
  event.preventDefault();
  const blame = (ack) => byId(`tray-${ack.field}-input`);
  if (await sendFrom(byId("tray-go"), command(form, true), blame)) tray.close();
});
