// Inside a frame, makes the page compact, and tells its host the height and the outcome. Nothing
// else leaves the page. It runs in the head, so that the full page is never drawn first.

if (window.parent !== window) {
  const origins = document.currentScript.dataset.origins.split(" ");
  // Where the browser tells which of them is the host, the others are spared an error message.
  const hosts = origins.filter((origin) => origin === location.ancestorOrigins?.[0]);
  const root = document.documentElement;
  root.classList.add("compact");

  const tell = (news) => {
    const height = Math.ceil(root.getBoundingClientRect().height);
    for (const origin of hosts.length ? hosts : origins) {
      window.parent.postMessage({height, ...news}, origin);
    }
  };

  document.addEventListener("DOMContentLoaded", () => {
    // Another site may refuse to be framed.
    for (const link of document.links) {
      if (link.origin !== location.origin) {
        link.target = "_blank";
      }
    }
    // A frame shows no address, so the advice to keep it opens the page by itself.
    for (const advice of document.querySelectorAll(".keep")) {
      const link = Object.assign(document.createElement("a"), {href: location.href, target: "_blank"});
      link.append(...advice.childNodes);
      advice.append(link);
    }
    // A frame does not scroll, so a scale's labels cannot stay in view. Each question gets them.
    for (const radios of document.querySelectorAll(".matrix > .points ~ .question .radios")) {
      radios.before(radios.closest(".matrix").querySelector(".points").cloneNode(true));
    }
    tell({isNewPage: true, outcome: document.querySelector("main").dataset.outcome});
    new ResizeObserver(() => tell({})).observe(root);
  });
}
