// Counts down while a person picks, and stores each pick. The page works without it.
"use strict";

const form = document.getElementById("answers");
const wanted = Number(form.querySelector("[data-wanted]").dataset.wanted);

function show(id, number, isShown) {
  const count = document.getElementById(id);
  count.querySelector("strong").textContent = number;
  count.hidden = !isShown;
}

// Every pick is on the page: among the offers, or above them.
function countDown() {
  const picked = form.querySelectorAll("input:checked:not([value=''])").length;
  show("missing", Math.max(wanted - picked, 0), picked < wanted);
  show("enough", picked, picked >= wanted);
}

// Sent as a search, which only stores the picks. Otherwise Back would lose this page's.
function keepPicks() {
  const body = new URLSearchParams(new FormData(form));
  body.set("search", "1");
  const options = {method: "POST", body, redirect: "manual", keepalive: true};
  fetch(form.action, options).catch(() => {}); // the form will bring them all the same
}

form.addEventListener("change", (event) => {
  if (event.target === form.elements.query) {
    return;
  }
  keepPicks();
  countDown();
  document.querySelector(".alert")?.remove(); // its number no longer holds
});
addEventListener("pageshow", countDown);

// The server takes a changed query for a search, which is not what this button means.
form.querySelector(".tray button").addEventListener("click", () => {
  form.elements.query.value = form.elements.shown_query.value;
});
