// For a product's page: turns each <div data-blindtaste="LINK"> into a card that shows the study.
// The element then fires `blindtaste:end`, with the outcome as its detail, and, if that is
// "complete", `blindtaste:complete`. For a card that is added later, call blindtaste.mount(element).

(() => {
  const FIRST_HEIGHT = 240;

  function mount(card) {
    if (card.querySelector("iframe") || !card.dataset.blindtaste) {
      return;
    }
    const link = new URL(card.dataset.blindtaste, location.href);
    if (!["http:", "https:"].includes(link.protocol)) {
      return;
    }
    const frame = document.createElement("iframe");
    frame.src = link;
    frame.title = card.dataset.title || "blindtaste";
    frame.referrerPolicy = "no-referrer";
    Object.assign(frame.style, {display: "block", width: "100%", height: `${FIRST_HEIGHT}px`, border: 0});
    card.append(frame);

    let pagesShown = 0;
    addEventListener("message", ({source, origin, data}) => {
      if (source !== frame.contentWindow || origin !== link.origin) {
        return;
      }
      frame.style.height = `${data.height}px`;
      if (data.isNewPage) {
        // The button of a long page may be far below the top of the next.
        if (pagesShown++ && frame.getBoundingClientRect().top < 0) {
          card.scrollIntoView();
        }
        report(card, data.outcome);
      }
    });
  }

  function report(card, outcome) {
    if (!outcome || card.dataset.outcome === outcome) {
      return;
    }
    card.dataset.outcome = outcome;
    card.dispatchEvent(new CustomEvent("blindtaste:end", {bubbles: true, detail: {outcome}}));
    if (outcome === "complete") {
      card.dispatchEvent(new CustomEvent("blindtaste:complete", {bubbles: true}));
    }
  }

  function mountAll() {
    document.querySelectorAll("[data-blindtaste]").forEach(mount);
  }

  window.blindtaste = {mount};
  mountAll();
  document.addEventListener("DOMContentLoaded", mountAll);
})();
