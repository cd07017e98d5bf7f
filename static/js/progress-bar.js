// Shows how far a slow form or download has got. Mark either with data-progress-bar, and load this on its page.
"use strict";
{
  const { make, own } = sennight;
  const READINGS = new URL(document.currentScript.dataset.readings, location);
  const LOOK_MS = 500;
  const SPEAK_MS = 5000;

  // Nothing appears until the first look, so quick work shows no bar at all.
  const newBar = (place) => {
    const box = own(make("div", "progress-bar"));
    const [words, bar] = [make("span", ""), make("progress", "")];
    bar.max = 100;
    box.append(words, bar);
    let spoken = {};
    return {
      show({ stage, percent }) {
        words.textContent = percent == null ? `${stage}…` : `${stage}, ${percent}%`;
        bar.setAttribute("aria-label", stage);
        if (percent == null) bar.removeAttribute("value");
        else bar.value = percent;
        if (!box.isConnected) place(box);
        if (stage === spoken.stage && (percent == null || Date.now() - spoken.at < SPEAK_MS)) return;
        spoken = { stage, at: Date.now() };
        sennight.announce(words.textContent);
      },
      remove: () => box.remove(),
    };
  };

  const pause = () => new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  const readingOf = (key) => {
    const reply = fetch(new URL(`../${key}/`, READINGS), { signal: AbortSignal.timeout(20000) });
    return reply.then((answer) => answer.json()).catch(() => ({}));
  };

  // Shows the work that has this key, or `meanwhile()` while it has no reading. Returns the way to stop.
  sennight.watch = (key, place, meanwhile = () => null) => {
    const bar = newBar(place);
    let over = false;
    (async () => {
      for (await pause(); !over; await pause()) {
        const reading = await readingOf(key);
        const shown = reading.stage ? reading : meanwhile();
        if (shown && !over) bar.show(shown);
      }
    })();
    return () => {
      over = true;
      bar.remove();
    };
  };

  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    const [form, key] = [requestConfig.elt, requestConfig.headers["Idempotency-Key"]];
    if (!key || !form.matches("[data-progress-bar]")) return;
    // Under the row with the button, which in a long form is far from the end.
    const row = [...form.children].find((child) => child.querySelector("button:not([type=button])")) ?? form.lastElementChild;
    let sent = 100;
    xhr.upload.addEventListener("progress", ({ loaded, total }) => (sent = Math.floor((100 * loaded) / total)));
    const sending = () => sent < 100 && { stage: "Sending the file", percent: sent };
    xhr.addEventListener("loadend", sennight.watch(key, (box) => row.after(box), sending));
  });

  // The browser keeps a download to itself, so its end is known only by the readings stopping.
  sennight.on("click", "a[data-progress-bar]", async (link) => {
    const key = sennight.newKey();
    link.search = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(link.search)), progress_bar: key });
    const bar = newBar((box) => link.parentElement.append(box));
    let shown = false;
    for (let patience = 4; patience > 0; patience--) {
      await pause();
      const reading = await readingOf(key);
      if (!reading.stage) continue;
      bar.show(reading);
      [shown, patience] = [true, 2];
    }
    bar.remove();
    if (shown) sennight.announce("Look for the file in your browser’s downloads.");
  });
}
