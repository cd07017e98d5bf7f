// The correction page. Each refresh carries what has been typed, so the preview follows both the GM and the game.
"use strict";
{
  const { all, on } = sennight;

  // A field that is not sent keeps its recorded value, which is wrong for one that has stopped applying.
  on("formdata", "#correction", (form, { formData }) => {
    for (const control of all("[name]:disabled", form)) formData.set(control.name, "");
  });

  const typed = () => String(new URLSearchParams(new FormData(document.getElementById("correction") ?? undefined)));
  const busy = (state) => (document.getElementById("preview") ?? {}).ariaBusy = state;
  const untouched = typed();
  let previewed = untouched;
  let pause;

  sennight.refreshWith = () => {
    previewed = typed();
    return previewed === untouched ? {} : { method: "POST", body: new URLSearchParams(previewed) };
  };

  const follow = () => {
    clearTimeout(pause);
    busy(typed() === previewed ? null : "true");
    if (typed() !== previewed) pause = setTimeout(sennight.refresh, 150);
  };
  on("input", "#correction", follow);
  document.addEventListener("sennight:morphed", follow);

  on("click", "[data-drop-all]", () => {
    for (const box of all("[name=drop]")) box.checked = true;
    follow();
  });

  // A click on a die selects it, so that the next digit takes its place.
  on("click", "input[name$=dice], input[name$=faces]", (box) => {
    const caret = box.selectionStart;
    const die = [...box.value.matchAll(/\d+/g)].find((face) => caret <= face.index + face[0].length);
    if (die && caret === box.selectionEnd) box.setSelectionRange(die.index, die.index + die[0].length);
  });
}
