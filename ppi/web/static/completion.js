// The search box as a combobox: arrows choose, Enter goes, Escape closes, and / comes back to it.
import { fetchView } from "./fetching.js";

const PAUSE_MILLISECONDS = 100;
const LONGEST_COMPLETED = 60;

export function offerCompletions(form) {
  const box = form.elements.q;
  const list = document.getElementById("offers");
  const offers = list.children;
  let active = -1;
  let timer;

  function show(found) {
    list.replaceChildren(...found);
    list.hidden = !offers.length;
    box.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function activate(number) {
    active = number;
    [...offers].forEach((item, place) => item.setAttribute("aria-selected", place === number));
    box.setAttribute("aria-activedescendant", offers[number]?.id ?? "");
  }

  async function ask() {
    const text = box.value.trim();
    if (!text || text.length > LONGEST_COMPLETED) return show([]);
    const view = await fetchView(`${form.action}complete?${new URLSearchParams(new FormData(form))}`);
    if (text === box.value.trim() && document.activeElement === box) show(view.querySelectorAll("li[role=option]"));
  }

  box.addEventListener("input", () => {
    activate(-1);
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MILLISECONDS);
  });
  // Before the box loses the focus, which closes the list.
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    const offer = event.target.closest("li");
    if (offer) location.assign(offer.dataset.url);
  });
  box.addEventListener("blur", () => show([]));
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offers.length) {
      // The box itself, -1, is one of the stops.
      const stops = offers.length + 1;
      activate(((active + 1 + step + stops) % stops) - 1);
    } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      if (active < 0) form.requestSubmit();
      else location.assign(offers[active].dataset.url);
    } else if (event.key === "Escape") {
      show([]);
    } else {
      return;
    }
    event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("form")) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}
