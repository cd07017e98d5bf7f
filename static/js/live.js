// Keeps a campaign's page up to date. Its stream says only when to look again.
"use strict";
{
  const SILENCE = 35000; // two of the server's heartbeats
  const offline = document.getElementById("offline");
  let stream, heard, retry, warning;
  let failures = 0;

  // Browsers allow six connections to a host, so a hidden tab gives its own up.
  const address = () =>
    !document.hidden && !document.querySelector("[data-still]") && document.querySelector("[data-events]")?.dataset.events;

  const close = () => {
    clearTimeout(retry);
    stream?.close();
    stream = retry = null;
  };

  const settle = () => {
    clearTimeout(warning);
    warning = null;
    failures = 0;
    offline.hidden = true;
  };

  const lose = () => {
    close();
    warning ??= setTimeout(() => (offline.hidden = false), 1500);
    retry = setTimeout(open, Math.min(250 * 2 ** failures++, 4000) * (1 + Math.random() / 2));
  };

  const open = () => {
    close();
    if (!address()) return settle();
    const mine = (stream = new EventSource(address()));
    heard = Date.now();
    mine.addEventListener("beat", () => (heard = Date.now()));
    mine.onmessage = async () => {
      heard = Date.now();
      const caughtUp = await sennight.refresh();
      if (stream === mine) (caughtUp ? settle : lose)();
    };
    // A stream cannot say why it failed. If the seat or the session has gone, the page finds out.
    mine.onerror = () => {
      lose();
      sennight.refresh();
    };
  };

  // Timers stand still while a device sleeps, and the clock does not.
  setInterval(() => stream && Date.now() - heard > SILENCE && lose(), 1000);
  document.addEventListener("visibilitychange", open);
  document.addEventListener("sennight:morphed", () => !address() !== !(stream || retry) && open());
  addEventListener("online", open);
  addEventListener("offline", () => stream && lose());
  open();
}
