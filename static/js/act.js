// Sends a form once, however it is pressed, and deals with the reply.
"use strict";
{
  const { all, on, doubt, doubts, leadsAway } = sennight;
  const page = document.getElementById("page");
  const MOMENT_MS = 700;
  const WARY_MS = 2000;
  const FINGER_PX = 24;
  const sending = (sennight.sending = new Map()); // each form's press that is away, or waiting its turn
  let extra = {};
  let uncounted = false; // the browser counts the clicks of a double click, but not Enters or every tap
  let spot = null; // where the latest press was, unless it was a key
  let lastSaved = null;

  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const sends = (button) => button.matches(".way") || (button.type === "submit" && button.form?.matches("[data-act]"));
  on("click", "button, input", (button, event) => event.detail > 1 && sends(button) && swallow(event), true);
  on("keydown", "input, select, button", (_, event) => event.key === "Enter" && event.repeat && swallow(event), true);
  for (const type of ["keydown", "pointerdown"]) {
    const note = (_, event) => {
      spot = event.pointerType ? { x: event.screenX, y: event.screenY } : null;
      uncounted = event.key === "Enter" || event.pointerType === "touch";
    };
    on(type, "*", note, true);
  }
  const near = (a, b) => a && b && Math.hypot(a.x - b.x, a.y - b.y) < FINGER_PX;
  // The reply may have put another button under the finger.
  const bounced = (button) => {
    if (!button || !lastSaved) return false;
    const since = Date.now() - lastSaved.at;
    const same = lastSaved.button === button;
    const under = !same && near(lastSaved.spot, spot);
    // A player cannot take back a push, so around such a form a slower repeat is ignored too.
    const wary = [button, lastSaved.button].some((each) => each?.closest("[data-wary]"));
    return (uncounted && (same || under) && since < MOMENT_MS) || (wary && under && since < WARY_MS);
  };

  const moveTo = (control) => {
    control?.focus();
    control?.select?.();
    control?.scroll(0, 0);
  };

  // Values are taken at the press: a request may wait its turn while an earlier reply changes the page.
  const take = (form, event) => {
    const button = event.submitter;
    const away = sending.get(form);
    // The next check, typed ahead, goes once the reply has cleared what is left of this one.
    if (away?.typedAhead) away.next = () => form.requestSubmit(button?.isConnected ? button : null);
    if (away || bounced(button)) return swallow(event);
    const data = new FormData(form);
    if (button?.name) data.append(button.name, button.value);
    for (const [name, value] of Object.entries(extra)) data.set(name, value);
    const states = sennight.states(form);
    moveTo(form.querySelector("[data-refocus]"));
    // Presses share a key until one is answered, so at most one of them can be saved.
    const earlier = doubts.get(form);
    const key = earlier?.key ?? sennight.newKey();
    sending.set(form, { form, button, data, extra, states, key, earlier, spot, focused: document.activeElement });
    button?.setAttribute("aria-busy", "true");
  };
  on("submit", "form[data-act]", take, true);

  // What is typed while a form is away is new, even if it is what was just sent.
  on("input", "form[data-act] [name]", (control) => {
    lastSaved = null;
    for (let press = sending.get(control.form) ?? doubts.get(control.form); press; press = press.earlier) {
      press.typedAhead = true;
      press.states.set(control, null);
    }
  });

  const finish = (form) => {
    sending.get(form)?.button?.removeAttribute("aria-busy");
    sending.delete(form);
  };
  on("htmx:validation:halted", "form", finish);
  addEventListener("pageshow", ({ persisted }) => {
    // The browser kept the page as it was before the save that left it.
    if (persisted && sennight.leaving) return location.reload();
    sennight.leaving = false;
    [...sending.keys()].forEach(finish);
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = sennight.csrfToken();
    const press = sending.get(detail.elt);
    if (!press) return;
    detail.headers["Idempotency-Key"] = press.key;
    detail.parameters = press.data;
    // htmx would scroll to the address's anchor after each save.
    press.path = detail.path = detail.path.split("#")[0];
  });

  const close = (form) => {
    doubts.delete(form);
    finish(form);
    sennight.clearRefusal(form);
  };

  const beforeMorph = (press) => {
    const { form, button, states, focused, typedAhead } = press;
    close(form);
    press.movedOn = typedAhead || (document.activeElement !== focused && document.activeElement.matches("input, select, textarea"));
    // No box changes under the hands of someone who has begun the next entry: it may be the one marked Secret.
    if (press.movedOn) for (const control of states.keys()) if (sennight.tickable(control)) states.set(control, null);
    lastSaved = typedAhead ? null : { button, spot: press.spot, at: Date.now() };
    for (const row of all("[data-client]", form)) row.remove();
    // What stood in another form's way may be what was just settled. Its "Not saved" still holds.
    for (const other of all("form:not(:has([data-refused]))")) if (!doubts.has(other)) sennight.clearRefusal(other);
    press.asking = all("[data-attend]");
    sennight.saving = press;
  };

  on("htmx:beforeSwap", "#page", (_, { detail }) => {
    const press = sending.get(detail.requestConfig.elt);
    if (!press) return;
    detail.shouldSwap &&= press.form.isConnected && !leadsAway(detail.xhr, press.path);
    if (detail.shouldSwap) beforeMorph(press);
  });

  const saved = (press, html) => {
    // htmx has swapped the reply in, unless this is a repeat or its form has left the page.
    if (!press.asking) {
      beforeMorph(press);
      htmx.swap(page, html, { swapStyle: "morph" }, { contextElement: page });
    }
    const { form, focused, asking, news } = press;
    if (!news) sennight.refresh();
    if (press.movedOn) return press.next?.();
    if (form.popover && form.isConnected) form.togglePopover(false);
    // What came of a form that has gone may be anywhere on the page.
    const result = !form.isConnected && news?.[0];
    if (result) (result.closest(".card") ?? result).scrollIntoView({ block: "nearest" });
    const next =
      all("[data-attend]").find((question) => !form.isConnected || !asking.includes(question)) ??
      (form.isConnected && !form.matches("[data-refocus]")
        ? (form.querySelector("[aria-invalid=true]") ?? form.querySelector("[data-refocus]"))
        : matchMedia("(pointer: fine)").matches && document.querySelector("[autofocus]"));
    if (next) moveTo(next);
    else if (!focused.isConnected || focused.disabled) document.getElementById("main").focus({ preventScroll: true });
  };

  // htmx drops a waiting request whose form has gone, and holds those behind it until another request ends.
  const reportDropped = () => {
    for (const { form, path } of sending.values()) {
      if (path || form.isConnected) continue;
      finish(form);
      sennight.toast("Not saved: the page changed before your last press was sent.", "notice error");
      sennight.refresh();
    }
  };

  const refusalIn = (xhr) => {
    if (xhr.getResponseHeader("Content-Type")?.includes("json")) return JSON.parse(xhr.responseText);
    return { detail: `Not saved: the server refused it (${xhr.status}). Reload the page and try again.` };
  };

  const answered = (sennight.answered = async (press, xhr) => {
    const { form, earlier } = press;
    if (leadsAway(xhr, press.path)) {
      const elsewhere = xhr.getResponseHeader("HX-Redirect");
      doubts.delete(form);
      sennight.leaving = true;
      // Back would restore what was typed, ready to be saved again. A 401 has saved nothing.
      if (xhr.status === 200) form.reset();
      // htmx follows its own header, but a repeat does not go through htmx.
      if (!elsewhere || !sending.has(form)) location.assign(elsewhere ?? xhr.responseURL);
      return;
    }
    if (xhr.status >= 200 && xhr.status < 300) {
      saved(press, xhr.responseText);
      return reportDropped();
    }
    close(form);
    if (xhr.status < 400 || xhr.status >= 500) return doubt(press);
    const refusal = refusalIn(xhr);
    if (earlier) doubt(earlier);
    if (earlier && refusal.reused) return sennight.toast("Your earlier press was saved after all, so this one was not.");
    if (xhr.status === 409) sennight.release(form);
    sennight.refuse(form, refusal, (values) => {
      extra = { ...press.extra, ...values };
      form.requestSubmit(press.button?.form === form ? press.button : null);
      extra = {};
    });
    // After a 404 the seat or the campaign has gone, and the page says so when it is fetched again.
    if ([404, 409].includes(xhr.status)) await sennight.refresh();
    if (!form.isConnected) sennight.toast(refusal.detail, "notice error");
  });

  // The request is watched rather than its form, from which htmx's events are lost once it has left the page.
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, elt } }) => {
    const press = sending.get(elt);
    if (press) xhr.addEventListener("loadend", () => answered(press, xhr));
  });
}
