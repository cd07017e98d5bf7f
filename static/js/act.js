// Sends a form once, however it is pressed, and deals with the reply.
"use strict";
{
  const { all, on, pinned } = sennight;
  const NOT_SAVED = "Not saved: the server did not answer properly. It is safe to press again.";
  const sending = new WeakMap();
  const attempts = new WeakMap();
  let extra = {};

  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const sends = (button) => button.matches(".way") || (button.type === "submit" && button.form?.matches("[data-act]"));
  on("click", "button, input", (button, event) => event.detail > 1 && sends(button) && swallow(event), true);
  on("keydown", "input, select, button", (_, event) => event.key === "Enter" && event.repeat && swallow(event), true);

  const keyFor = (form, data) => {
    const content = JSON.stringify([...data], (_, v) => (v instanceof File ? [v.name, v.size, v.name && v.lastModified] : v));
    if (attempts.get(form)?.content !== content) attempts.set(form, { content, key: sennight.newKey() });
    return attempts.get(form).key;
  };

  const moveTo = (control) => {
    control?.focus();
    control?.select?.();
    control?.scroll(0, 0);
  };

  // Values are taken at the press: a request may wait its turn while an earlier reply changes the page.
  const take = (form, event) => {
    const button = event.submitter;
    const earlier = sending.get(form);
    if (earlier) {
      // The next check, typed ahead, goes once the reply has cleared what is left of this one.
      if (earlier.typedAhead) earlier.next = () => form.requestSubmit(button?.isConnected ? button : null);
      return swallow(event);
    }
    const data = new FormData(form);
    if (button?.name) data.append(button.name, button.value);
    for (const [name, value] of Object.entries(extra)) data.set(name, value);
    const states = sennight.states(form);
    moveTo(form.querySelector("[data-refocus]"));
    sending.set(form, { button, data, extra, states, key: keyFor(form, data), focused: document.activeElement });
    button?.setAttribute("aria-busy", "true");
  };
  on("submit", "form[data-act]", take, true);

  // What is typed while a form is away is new, even if it is what was just sent.
  on("input", "form[data-act] [name]", (control) => {
    const press = sending.get(control.form);
    if (!press) return;
    press.typedAhead = true;
    press.states.set(control, null);
  });

  const finish = (form) => {
    sending.get(form)?.button?.removeAttribute("aria-busy");
    sending.delete(form);
  };
  on("htmx:validation:halted", "form", finish);
  addEventListener("pageshow", (event) => event.persisted && all("form").forEach(finish));

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = sennight.csrfToken();
    const press = sending.get(detail.elt);
    if (!press) return;
    detail.headers["Idempotency-Key"] = press.key;
    detail.parameters = press.data;
  });

  const saved = (form, { states, focused, next: sendNext }, html) => {
    const now = sennight.states(form);
    const movedOn =
      [...states].some(([control, state]) => control.isConnected && now.get(control) !== state) ||
      (document.activeElement !== focused && document.activeElement.matches("input, select, textarea"));
    attempts.delete(form);
    for (const row of all("[data-client]", form)) row.remove();
    // What stood in another form's way may be what was just settled. Its "Not saved" still holds.
    for (const other of all("form:not(:has([data-refused]))")) if (!pinned.get(other)) sennight.clearRefusal(other);
    const asking = all("[data-attend]");
    if (!sennight.morph(html, states)) sennight.refresh();
    if (movedOn) return sendNext?.();
    const next =
      all("[data-attend]").find((question) => !form.isConnected || !asking.includes(question)) ??
      (form.isConnected && !form.matches("[data-refocus]")
        ? (form.querySelector("[aria-invalid=true]") ?? form.querySelector("[data-refocus]"))
        : matchMedia("(pointer: fine)").matches && document.querySelector("[autofocus]"));
    if (next) moveTo(next);
    else if (!focused.isConnected || focused.disabled) document.getElementById("main").focus({ preventScroll: true });
  };

  const refusalIn = (xhr) => {
    if (xhr.status < 400 || xhr.status >= 500) return null;
    const refusal = xhr.getResponseHeader("Content-Type")?.includes("json") && JSON.parse(xhr.responseText);
    return refusal || { detail: `Not saved: the server refused it (${xhr.status}). Reload the page and try again.` };
  };

  const answered = async (form, press, xhr, path) => {
    if (xhr.getResponseHeader("HX-Redirect") || xhr.getResponseHeader("HX-Refresh")) return;
    finish(form);
    sennight.clearRefusal(form);
    pinned.delete(form);
    if (xhr.status >= 200 && xhr.status < 300) {
      const landed = new URL(xhr.responseURL).pathname;
      if (landed === new URL(path, location).pathname) return saved(form, press, xhr.responseText);
      return location.assign(xhr.responseURL);
    }
    const refusal = refusalIn(xhr);
    // It may have been saved after all, so a retry has to be the very same request.
    if (!refusal) pinned.set(form, true);
    sennight.refuse(form, refusal ?? { detail: NOT_SAVED }, (values) => {
      extra = { ...press.extra, ...values };
      form.requestSubmit(press.button?.form === form ? press.button : null);
      extra = {};
    });
    if (xhr.status === 409) {
      pinned.set(form, false);
      await sennight.refresh();
    }
    if (!form.isConnected) sennight.toast(refusal?.detail ?? NOT_SAVED, "notice error");
  };

  // The request is watched rather than its form, which a morph may have removed by the time of the reply.
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    const form = requestConfig.elt;
    const press = sending.get(form);
    if (press) xhr.addEventListener("loadend", () => answered(form, press, xhr, requestConfig.path));
  });
}
