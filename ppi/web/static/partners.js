// The list of partners. Where there is room, a pair is shown beside it and the list stays put.
import { fetchView } from "./fetching.js";

// As in page.css. On a narrower screen a pair is a view of its own.
const sideBySide = matchMedia("(width > 980px)");
const STOPS = "#partners [data-partner], #list .more a";
let latest = null;

export function followPartners() {
  markShown();
  keepInLinks();
  document.addEventListener("click", (event) => {
    const row = event.target.closest("#partners tbody tr");
    const link = event.target.closest("[data-partner], #network a") ?? row?.querySelector("[data-partner]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const url = new URL(link.getAttribute("href"), location.href);
    if (!sideBySide.matches) return location.assign(url);
    // One step back is the list, however many pairs were seen.
    history[new URLSearchParams(location.search).has("with") ? "replaceState" : "pushState"](null, "", url);
    show();
  });
  addEventListener("popstate", show);
  document.getElementById("list").addEventListener("keydown", moveByArrows);
}

async function show() {
  const asked = (latest = new URLSearchParams(location.search));
  document.querySelector("main").className = asked.has("with") ? "one-pair" : "all-partners";
  if (!asked.has("with")) asked.set("with", document.getElementById("first-partner").dataset.partner);
  const isOther = asked.get("with") !== document.getElementById("pair").dataset.shown;
  document.getElementById("pair").setAttribute("aria-busy", isOther);
  keepInLinks();
  if (!isOther) return;
  const pair = (await fetchView(`pair?${asked}`)).getElementById("pair");
  if (asked !== latest) return;
  if (!pair) return location.reload();
  document.getElementById("pair").replaceWith(pair);
  pair.parentElement.scrollTop = 0;
  markShown();
}

// Another order or length of the list leaves the chosen pair open beside it.
function keepInLinks() {
  const chosen = sideBySide.matches && new URLSearchParams(location.search).get("with");
  for (const link of document.querySelectorAll("#list :is(thead, .switch, .more) a")) {
    const url = new URL(link.href);
    if (chosen) url.searchParams.set("with", chosen);
    else url.searchParams.delete("with");
    link.href = url;
  }
}

// The rows and the links under them are one stop for Tab, which so leads straight on to the pair.
function markShown() {
  const { shown } = document.getElementById("pair").dataset;
  for (const link of document.querySelectorAll("[data-partner]")) {
    link.setAttribute("aria-current", link.dataset.partner === shown);
  }
  stopAt(document.querySelector("#partners [aria-current=true]") ?? document.getElementById("first-partner"));
}

function stopAt(chosen) {
  for (const link of document.querySelectorAll(STOPS)) link.tabIndex = link === chosen ? 0 : -1;
}

function moveByArrows(event) {
  const links = [...document.querySelectorAll(STOPS)];
  const place = links.indexOf(event.target);
  const next = place >= 0 && links[place + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (!next) return;
  event.preventDefault();
  stopAt(next);
  next.focus();
}
