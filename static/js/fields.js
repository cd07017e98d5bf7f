// Filling fields, showing the ones that apply, and adding rows.
"use strict";
{
  const { all, on } = sennight;
  const tickable = (control) => control.type === "checkbox" || control.type === "radio";
  const named = (form, name) => [...form.elements].filter((control) => control.name === name);
  const usable = (control) => control.type !== "hidden" && !control.matches(":disabled, fieldset, button");

  Object.assign(sennight, {
    tickable,
    field: (form, name) => named(form, name).find(usable),
    value: (form, name) => new FormData(form).getAll(name).at(-1) ?? "",
    // A wanted field counts as required until the form's details, which hold the alternatives to it, are opened.
    missing: (form) =>
      [...form.elements].find(
        (control) =>
          usable(control) &&
          (control.validity.valueMissing ||
            (control.matches("[data-wanted]") && !control.value && !form.querySelector("details[open]"))),
      ),

    reveal(element) {
      for (let node = element; (node = node.parentElement?.closest("details")); ) node.open = true;
      element.closest("[popover]")?.togglePopover(true);
    },

    fill(form, values) {
      for (const [name, value] of Object.entries(values)) {
        const controls = named(form, name);
        for (const control of controls.some(tickable) ? controls.filter(tickable) : controls) {
          if (tickable(control)) control.checked = control.value === String(value);
          else control.value = value ?? "";
          control.dispatchEvent(new Event("input", { bubbles: true }));
        }
      }
    },
  });

  const show = () => {
    for (const part of all("form [data-show]")) {
      const [, name, values] = part.dataset.show.match(/(.*?)=(.*)/);
      const value = sennight.value(part.closest("form"), name);
      part.hidden = !values.split("|").some((wanted) => [value, value.replace(/:.*/, ":*")].includes(wanted));
      // What is out of sight is not sent.
      for (const control of part.matches("fieldset") ? [part] : all("[name]", part)) control.disabled = part.hidden;
    }
  };
  show();
  for (const type of ["input", "sennight:morphed"]) document.addEventListener(type, show);

  on("click", "[data-fill]", (button) => {
    const form = document.getElementById(button.dataset.fill);
    let values = button.matches("[data-skill]") ? { skill: button.firstElementChild.textContent } : {};
    for (let node = button; (node = node?.closest("[data-values]")); node = node.parentElement) {
      values = { ...JSON.parse(node.dataset.values), ...values };
    }
    // A refusal was about what the form last opened for, but a doubt about a save still holds.
    if (form.popover && !form.contains(button) && !sennight.doubts.has(form)) sennight.clearRefusal(form);
    sennight.fill(form, values);
    sennight.reveal(form);
    if (button.type !== "submit" || !button.form) {
      (sennight.missing(form) ?? form.querySelector("button:not([type=button])"))?.focus();
    }
  });

  // Moves along a list's options. The focus stays where the typing is.
  on("mousedown", "[data-step]", (_, event) => event.preventDefault());
  on("click", "[data-step]", (button) => {
    const list = button.form.elements[button.dataset.step];
    // What was chosen for a form that is still away is no part of the next one.
    const from = sennight.sending.get(button.form)?.states.get(list) ? list.querySelector("[value='']").index : list.selectedIndex;
    list.selectedIndex = list.options[from + Number(button.value)]?.index ?? from;
    list.dispatchEvent(new Event("input", { bubbles: true }));
    sennight.announce(list.selectedOptions[0].text);
  });

  on("click", "[data-add-row]", (button) => {
    const template = document.getElementById(button.dataset.addRow);
    const row = sennight.own(document.importNode(template.content.firstElementChild, true));
    const place = [...template.parentElement.children].indexOf(template);
    for (const control of all("[name]", row)) control.name = control.name.replace("__n__", place);
    template.before(row);
    htmx.process(row);
    show();
    row.querySelector("input:not([type=hidden]), select, textarea")?.focus();
  });
}
