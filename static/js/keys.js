// Single-key shortcuts, and the sheet that lists them.
"use strict";
{
  const { all, make } = sennight;
  const TEXT = "textarea, select, input:not([type=checkbox], [type=radio])";
  const shortcuts = () => all("[data-key]").filter((element) => !element.closest("[hidden], :disabled"));

  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.repeat || event.isComposing) return;
    if (document.querySelector("dialog[open]")) return;
    const typing = event.target.matches(TEXT);
    if (event.key === "Escape" && typing) return event.target.blur();
    if (typing && !event.altKey) return;
    // On a Mac, Alt changes the letter that a key types.
    const key = event.altKey && event.key > "~" ? event.code.replace("Key", "").toLowerCase() : event.key;
    const element = shortcuts().find((candidate) => candidate.dataset.key === key);
    if (!element) return;
    event.preventDefault();
    if (element.matches("summary")) {
      const details = element.parentElement;
      if ((details.open = !details.open)) details.querySelector(TEXT)?.focus();
      return;
    }
    sennight.reveal(element);
    if (element.matches(`${TEXT}, [tabindex]:not(button)`)) {
      element.focus();
      element.select?.();
    } else element.click();
  });

  // In a column of dice, Enter goes on to the next box. Only the last sends the form.
  sennight.on("keydown", "[data-one-of-many]", (box, event) => {
    const boxes = all("[data-one-of-many]", box.form).filter((each) => each.offsetParent);
    const next = boxes[boxes.indexOf(box) + 1];
    if (event.key !== "Enter" || !next) return;
    event.preventDefault();
    next.focus();
  });

  // A browser sends a form on Enter from a text field, but not from a closed list.
  sennight.on("keydown", "form[data-act] select", (select, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    select.form.querySelector("button:not([type=button])")?.click();
  });

  sennight.on("click", "[data-shortcuts]", () => {
    const lines = shortcuts().flatMap(({ dataset, textContent }) => {
      const term = make("dt", "");
      if (/[A-Z]/.test(dataset.key)) term.append(make("kbd", "", "Shift"), " ");
      term.append(make("kbd", "", dataset.key.toLowerCase()));
      return [term, make("dd", "", dataset.keyLabel ?? textContent)];
    });
    document.getElementById("page-keys").replaceChildren(...lines);
    document.getElementById("shortcuts").showModal();
  });
}
