// The map as this viewer may see it, read from the hidden elements that the server keeps up to date.
import { byId, emit, page } from "../page.js";
import { toast } from "../problems.js";
import { send } from "../socket.js";

export const gm = "gm" in byId("map-stage").dataset;
export const plays = "plays" in byId("map-stage").dataset;
export const seen = { map: null, fog: null, walls: [], doors: [], tokens: [], drawings: [], pings: [] };

export const controls = (token) => plays && (gm || token.seat_id === page.seat);
export const tokenOf = (id) => seen.tokens.find((token) => token.id === id);

// Resolves with whether the command was accepted.
export async function command(type, fields) {
  const { error } = await send({ type, map: seen.map.id, ...fields });
  if (error) toast(error);
  return !error;
}

// What has not changed stays the same object, which is what the caches of sprites and paths go by.
const parsed = new WeakMap();

function read() {
  const was = seen.map;
  Object.assign(seen, { map: null, fog: null, walls: [], doors: [], tokens: [], drawings: [], pings: [] });
  for (const element of byId("map-state").querySelectorAll("[data-json]")) {
    const { kind, json } = element.dataset;
    if (parsed.get(element)?.json !== json) parsed.set(element, { json, value: JSON.parse(json) });
    const { value } = parsed.get(element);
    if (Array.isArray(value)) seen[kind].push(...value);
    else seen[kind] = value;
  }
  seen.tokens.sort((a, b) => b.size - a.size || b.out - a.out);
  if (seen.map?.id !== was?.id) emit("map switched");
  if (seen.map) emit("map changed");
}

export function followState() {
  new MutationObserver(read).observe(byId("map-state"), { subtree: true, childList: true, attributes: true });
  read();
}
