// Conveniences only: every view is whole without them.
import { offerCompletions } from "./completion.js";
import { followPartners } from "./partners.js";
import { sortOnClick } from "./sorting.js";

// The cookie is sent only under the page's own path. This origin's storage, which other ports
// cannot read, remembers that path for a user who comes back by the bare address or the link.
function returnHome() {
  const home = localStorage.getItem("home");
  const asked = new URL(location);
  asked.searchParams.delete("key");
  if (home && asked.pathname === "/") location.replace(home + asked.search);
}

if (document.getElementById("sign-in")) {
  returnHome();
} else {
  offerCompletions(document.getElementById("ask"));
  document.querySelectorAll("table").forEach(sortOnClick);
  if (document.getElementById("pair")) followPartners();
  localStorage.setItem("home", document.getElementById("home").pathname);
}
