// Showing another partner's pair in place, so that the table keeps its order and its scroll.

let latest = null;

export function followPartners() {
  markShown();
  document.addEventListener("click", (event) => {
    const row = event.target.closest("#partners tbody tr");
    const link = event.target.closest("[data-partner]") ?? row?.querySelector("[data-partner]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    show(new URL(link.getAttribute("href"), location.href));
  });
}

async function show(url) {
  latest = url;
  const text = await fetch(url).then((response) => response.text(), () => "");
  if (url !== latest) return;
  const pair = new DOMParser().parseFromString(text, "text/html").getElementById("pair");
  if (!pair) return location.assign(url);
  document.getElementById("pair").replaceWith(pair);
  history.replaceState(null, "", url.search);
  markShown();
  pair.scrollIntoView({ block: "nearest" });
}

function markShown() {
  const { shown } = document.getElementById("pair").dataset;
  for (const link of document.querySelectorAll("[data-partner]")) {
    link.setAttribute("aria-current", link.dataset.partner === shown);
  }
}
