// Copy buttons. The clipboard API is missing over plain http, so this uses the older way, which works on both.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  button.closest("[data-copies]").querySelector("input, textarea").select();
  button.querySelector("span").textContent = document.execCommand("copy") ? "Copied" : "Now copy it";
});
