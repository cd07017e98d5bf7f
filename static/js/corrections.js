// The correction page. Each refresh carries what has been typed, so the preview follows both the GM and the game.
"use strict";
{
  const { all, on } = sennight;
  const LONGEST_REPLAY_MS = 300000;

  // A field that is not sent keeps its recorded value, which is wrong for one that has stopped applying.
  on("formdata", "#correction", (form, { formData }) => {
    for (const control of all("[name]:disabled", form)) formData.set(control.name, "");
  });

  const typed = () => String(new URLSearchParams(new FormData(document.getElementById("correction") ?? undefined)));
  const busy = (state) => (document.getElementById("preview") ?? {}).ariaBusy = state;
  const untouched = typed();
  let previewed = untouched;
  let pause;

  on("htmx:configRequest", "#refresher", (_, { detail }) => {
    previewed = typed();
    if (previewed === untouched) return;
    const parameters = new FormData(document.getElementById("correction") ?? undefined);
    Object.assign(detail, { verb: "post", useUrlParams: false, parameters, timeout: LONGEST_REPLAY_MS });
    Object.assign(detail.headers, { "Content-Type": "application/x-www-form-urlencoded", "Idempotency-Key": sennight.newKey() });
  });
  on("htmx:beforeSend", "#refresher", (_, { detail: { xhr, requestConfig } }) => {
    const key = requestConfig.headers["Idempotency-Key"];
    if (key) xhr.addEventListener("loadend", sennight.watch(key, (box) => document.getElementById("preview-title")?.after(box)));
  });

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

  const BOXES = "#correction input:is([name$=dice], [name$=faces])";
  const facesIn = (box) => [...box.value.matchAll(/\d+/g)].map(({ 0: face, index }) => [index, index + face.length]);

  // A click on a die selects it, so that the next digit takes its place.
  on("click", BOXES, (box) => {
    const die = facesIn(box).find(([, end]) => box.selectionStart <= end);
    if (die && box.selectionStart === box.selectionEnd) box.setSelectionRange(...die);
  });

  // So does a click on its picture. The same throw may be drawn more than once, and is then in as many boxes.
  on("click", ".original .die", (picture) => {
    const read = (dice) => all(".die", dice).map((die) => die.textContent).join(" ");
    const thrown = picture.parentElement;
    const place = all(".original .dice").filter((dice) => read(dice) === read(thrown)).indexOf(thrown);
    const holding = all(BOXES).filter((box) => ` ${box.defaultValue} `.includes(` ${read(thrown)} `));
    const box = holding[place] ?? holding[0];
    if (!box) return;
    const before = ` ${box.defaultValue} `.split(` ${read(thrown)} `)[0].split(" ").filter(Boolean).length;
    sennight.reveal(box);
    box.focus();
    box.setSelectionRange(...(facesIn(box)[before + [...thrown.children].indexOf(picture)] ?? [0, box.value.length]));
  });
}
