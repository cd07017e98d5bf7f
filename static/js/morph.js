// hx-swap="morph": merges a fresh copy of #page into the open one without disturbing what the user is doing.
"use strict";
{
  const { all, tickable } = sennight;
  const CONTROLS = "input, select, textarea, details";
  const OURS = /^(data-refused|aria-(invalid|describedby|expanded|controls|activedescendant))$/;
  const page = document.getElementById("page");
  const served = new WeakMap(); // each control's state as the server last sent it
  const carried = new WeakMap(); // a sticky control's state when it was sent, which is no new change
  const idOf = (element) => element.getAttribute("id"); // a field named "id" hides form.id

  const stateOf = (control) => {
    if (control.matches("details")) return control.open;
    if (control.options) return JSON.stringify([...control.selectedOptions].map((option) => option.value));
    return tickable(control) ? control.checked : control.value;
  };
  const edited = (control) => served.has(control) && stateOf(control) !== served.get(control);
  const changed = (form) => [...form.elements].some((c) => edited(c) && stateOf(c) !== carried.get(c));

  const copyState = (from, to) => {
    if (from.matches("details")) to.open = from.open;
    else if (tickable(from)) to.toggleAttribute("checked", from.checked);
    else if (from.options) {
      const chosen = JSON.parse(stateOf(from));
      for (const option of to.options) option.toggleAttribute("selected", chosen.includes(option.value));
    } else to.defaultValue = from.value;
  };

  // An edit form's `was` holds what each field started from. A field that the user has not touched starts afresh.
  const startedFrom = (live, fresh) => {
    const [was, now] = [live, fresh].map((input) => JSON.parse(input.value));
    for (const { name } of [...live.form.elements].filter(edited)) if (name in now) now[name] = was[name] ?? "";
    return JSON.stringify(now);
  };

  // Idiomorph pairs elements by id, or else by position, which would move typed text into a neighbour.
  const identify = (root) => {
    const seen = new Map();
    for (const element of all(`form, ${CONTROLS}`, root)) {
      if (idOf(element) || element.closest("[data-client]")) continue;
      const name = element.matches("form, details")
        ? [...new Set(all("[name]:not([data-client] *)", element).map((control) => control.name))].join(".")
        : element.name + (tickable(element) ? `.${element.value}` : "");
      const scope = element.form ?? element.parentElement.closest("[id]");
      const stem = `${idOf(scope)}:${element.localName}:${name}`.replace(/\s/g, "_");
      seen.set(stem, (seen.get(stem) ?? 0) + 1);
      element.setAttribute("id", `${stem}:${seen.get(stem)}`);
    }
  };
  identify(page);
  for (const control of all(CONTROLS, page)) served.set(control, stateOf(control));

  sennight.states = (form) => new Map([...form.elements].map((control) => [control, stateOf(control)]));

  // These hidden fields say what the user was looking at when they began to type. Any other follows the server.
  const EXPECTS = "[type=hidden]:is([name^=from_], [name=was])";
  const overtaken = new WeakSet(); // those that somebody else has since made untrue
  const released = new WeakSet(); // forms that have been told so, and follow the server once
  sennight.release = (form) => released.add(form);

  // The user's own save is no surprise to them, so it moves what their other forms expect.
  const holds = (live, fresh, sent) => {
    if (!live.matches(EXPECTS) || sent?.has(live) || released.has(live.form) || !changed(live.form)) {
      overtaken.delete(live);
      return false;
    }
    if (!sent && live.value !== fresh.value) overtaken.add(live);
    return live.name === "was" || overtaken.has(live);
  };

  // A form that loses a box would otherwise be sent without what was typed there, and the app might roll in its place.
  const reportLost = (typed) => {
    for (const [box, form] of typed) {
      if (!form.isConnected || document.getElementById(box.id)) continue;
      sennight.refuse(form, { detail: `“${box.value.trim()}” will not be used: the box where you typed it has gone.` });
    }
  };

  // `sent` holds the states of the controls that were just saved; a refresh has none. Returns what is new.
  const morph = (fresh, sent) => {
    const toasts = all("[data-toast]", fresh);
    for (const toast of toasts) toast.remove();
    identify(fresh);

    const states = new Map();
    for (const control of all(CONTROLS, fresh)) {
      const live = document.getElementById(control.id);
      const same = live?.localName === control.localName && live.type !== "file";
      if (same && holds(live, control, sent)) control.value = live.name === "was" ? startedFrom(live, control) : live.value;
      states.set(control.id, stateOf(control));
      if (!same) continue;
      let keep = edited(live);
      if (sent?.has(live)) {
        const sticky = live.matches("[data-sticky]");
        if (sticky) carried.set(live, sent.get(live));
        keep = sticky || stateOf(live) !== sent.get(live);
      }
      if (keep) copyState(live, control);
    }
    for (const control of sent?.keys() ?? []) if (control.type === "file") control.value = "";
    for (const form of all("form", page)) released.delete(form);

    const stays = (node) => node.matches?.(sent ? "[data-client]" : "[data-client], [data-keep]");
    const mark = (element) => element.id || element.textContent;
    const celebrated = new Set(all(".fresh-level", page).map(mark));
    const saying = (element) => element.closest("[id]").id + element.textContent;
    const said = new Set(all("[data-announce]", page).map(saying));
    const unsent = (box) => box.value.trim() && edited(box) && box.value !== carried.get(box) && !sent?.has(box);
    const typed = all("form[data-act] input[type=text]", page).filter(unsent).map((box) => [box, box.form]);
    const focused = document.activeElement;
    // Idiomorph builds everything anew in front of a focused form that is going, and the scroll position follows that form.
    if (focused.form && !fresh.getRootNode().getElementById(idOf(focused.form))) focused.blur();
    Idiomorph.morph(page, [...fresh.childNodes], {
      morphStyle: "innerHTML",
      callbacks: {
        beforeNodeMorphed: (node) => !stays(node),
        beforeNodeRemoved: (node) => !stays(node),
        beforeAttributeUpdated: (name, element) =>
          !["aria-busy", "data-rising"].includes(name) &&
          !(OURS.test(name) && element.matches("[data-refused], [role=combobox]")),
      },
    });
    for (const [id, state] of states) {
      const control = document.getElementById(id);
      if (control && (sent || !control.closest("[data-keep]"))) served.set(control, state);
    }
    htmx.process(page);
    document.dispatchEvent(new Event("sennight:morphed"));
    if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });

    const levels = all(".fresh-level", page).filter((element) => !celebrated.has(mark(element)));
    for (const element of levels) {
      element.dataset.rising = "";
      setTimeout(() => delete element.dataset.rising, 2000);
    }
    if (sent) for (const toast of toasts) sennight.toast(toast.textContent, `notice ${toast.className}`);
    const news = all("[data-announce]", page).filter((element) => !said.has(saying(element)));
    const spoken = [...(sent ? toasts : []), ...news, ...levels.filter((level) => !level.closest("[data-announce]"))];
    sennight.announce(spoken.map((element) => element.dataset.announce || element.innerText).join(" ").trim());
    reportLost(typed);
    return [...news, ...levels];
  };

  // act.js sets `sennight.saving` to a press just before the reply to it is swapped in.
  htmx.defineExtension("morph", {
    handleSwap(style, _, fragment) {
      if (style !== "morph") return false;
      const press = sennight.saving ?? {};
      sennight.saving = null;
      const fresh = fragment.getElementById("page");
      if (fresh) press.news = morph(fresh, press.states);
      return true;
    },
  });
}
