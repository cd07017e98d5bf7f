// Shows why the server said no, beside the field that it names.
"use strict";
{
  const { all, make, own } = sennight;

  const announced = new WeakMap(); // each form's refusal in the live region, which goes when the refusal does

  const clear = (control) => {
    document.getElementById(control.dataset.refused)?.remove();
    for (const name of ["data-refused", "aria-invalid", "aria-describedby"]) control.removeAttribute(name);
  };

  sennight.clearRefusal = (form) => {
    all("[data-refused]", form).forEach(clear);
    announced.get(form)?.remove();
    for (const message of all(".refusal[data-client]", form)) message.remove();
  };

  sennight.on("input", "[data-refused][aria-invalid]", clear);

  // A sentence does not fit under a narrow field, so it goes under the row, with the field's label before it.
  const place = (message, control) => {
    sennight.reveal(control);
    const field = control.closest(".field") ?? control.parentElement;
    const row = field.offsetWidth < 200 && field.closest(".fields");
    if (row) message.dataset.label = control.labels[0]?.querySelector("span")?.textContent ?? "";
    (row || field).append(message);
  };

  // `resend` sends the form again with some extra values.
  sennight.refuse = (form, { detail, errors, fill, ask, ways }, resend) => {
    sennight.fill(form, fill ?? {});
    const reasons = Object.entries(errors ?? {});
    let first;
    const messages = (reasons.length ? reasons : [[null, detail]]).map(([name, text]) => {
      const message = own(make("div", ask ? "refusal ask" : "refusal", text));
      const control = sennight.field(form, name);
      if (control) {
        place(message, control);
        control.dataset.refused = message.id;
        control.setAttribute("aria-describedby", message.id);
        if (!ask) control.setAttribute("aria-invalid", "true");
        if (!first || first.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING) first = control;
      } else form.prepend(message);
      sennight.reveal(message);
      return message;
    });
    announced.set(form, sennight.announce(messages.map((message) => message.textContent).join(" ")));

    if (ways?.length) {
      const row = messages[0].appendChild(make("div", "row"));
      for (const { label, values } of ways) {
        row.append(Object.assign(make("button", "small way", label), { type: "button", onclick: () => resend(values) }));
      }
    }
    messages[0].scrollIntoView({ block: "nearest" });
    if (ask && ways?.length) return messages[0].querySelector(".way").focus();
    // Only a call for another die has `fill`. Without the space, a 1 and then a 0 would be read as one 10.
    if (fill && first?.value) first.value = `${first.value.trimEnd()} `;
    first?.focus();
    if (first?.selectionStart != null) first.setSelectionRange(ask ? first.value.length : 0, first.value.length);
  };
}
