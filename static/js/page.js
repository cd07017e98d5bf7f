// What the other scripts share, and the page's ways of speaking: the live region, toasts, copy and print.
"use strict";
const sennight = (window.sennight = {
  made: 0,

  all: (selector, root = document) => [...root.querySelectorAll(selector)],

  // crypto.randomUUID needs https.
  newKey: () => crypto.getRandomValues(new Uint32Array(4)).join("-"),

  csrfToken: () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "",

  // Whether the reply to a request for `path` is, or points to, another page.
  leadsAway(xhr, path) {
    const redirected = xhr.status === 200 && new URL(xhr.responseURL).pathname !== new URL(path, location).pathname;
    return redirected || xhr.getResponseHeader("HX-Redirect") !== null;
  },

  // Searches ignore case and accents.
  fold: (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase().trim(),

  // Listeners sit on the document, so they outlive every morph.
  on(type, selector, handle, capture = false) {
    const listener = (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    };
    document.addEventListener(type, listener, capture);
  },

  // A morph leaves alone what is marked data-client.
  own(element) {
    element.id ||= `client-${++sennight.made}`;
    element.dataset.client = "";
    return element;
  },

  make: (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent }),

  announce(text) {
    const line = sennight.make("p", "", text);
    if (text) document.getElementById("announcer").replaceChildren(line);
    return line;
  },

  toast(text, className = "notice") {
    const toast = sennight.make("p", className, text);
    document.getElementById("toasts").replaceChildren(toast);
    toast.onclick = () => toast.remove();
    setTimeout(toast.onclick, 4000 + 50 * text.length);
    sennight.announce(text);
  },
});

sennight.on("click", "[data-print]", () => print());

// navigator.clipboard needs https, which a table's own network does not have.
sennight.on("click", "[data-copy]", (button) => {
  const source = document.getElementById(button.dataset.copy);
  sennight.reveal(source);
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  sennight.toast(document.execCommand("copy") ? "Copied." : "It is selected: copy it from there.");
});

// The server does not know the reader's time zone.
for (const type of ["DOMContentLoaded", "sennight:morphed"]) {
  document.addEventListener(type, () => {
    for (const time of sennight.all("time")) time.textContent = new Date(time.dateTime).toLocaleDateString("en-GB", { dateStyle: "long" });
  });
}

// What came with the page is in no live region.
addEventListener("load", () => sennight.announce(sennight.all("#notices, [data-arrival]").map((each) => each.innerText).join(" ").trim()));
