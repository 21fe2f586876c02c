// The shortest way round the walls that this viewer knows of. The server checks a player's way again.
import { isRevealed } from "./fog.js";
import { AROUND, apart, middleOf, neighbours, onMap, plus, rounded, snap, steps } from "./grid.js";
import { gm, seen } from "./state.js";

const MOST_TRIED = 800;
const CLEARANCE = 1;

export const barriers = () => [...seen.walls, ...seen.doors.filter((door) => !door.open)].map(({ line }) => line);

// Touching counts, except at the start.
function crosses([ax, ay], [bx, by], [x1, y1, x2, y2]) {
  const before = (x2 - x1) * (ay - y1) - (y2 - y1) * (ax - x1);
  const after = (x2 - x1) * (by - y1) - (y2 - y1) * (bx - x1);
  if (before * after > 0 || !before) return false;
  const share = ((bx - ax) * (ay - y1) - (by - ay) * (ax - x1)) / (before - after);
  const slack = CLEARANCE / Math.hypot(x2 - x1, y2 - y1);
  return share >= -slack && share <= 1 + slack;
}

export function isClear(from, to, walls) {
  if (!onMap(to) || walls.some((wall) => crosses(from, to, wall))) return false;
  const count = gm ? 0 : Math.ceil(apart(from, to) / seen.map.cell);
  for (let n = 1; n <= count; n++) if (!isRevealed(plus(from, plus(to, from, -1), n / count))) return false;
  return true;
}

// The corners of the way and its end, or nothing if there is no way.
export function route(from, to, size) {
  const walls = barriers();
  if (isClear(from, to, walls)) return [to];
  if (!onMap(to) || !(gm || isRevealed(to))) return;
  const { step } = seen.map;
  // A doorway need not line up with the squares, and a crooked passage may be narrower than they are.
  const doorways = seen.doors.filter((door) => door.open).map((door) => rounded(middleOf(door.line)));
  const bySquares = (at) => [
    ...neighbours(at, size),
    snap(at, size),
    ...doorways.filter((middle) => apart(middle, at) < 1.5 * step),
  ];
  const byThirds = (at) => AROUND.map((way) => rounded(plus(at, way, step / 3)));
  return search(from, to, walls, bySquares) ?? (gm ? undefined : search(from, to, walls, byThirds));
}

function search(from, to, walls, onward) {
  const { step } = seen.map;
  const key = ([x, y]) => Math.round(((x - from[0]) / step) * 6) * 16384 + Math.round(((y - from[1]) / step) * 6);
  const [open, done] = [[{ place: from, cost: 0, hope: 0 }], new Set()];
  while (open.length && done.size < MOST_TRIED) {
    const [node] = open.splice(
      open.reduce((best, { hope }, n) => (hope < open[best].hope ? n : best), 0),
      1,
    );
    const { place } = node;
    if (done.has(key(place))) continue;
    done.add(key(place));
    const near = walls.filter((line) => isNear(place, line, 2.2 * step));
    if (apart(place, to) < 1.5 * step && isClear(place, to, near))
      return straightened({ place: to, before: node }, walls);
    for (const next of onward(place)) {
      if (done.has(key(next)) || !isClear(place, next, near)) continue;
      // Of two ways with as many steps, the one with fewer diagonals looks like the natural one.
      const cost = node.cost + steps(place, next) + apart(place, next) / step / 100;
      open.push({ place: next, before: node, cost, hope: cost + 1.01 * steps(next, to) });
    }
  }
}

const isNear = ([x, y], [x1, y1, x2, y2], reach) =>
  Math.min(x1, x2) < x + reach &&
  Math.max(x1, x2) > x - reach &&
  Math.min(y1, y2) < y + reach &&
  Math.max(y1, y2) > y - reach;

function straightened(last, walls) {
  const way = [last.place];
  for (let node = last.before; node.before; node = node.before) {
    if (!isClear(node.before.place, way[0], walls)) way.unshift(node.place);
  }
  return way;
}
