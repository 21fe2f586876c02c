// How a token looks.
import { px, redraw } from "./camera.js";
import { DARK, FONT, GOLD, GREEN, LIGHT, RED, pen, ring, seatColour } from "./pen.js";
import { seen } from "./state.js";

const SIDE = 128;
const sprites = new WeakMap();
const portraits = new Map();

export const radiusOf = (token) => Math.max(token.size * seen.map.step * 0.46, px(5));

// “Wrecker 2” is W2.
const initial = (name) => [...name.replace(/^The /, "")][0].toUpperCase() + (name.match(/ (\d{1,2})$/)?.[1] ?? "");

function portraitOf({ portrait }) {
  if (portrait && !portraits.has(portrait))
    portraits.set(portrait, Object.assign(new Image(), { src: portrait, onload: redraw }));
  return portraits.get(portrait)?.naturalWidth ? portraits.get(portrait) : null;
}

function drawSprite(token, portrait) {
  const picture = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  const own = picture.getContext("2d");
  const disc = (fillStyle, radius, x = 0, y = 0) => {
    own.beginPath();
    own.arc(x, y, radius, 0, 7);
    Object.assign(own, { fillStyle }).fill();
  };
  own.translate(SIDE / 2, SIDE / 2);
  disc(DARK, 64);
  disc(seatColour(token.colour), 61);
  disc(token.colour === null ? "#4a3b31" : seatColour(token.colour), 53);
  own.save();
  own.clip();
  Object.assign(own, {
    fillStyle: token.colour === null ? LIGHT : DARK,
    font: `800 56px ${FONT}`,
    textAlign: "center",
  });
  if (portrait) own.drawImage(portrait, -53, -53, 106, 106);
  else own.fillText(initial(token.name), 0, 19, 90);
  own.restore();
  if (token.out) {
    disc(`${DARK}99`, 61);
    Object.assign(own, { strokeStyle: RED, lineWidth: 10, lineCap: "round" }).stroke(
      new Path2D("M-32-32 32 32M32-32-32 32"),
    );
  } else if (token.vigour !== null && token.vigour < 1) {
    Object.assign(own, { fillStyle: DARK }).fillRect(-46, -62, 92, 20);
    Object.assign(own, { fillStyle: token.vigour < 0.5 ? RED : GREEN }).fillRect(-42, -58, 84 * token.vigour, 12);
  }
  if (token.conditions.length) (disc(DARK, 19, 44, -20), disc(GOLD, 14, 44, -20));
  return picture;
}

export function paintToken(token, place = token.place, opacity = 1) {
  const [radius, portrait] = [radiusOf(token), portraitOf(token)];
  if (sprites.get(token)?.portrait !== portrait) sprites.set(token, { portrait, picture: drawSprite(token, portrait) });
  pen.globalAlpha = opacity * (token.hidden ? 0.55 : 1);
  pen.drawImage(sprites.get(token).picture, place[0] - radius, place[1] - radius, 2 * radius, 2 * radius);
  pen.globalAlpha = 1;
  if (token.hidden) ring(place, radius, LIGHT, 1.5, [4, 6]);
  if (token.acting) ring(place, radius + px(3), GOLD, 4);
}
