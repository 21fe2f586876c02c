// Fields that save themselves one at a time. A field holds a `draft` from the first keystroke until that is saved.
import { sendFrom } from "./commands.js";
import { byId, on } from "./page.js";
import { clearProblem, showProblem } from "./problems.js";
import { send } from "./socket.js";

function commandFor(control, verb, fields) {
  const { edits, id } = control.closest("[data-edits]").dataset;
  return { type: `${edits}.${verb}`, ...(id && { [edits]: id }), ...fields };
}

function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.matches("select")) return JSON.parse(control.value);
  return "number" in control.dataset && !control.value.trim() ? (control.placeholder ? null : 0) : control.value;
}

function show(control, value) {
  if (control.type === "checkbox") control.checked = value;
  else control.value = control.matches("select") ? JSON.stringify(value) : (value ?? "");
}

const stored = (control) => JSON.parse(control.dataset.was);

function settle(control) {
  control.draft = null;
  clearProblem(control);
  // Rewriting a box under the caret would eat the space that was just typed.
  if (control !== document.activeElement || !control.matches("textarea")) show(control, stored(control));
}

function offerBoth(control, ack) {
  const option = [...(control.options ?? [])].find((one) => one.value === JSON.stringify(ack.current));
  showProblem(control, `${ack.error} Theirs is “${option?.text ?? ack.current ?? ""}”.`, {
    "Keep mine": () => {
      control.draft.was = ack.current;
      save(control);
    },
    "Use theirs": () => settle(control),
  });
}

async function save(control) {
  const draft = control.draft;
  if (!draft || draft.saving) return;
  clearTimeout(draft.timer);
  // In a total such as Wealth, "+50" means fifty more.
  const change = control.inputMode === "numeric" && draft.was >= 0 && control.value.match(/^\s*([+−-])\s*(\d+)\s*$/);
  if (change && draft.was !== null) control.value = draft.was + (change[1] === "+" ? 1 : -1) * change[2];
  const value = valueOf(control);
  draft.saving = true;
  const ack = await send(commandFor(control, "edit", { field: control.dataset.field, value, was: draft.was }));
  draft.saving = false;
  if ("current" in ack) return offerBoth(control, ack);
  if (ack.error) {
    if (!control.matches("input:not([type=checkbox]), textarea")) settle(control);
    return showProblem(control, ack.error, control.draft ? { "Put it back": () => settle(control) } : {});
  }
  draft.was = stored(control);
  if (valueOf(control) !== value) return save(control);
  settle(control);
  control.animate({ boxShadow: ["0 0 0 3px var(--good)", "0 0 0 3px transparent"] }, 900);
}

on("input", "[data-field]", (control) => {
  control.draft ??= { was: stored(control) };
  if (!control.matches("textarea")) return;
  clearTimeout(control.draft.timer);
  control.draft.timer = setTimeout(save, 3000, control);
});

on("change", "[data-field]", save);
on("focusout", "[data-field]:not([aria-invalid])", save);
document.addEventListener("visibilitychange", () => document.hidden && save(document.activeElement));

on("click", "[data-add]", async (button) => {
  const { add: field, item } = button.dataset;
  const picker = button.closest(".picker");
  const key = button.closest("[data-edits]").dataset.id ?? "o";
  const ack = await sendFrom(button, commandFor(button, "add_item", { field, item: JSON.parse(item) }));
  if (!ack) return;
  // The builder keeps the list open for as long as there is more to pick.
  if (picker) picker.open = Boolean(picker.closest(".step")?.querySelector(".budget li:not(.met, .over)"));
  const added = byId(`${key}-${field}.${ack.item}`);
  // A ready-made item is complete as it is; a blank one opens to be filled in.
  if (!added || JSON.parse(item).name) return;
  added.querySelector("details")?.setAttribute("open", "");
  added.querySelector("input:not([type=checkbox])")?.select();
});

on("click", "[data-remove]", (button) =>
  sendFrom(button, commandFor(button, "remove_item", { field: button.dataset.remove })),
);
