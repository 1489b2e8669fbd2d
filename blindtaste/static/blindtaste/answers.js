// Comforts for a page of answers, which works without them.

const form = document.getElementById("answers");
const fields = [...form.querySelectorAll("input:not([type=hidden]), textarea")];
const STORAGE_KEY = "unsent"; // only the latest page's, and only in this tab
let isSent = false;

function isBox(field) {
  return field.type === "radio" || field.type === "checkbox";
}

function keyOf(field) {
  return isBox(field) ? `${field.name}=${field.value}` : field.name;
}

// Back and a reload both lead to this page again, which the server sends empty.
function keepUnsent() {
  const states = fields.map((field) => [keyOf(field), isBox(field) ? field.checked : field.value]);
  const unsent = {path: location.pathname, states: Object.fromEntries(states)};
  sessionStorage.setItem(STORAGE_KEY, isSent ? "null" : JSON.stringify(unsent));
}

function restoreUnsent() {
  const unsent = JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  if (unsent?.path !== location.pathname) {
    return;
  }
  for (const field of fields.filter((field) => keyOf(field) in unsent.states)) {
    field[isBox(field) ? "checked" : "value"] = unsent.states[keyOf(field)];
  }
}

// Such as “None of these”.
function keepAlone({target: ticked}) {
  if (ticked.type !== "checkbox" || !ticked.checked) {
    return;
  }
  for (const other of fields.filter((field) => field.name === ticked.name && field !== ticked)) {
    if ("alone" in ticked.dataset || "alone" in other.dataset) {
      other.checked = false;
    }
  }
}

form.addEventListener("change", keepAlone);
form.addEventListener("input", () => (isSent = false));
form.addEventListener("submit", () => (isSent = true));
try {
  restoreUnsent();
  addEventListener("pagehide", keepUnsent);
  document.addEventListener("visibilitychange", keepUnsent); // a phone may drop a hidden tab
} catch {
  // Storage is switched off.
}
