// Taking part of another view into this one.

const REFRESH_MILLISECONDS = 2000;
// Each must be loaded to be searched, so among more it is left to the user to ask.
const MOST_MODELS_SEARCHED = 8;

export async function fetchView(url) {
  const text = await fetch(url).then((response) => response.text()).catch(() => "");
  return new DOMParser().parseFromString(text, "text/html");
}

export async function keepFresh() {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, REFRESH_MILLISECONDS));
    if (document.hidden) continue;
    const view = await fetchView(location.href);
    for (const part of document.querySelectorAll("[data-live]")) {
      const fresh = view.getElementById(part.id);
      if (fresh) renew(part, fresh);
    }
    document.getElementById("stale").hidden = Boolean(view.querySelector("[data-live]"));
  }
}

// Only what differs is replaced, and nothing while its text is selected.
function renew(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const children = [...fresh.childNodes];
  if (old.cloneNode().isEqualNode(fresh.cloneNode()) && old.childNodes.length === children.length) {
    [...old.childNodes].forEach((child, place) => renew(child, children[place]));
  } else if (getSelection().isCollapsed || !getSelection().containsNode(old, true)) {
    old.replaceWith(fresh);
  }
}

export async function lookElsewhere(modelCount) {
  const link = document.querySelector("#elsewhere > a[href*='/elsewhere?']");
  if (!link || modelCount > MOST_MODELS_SEARCHED) return;
  const answer = (await fetchView(link.href)).getElementById("elsewhere");
  if (answer) link.parentElement.replaceWith(answer);
}
