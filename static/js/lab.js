// Adopting a side saves it as it is on screen, whether or not it has been compared.
"use strict";
sennight.on("formdata", "form[data-side]", (form, { formData }) => {
  const experiment = new URLSearchParams(new FormData(document.getElementById("experiment")));
  for (const [field, value] of experiment) {
    const [side, option] = field.split(":");
    if (side === form.dataset.side) formData.set(`options:${option}`, value);
  }
  // The reply is drawn for the page's address, so its findings are for what was saved.
  history.replaceState(history.state, "", `?${experiment}`);
});
