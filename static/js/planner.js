// The planner: selecting cells by mouse, keyboard or touch, and the chooser that opens for them.
"use strict";
{
  const { all, on } = sennight;
  const CELL = "button.cell";
  const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0], Home: [0, -Infinity], End: [0, Infinity] };
  // The selection runs from `anchor` to `cursor`. Each is a row's id and a week, which outlast a morph.
  let anchor, cursor;
  let selecting = false;
  let dragging = false;
  let asked = null; // while the chooser is open, what it has been asked beyond the selection
  let request = null;
  let sent = false; // whether the choices on show have been pressed

  const chooser = () => document.getElementById("chooser");
  const rows = () => all(`#grid tr:has(${CELL})`);
  const spotOf = (cell) => ({ who: cell.closest("tr").dataset.who, week: Number(cell.parentElement.dataset.week) });
  const cellAt = (spot) => spot && document.querySelector(`#grid [data-who="${spot.who}"] [data-week="${spot.week}"] ${CELL}`);
  const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

  // The cell that is so many rows and weeks from a spot, or else the nearest that there is.
  const beside = (spot, down, along) => {
    const editable = rows();
    const index = editable.findIndex((row) => row.dataset.who === spot.who);
    const cells = all(CELL, editable[clamp(index + down, 0, editable.length - 1)]);
    return spotOf(cells[clamp(spot.week + along - spotOf(cells[0]).week, 0, cells.length - 1)]);
  };

  const selection = () => {
    const ids = rows().map((row) => row.dataset.who);
    const ends = [ids.indexOf(anchor.who), ids.indexOf(cursor.who)];
    const who = ids.slice(Math.min(...ends), Math.max(...ends) + 1);
    return { who, first: Math.min(anchor.week, cursor.week), last: Math.max(anchor.week, cursor.week) };
  };

  // One cell is in the tab order, and the arrows reach the rest.
  const paint = () => {
    const cells = all(CELL);
    const stop = cellAt(cursor) ?? cells[0];
    const { who = [], first, last } = selecting ? selection() : {};
    for (const cell of cells) {
      const spot = spotOf(cell);
      cell.tabIndex = cell === stop ? 0 : -1;
      cell.ariaPressed = who.includes(spot.who) && first <= spot.week && spot.week <= last;
    }
    if (stop) document.getElementById("grid").removeAttribute("tabindex");
  };

  const moveTo = (spot, extend) => {
    cursor = spot;
    if (!extend || !anchor) anchor = spot;
    selecting = true;
    paint();
  };

  const shut = () => {
    request?.abort();
    request = asked = null;
    sent = false;
    chooser()?.replaceChildren();
  };

  const close = () => {
    shut();
    anchor = cursor;
    selecting = false;
    paint();
    cellAt(cursor)?.focus();
  };

  // Morphing keeps the focus and the scroll position of a chooser that is open already.
  const load = async () => {
    const { who, first, last } = selection();
    const address = new URL(document.getElementById("grid").dataset.choices, location);
    for (const pair of [...who.map((id) => ["who", id]), ...Object.entries({ first, last, ...asked })]) address.searchParams.append(...pair);
    request?.abort();
    const mine = (request = new AbortController());
    try {
      const reply = await fetch(address, { signal: mine.signal, redirect: "error" });
      if (!reply.ok) throw new Error(reply.statusText);
      Idiomorph.morph(chooser(), await reply.text(), { morphStyle: "innerHTML" });
    } catch {
      if (mine.signal.aborted) return;
      close();
      return sennight.toast("The choices could not be fetched. Try again.", "notice error");
    }
    htmx.process(chooser());
    request = null;
    if (!mine.takesFocus) return;
    const covered = cellAt(cursor).getBoundingClientRect().bottom - chooser().firstElementChild.getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered);
    if (!chooser().contains(document.activeElement)) chooser().querySelector("form button:enabled").focus();
  };

  const open = (more = {}) => {
    const form = chooser().querySelector("form");
    if (form) sennight.clearRefusal(form);
    // Until the new choices come, the old ones would act on cells that are no longer selected.
    form?.setAttribute("inert", "");
    asked = more;
    sent = false;
    load();
    request.takesFocus = true;
  };

  on("pointerdown", CELL, (cell, event) => {
    if (event.pointerType === "touch" || event.button) return;
    dragging = true;
    moveTo(spotOf(cell), event.shiftKey);
  });
  on("pointerover", CELL, (cell) => dragging && moveTo(spotOf(cell), true));
  document.addEventListener("pointercancel", () => (dragging = false));
  document.addEventListener("pointerup", () => {
    if (dragging) open();
    dragging = false;
  });
  // A tap or a key. A mouse has opened the chooser by now, and Enter keeps what the arrows selected.
  on("click", CELL, (cell, event) => {
    const selected = cell.ariaPressed === "true";
    if (selected && request) return;
    if (!selected || event.detail) moveTo(spotOf(cell), event.shiftKey);
    open();
  });

  on("keydown", CELL, (cell, event) => {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    shut();
    if (cell !== cellAt(cursor)) moveTo(spotOf(cell), false);
    moveTo(beside(cursor, ...step), event.shiftKey);
    cellAt(cursor).focus();
  });
  on("keydown", "#choose button", (button, event) => {
    const step = event.key.startsWith("Arrow") && STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = all("#choose button:enabled");
    buttons.at((buttons.indexOf(button) + step[0] + step[1]) % buttons.length).focus();
  });
  document.addEventListener("keydown", (event) => event.key === "Escape" && selecting && close());

  on("click", "[data-close]", close);
  on("click", "[data-ask]", (button) => open({ ...asked, ...Object.fromEntries(new URLSearchParams(button.dataset.ask)) }));
  // A finger cannot drag without scrolling, so the chooser can widen the selection too.
  on("click", "[data-stretch]", (button) => {
    const { first, last } = selection();
    anchor = { ...anchor, week: first };
    moveTo(beside({ ...cursor, week: Math.max(first, last + Number(button.dataset.stretch)) }, 0, 0), true);
    open(asked);
  });
  on("click", "[data-everyone]", () => {
    anchor = beside(anchor, -Infinity, 0);
    moveTo(beside(cursor, Infinity, 0), true);
    open();
  });

  // A refresh leaves the chooser alone and a save empties it. Either way the cells lose their marks.
  on("submit", "#choose", () => (sent = true));
  document.addEventListener("sennight:morphed", () => {
    const saved = sent && !chooser()?.firstElementChild;
    const stillThere = (spot) => rows().some((row) => row.dataset.who === spot?.who);
    // Once every selected week has passed, a choice would land on a week that nobody selected.
    const passed = stillThere(anchor) && stillThere(cursor) && !cellAt(anchor) && !cellAt(cursor);
    if (passed && asked) sennight.toast("The time that you had selected has passed.", "notice warning");
    if (stillThere(anchor) && stillThere(cursor) && !passed) [anchor, cursor] = [beside(anchor, 0, 0), beside(cursor, 0, 0)];
    else {
      anchor = cursor = null;
      selecting = false;
      shut();
    }
    paint();
    // After act.js has put the focus where it would for any other form.
    if (saved) setTimeout(close);
    else if (asked && !request && !sennight.sending.size && !chooser().querySelector(".refusal")) load();
  });
  paint();
}
