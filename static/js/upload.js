// Uploading a file as `file`, with a progress bar and any refusal beside `control`.
import { clearProblem, showProblem } from "./problems.js";

// Resolves with the JSON reply, or with nothing if it was refused. XMLHttpRequest, because fetch reports no progress.
export function upload(address, file, control) {
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: `Uploading ${file.name}` });
  const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
  const form = new FormData();
  form.append("file", file);
  clearProblem(control);
  control.after(bar);
  request.upload.onprogress = ({ loaded, total }) => (loaded < total ? (bar.value = loaded / total) : bar.removeAttribute("value"));
  request.open("POST", address);
  request.send(form);
  return new Promise((resolve) => {
    request.onloadend = () => {
      bar.remove();
      if (request.status === 200) return resolve(request.response);
      resolve(showProblem(control, request.response?.error ?? "The upload did not get through. Try again."));
    };
  });
}
