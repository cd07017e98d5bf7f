// Keeps an import's preview in step with the file and with the GM's choices.
"use strict";
{
  let shown = null;

  // A choice made while the last one is on its way counts as typed ahead, so it is sent once that reply is in.
  sennight.on("change", "[data-preview] select", (select) => select.form.requestSubmit());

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

  document.addEventListener("sennight:morphed", () => {
    const outcome = document.querySelector("[data-preview], #saved");
    if (outcome && outcome.id !== shown) setTimeout(() => (outcome.querySelector("h2") ?? outcome).focus());
    shown = outcome?.id;
  });
}
