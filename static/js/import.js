// Keeps an import's preview in step with the file and with the GM's choices.
"use strict";
{
  let shown = null;
  let behind = false;

  const update = (form) => {
    behind = form.hasAttribute("data-updating");
    if (behind) return;
    form.dataset.updating = "";
    form.requestSubmit();
  };
  sennight.on("change", "[data-preview] select", (select) => update(select.form));

  // What is in the box goes with every press of the preview's, so Import cannot save an earlier paste.
  sennight.on("formdata", "[data-preview]", (_, { formData }) => {
    formData.set("pasted", document.querySelector("#upload [name=pasted]").value);
  });
  sennight.on("input", "#upload [name]", (control) => {
    if (control.type === "file" ? control.files.length : !control.value) document.querySelector("[data-preview]")?.remove();
  });

  sennight.on("change", "#upload [type=file]", ({ form, files }) => {
    if (!files.length) return;
    form.elements.pasted.value = "";
    form.requestSubmit();
  });

  // A chosen file is previewed at once and leaves its field, so the button has nothing more to send.
  sennight.on("click", "#upload button", ({ form }, event) => {
    const preview = document.getElementById("preview-title");
    if (!preview || form.elements.file.files.length || form.elements.pasted.value) return;
    event.preventDefault();
    preview.focus();
  });

  // A choice made while the last one was on its way is sent once that reply is in.
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, elt } }) => {
    if (!elt.matches("[data-preview]")) return;
    xhr.addEventListener("loadend", () =>
      setTimeout(() => {
        delete elt.dataset.updating;
        if (behind && elt.isConnected) update(elt);
      }),
    );
  });

  document.addEventListener("sennight:morphed", () => {
    const outcome = document.querySelector("[data-preview], #saved");
    if (outcome && outcome.id !== shown) setTimeout(() => (outcome.querySelector("h2") ?? outcome).focus());
    shown = outcome?.id;
  });
}
