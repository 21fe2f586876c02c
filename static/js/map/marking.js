// The tools that everybody has: the ruler, pings, the pen, labels and the eraser.
import { byId, page } from "../page.js";
import { openTray } from "../tray.js";
import { px } from "./camera.js";
import { apart, distanceWords, fromLine, keptOnMap, plus, rounded, snap, steps } from "./grid.js";
import { GOLD, LIGHT, plaque, ring, way } from "./pen.js";
import { command, gm, seen } from "./state.js";
import { spanning, tools, tracing, use } from "./toolbar.js";

const inPrivate = () => Boolean(byId("map-private")?.checked);
const spot = (place) => rounded(keptOnMap(place));

// A tool that removes whatever `under(place)` finds along a drag, all in one command.
export function rubbing({ under, done, ...rest }) {
  const erasing = new Set();
  let last;
  function move(place) {
    const count = Math.ceil(apart(last, place) / px(8)) || 1;
    for (let n = 1; n <= count; n++)
      under(plus(last, plus(place, last, -1), n / count)).forEach(({ id }) => erasing.add(id));
    last = place;
  }
  async function end() {
    const ids = [...erasing];
    if (ids.length) await done(ids);
    ids.forEach((id) => erasing.delete(id));
  }
  const drag = (place) => (move((last = place)), { move, end });
  return { ...rest, erasing, drag, tap: (place) => drag(place).end(), reset: () => erasing.clear() };
}

tools.ruler = spanning({
  hint: "Drag, or tap two places, to measure.",
  adjust: (place) => snap(place),
  words: (from, to) => distanceWords(steps(from, to)),
  paint(from, to) {
    way([from, to], GOLD);
    for (const end of [from, to]) ring(end, px(4), GOLD);
    plaque(distanceWords(steps(from, to)), plus(to, [0, px(-40)]), GOLD, 15);
  },
});

tools.ping = {
  hint: "Tap a place to point it out to everyone.",
  tap: (place) => (command("map.ping", { place: spot(place) }), use("move")),
};

tools.draw = tracing({
  group: "ink",
  hint: "Drag to draw. Two fingers, or the right button, pan.",
  gap: () => px(5),
  paint: (points) => way(points, LIGHT),
  done: (points) => points.length > 1 && command("drawing.stroke", { points: points.map(spot), private: inPrivate() }),
});

tools.label = {
  hint: "Tap where the label goes.",
  tap: (place) => openTray({ type: "drawing.label", map: seen.map.id, place: spot(place), private: inPrivate() }),
};

function touches(at, { text, place, lines }) {
  const half = px(text.length * 4);
  return (text ? [[place[0] - half, place[1], place[0] + half, place[1]]] : lines).some(
    (line) => fromLine(at, line) < px(14),
  );
}

tools.erase = rubbing({
  hint: gm ? "Tap or rub out strokes and labels." : "Tap or rub out your own strokes and labels.",
  under: (place) => seen.drawings.filter((drawing) => (gm || drawing.seat_id === page.seat) && touches(place, drawing)),
  done: (drawings) => command("drawing.erase", { drawings }),
});
