// The chat box. It empties at once, and gives the text back if that is refused.
import { byId, on } from "./page.js";
import { clearProblem, showProblem } from "./problems.js";
import { send } from "./socket.js";

on("submit", "#chat", async (form, event) => {
  event.preventDefault();
  const box = form.elements.text;
  const text = box.value;
  if (!text.trim()) return;
  box.value = "";
  clearProblem(box);
  byId("log-scroller").scrollTop = 0;
  const ack = await send({ type: "chat.send", text });
  if (!ack.error) return;
  showProblem(box, box.value ? `${ack.error} You sent: ${text}` : ack.error);
  box.value ||= text;
});
