// The connection. Commands are kept until acknowledged and sent again after a drop; the server runs each once.
import { byId, emit, page, url } from "./page.js";

const NO_SEAT = 4403;
const START_AFRESH = 4409;
const HEARTBEAT = 5000;
const STORE = `unsent-${page.seat}`;

const unsent = new Map(JSON.parse(sessionStorage.getItem(STORE) ?? "[]"));
const waiting = new Map();
let socket,
  retry,
  lastHeard,
  sheetOnServer = page.sheet;
let failures = 0;
let trouble = "";

// crypto.randomUUID is missing over plain http.
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("");
const isOpen = () => socket?.readyState === WebSocket.OPEN;
const transmit = (message) => isOpen() && socket.send(JSON.stringify(message));

function showState() {
  sessionStorage.setItem(STORE, JSON.stringify([...unsent]));
  const held = unsent.size ? `, ${unsent.size} to send` : "";
  const [state, words] = !isOpen()
    ? ["offline", `Reconnecting${held}`]
    : trouble
      ? ["offline", trouble]
      : ["live", "Live"];
  if (byId("connection").textContent !== words) byId("connection").textContent = words;
  byId("connection").dataset.state = state;
}

// Resolves with the acknowledgement, which has `error` if the command was refused.
export function send(command) {
  const id = newId();
  unsent.set(id, { ...command, id });
  transmit(unsent.get(id));
  showState();
  return new Promise((resolve) => waiting.set(id, resolve));
}

export function openSheet(id) {
  page.sheet = id;
  const address = new URL(location);
  id ? address.searchParams.set("sheet", id) : address.searchParams.delete("sheet");
  history.replaceState(null, "", address);
  sheetOnServer = null;
  transmit({ sheet: id });
}

function acknowledge(ack) {
  const later = ack.status === 503 || ack.status === 429;
  trouble = ack.status === 503 ? "Cannot save, trying again" : "";
  if (later) setTimeout(() => unsent.has(ack.ack) && transmit(unsent.get(ack.ack)), 1500);
  else if (unsent.delete(ack.ack)) {
    if (waiting.has(ack.ack)) waiting.get(ack.ack)(ack);
    else if (ack.error) emit("refused", ack);
    waiting.delete(ack.ack);
  }
  showState();
}

function receive({ data }) {
  lastHeard = Date.now();
  failures = 0;
  const revision = data.match(/^<!--(\d+)-->/);
  if (revision) {
    emit("frame", data);
    page.revision = revision[1];
  } else if (!data.startsWith('{"pong"')) acknowledge(JSON.parse(data));
}

function connect() {
  clearTimeout(retry);
  if (socket) {
    socket.onclose = socket.onmessage = socket.onopen = null;
    socket.close();
  }
  const params = { after: page.revision, epoch: page.epoch, sheet: page.sheet };
  const address = url("live", sheetOnServer === page.sheet ? params : { ...params, resync: 1 });
  address.protocol = location.protocol.replace("http", "ws");
  lastHeard = Date.now();
  socket = new WebSocket(address);
  socket.onmessage = receive;
  socket.onopen = () => {
    if (params.sheet !== page.sheet) transmit({ sheet: page.sheet });
    unsent.forEach(transmit);
    showState();
    emit("connected");
  };
  socket.onclose = ({ code }) => {
    if (code === NO_SEAT || code === START_AFRESH) {
      clearInterval(pulse);
      if (code === NO_SEAT) sessionStorage.removeItem(STORE);
      return location.reload();
    }
    showState();
    retry = setTimeout(connect, Math.min(3000, 200 * 2 ** failures++) * (0.5 + Math.random()));
  };
}

// A socket can die without a word, as when a phone sleeps or changes networks.
function checkPulse() {
  const asked = Date.now();
  transmit({ ping: true });
  setTimeout(() => {
    if (lastHeard >= asked || socket.readyState === WebSocket.CLOSED) return;
    connect();
    showState();
  }, HEARTBEAT - 500);
}

const pulse = setInterval(checkPulse, HEARTBEAT * 2);
const wake = () => (socket.readyState === WebSocket.CLOSED ? connect() : checkPulse());
addEventListener("online", wake);
addEventListener("offline", () => (connect(), showState()));
document.addEventListener("visibilitychange", () => document.hidden || wake());
connect();
