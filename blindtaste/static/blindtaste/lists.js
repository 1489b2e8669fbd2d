// Records what is opened or played on the cards, and adds comforts. Every page works without it.
"use strict";

const form = document.getElementById("answers");
const MARGIN = 16; // pixels between a list that stays in view and the window's edge

// What the person did

// By "side-rank-act". It outlives a reload, or a page that comes back with errors.
const storageKey = `actions ${location.pathname}`;
const actions = recalled();
const running = new Map(); // by element: when its reading or playing began

function recalled() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey)) ?? {};
  } catch {
    return {}; // storage is switched off
  }
}

function remember() {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(actions));
  } catch {
    // Then only a reload loses them.
  }
}

// A card names its place if the page does not show whole lists.
function placeOf(card) {
  if (card.dataset.rank) {
    return {side: Number(card.dataset.side), rank: Number(card.dataset.rank)};
  }
  const section = card.closest("section");
  const rank = [...section.querySelectorAll(".card")].indexOf(card) + 1;
  return {side: Number(section.dataset.side), rank};
}

function actionOf(element) {
  const {side, rank} = placeOf(element.closest(".card"));
  const act = element.dataset.act;
  actions[`${side}-${rank}-${act}`] ??= {side, rank, act, times: 0, seconds: 0};
  return actions[`${side}-${rank}-${act}`];
}

function count(element) {
  actionOf(element).times += 1;
  remember();
}

function startClock(element) {
  if (!running.has(element)) {
    running.set(element, performance.now());
  }
}

function stopClock(element) {
  if (running.has(element)) {
    actionOf(element).seconds += (performance.now() - running.get(element)) / 1000;
    running.delete(element);
    remember();
  }
}

function watchPlayer(player) {
  player.addEventListener("play", () => {
    for (const other of document.querySelectorAll("audio, video")) {
      if (other !== player) {
        other.pause();
      }
    }
    count(player);
  });
  player.addEventListener("playing", () => startClock(player));
  for (const halt of ["pause", "waiting", "error"]) {
    player.addEventListener(halt, () => stopClock(player));
  }
}

function watchFold(details) {
  details.addEventListener("toggle", () => {
    if (details.open) {
      count(details);
    }
  });
}

function watchLink(link) {
  link.addEventListener("click", () => count(link));
  link.addEventListener("auxclick", (event) => {
    if (event.button === 1) {
      count(link);
    }
  });
}

async function readOverList(link) {
  const response = await fetch(link.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const article = page.querySelector("article");
  const dialog = document.createElement("dialog");
  dialog.setAttribute("aria-label", article.querySelector("h1").textContent);
  const close = button(page.querySelector("[data-close]").dataset.close, () => dialog.close());
  dialog.append(close, article);
  dialog.addEventListener("close", () => {
    stopClock(link);
    dialog.remove();
  });
  dialog.style.setProperty("--pressed-at", `${link.getBoundingClientRect().top}px`);
  document.body.append(dialog);
  dialog.showModal();
  startClock(link);
}

function watchText(link) {
  let isLoading = false;
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    if (isLoading) {
      return;
    }
    isLoading = true;
    try {
      await readOverList(link);
    } catch {
      window.open(link.href); // its page says what is wrong
    }
    count(link);
    isLoading = false;
  });
}

function reportActions() {
  const elements = document.querySelectorAll("[data-act]");
  for (const element of elements) {
    if (element.matches("audio, video")) {
      watchPlayer(element);
    } else if (element.matches("details")) {
      watchFold(element);
    } else if (element.dataset.act === "opened") {
      watchText(element);
    } else {
      watchLink(element);
    }
  }
  const stopClocks = () => [...running.keys()].forEach(stopClock);
  addEventListener("pagehide", stopClocks);
  form.addEventListener("formdata", (event) => {
    stopClocks();
    event.formData.set("actions", JSON.stringify(Object.values(actions)));
  });
}

// Comforts

function button(text, onPress) {
  const element = document.createElement("button");
  element.type = "button";
  element.className = "quiet";
  element.textContent = text;
  element.addEventListener("click", onPress);
  return element;
}

// Counts the ticks, and takes no more than the limit.
function guideChoice(choice) {
  const most = Number(choice.dataset.most);
  const boxes = [...choice.querySelectorAll("[type=checkbox]")];
  const tally = document.querySelector(".tally");
  const update = () => {
    // An item may stand in two rows, or in both lists.
    const ticked = new Set(boxes.filter((box) => box.checked).map((box) => box.dataset.item)).size;
    tally.querySelector("strong").textContent = `${ticked} / ${most}`;
    for (const box of boxes) {
      box.disabled = ticked >= most && !box.checked;
    }
  };
  tally.hidden = boxes.length === 0;
  choice.addEventListener("change", update);
  addEventListener("pageshow", update); // Back puts the ticks back without an event
  update();
}

// For a mouse. A keyboard scrolls the row itself, so these are hidden from it.
function addRowButtons(row) {
  const direction = getComputedStyle(row).direction === "rtl" ? -1 : 1;
  const scroller = (sign) => () => {
    row.scrollBy({left: sign * direction * row.clientWidth * 0.8, behavior: "smooth"});
  };
  const back = button("‹", scroller(-1));
  const on = button("›", scroller(1));
  const position = document.createElement("span");
  const bar = document.createElement("div");
  bar.className = "row-buttons";
  bar.setAttribute("aria-hidden", "true");
  back.tabIndex = -1;
  on.tabIndex = -1;
  bar.append(position, back, on);
  row.before(bar);
  const update = () => {
    const scrolled = Math.abs(row.scrollLeft);
    const seen = Math.min((scrolled + row.clientWidth + 1) / row.scrollWidth, 1);
    bar.hidden = row.scrollWidth <= row.clientWidth;
    back.disabled = scrolled < 1;
    on.disabled = seen === 1;
    position.textContent = `${Math.floor(seen * row.children.length)} / ${row.children.length}`;
  };
  row.addEventListener("scroll", update);
  new ResizeObserver(update).observe(row);
}

function scrollToChosen(row) {
  const card = row.querySelector(".chosen")?.getBoundingClientRect();
  const view = row.getBoundingClientRect();
  if (card && (card.left < view.left || card.right > view.right)) {
    row.scrollBy({left: card.left - view.left});
  }
}

function keepInView(lists) {
  const update = () => {
    const top = Math.min(MARGIN, innerHeight - lists.offsetHeight - MARGIN);
    lists.style.setProperty("--stick", `${top}px`);
  };
  new ResizeObserver(update).observe(lists);
  addEventListener("resize", update);
  lists.classList.add("sticks");
}

reportActions();
document.querySelectorAll(".choice").forEach(guideChoice);
document.querySelectorAll(".rows ol").forEach(addRowButtons);
document.querySelectorAll(".rows ol").forEach(scrollToChosen);
document.querySelectorAll(".beside .lists").forEach(keepInView);
