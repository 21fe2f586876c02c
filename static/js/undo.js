// Dims the GM's Undo while there is nothing to undo. Only the journal knows, so this asks whenever that can have changed.
import { byId, hear } from "./page.js";
import { requestTray } from "./tray.js";

const button = byId("undo");
let asked = 0;

async function ask() {
  const mine = ++asked;
  const { status } = await requestTray({ type: "undo" });
  if (mine === asked) button.ariaDisabled = status === 404;
}

if (button) {
  ask();
  hear("done", ({ command }) => command.type === "undo" && ask());
  hear("updated", () => button.ariaDisabled !== "false" && ask());
}
