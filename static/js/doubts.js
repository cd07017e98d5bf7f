// Finds out whether a form was saved when its reply is lost. It is sent again only if it was, to get that reply.
"use strict";
{
  const UNKNOWN = "No answer yet, so this may or may not be saved. It is safe to press again.";
  const NOT_SAVED = "Not saved: it did not get through. It is safe to press again.";
  const SAVED = "Saved, though the reply was lost. There is no need to press again.";
  const doubts = (sennight.doubts = new Map()); // each form's latest unanswered press
  let asking = Promise.resolve();
  let timer, pause;

  const send = (method, address, key, body) =>
    new Promise((resolve) => {
      const xhr = new XMLHttpRequest();
      xhr.open(method, address);
      xhr.timeout = 30000;
      const headers = { "HX-Request": true, "HX-Current-URL": location, "X-CSRFToken": sennight.csrfToken(), "Idempotency-Key": key };
      for (const name in headers) xhr.setRequestHeader(name, headers[name]);
      xhr.onloadend = () => resolve(xhr);
      xhr.send(body);
    });

  const say = (press, detail) => {
    if (press.said === detail) return;
    press.said = detail;
    sennight.clearRefusal(press.form);
    if (press.form.isConnected) sennight.refuse(press.form, { detail });
    else sennight.toast(detail, "notice error");
  };

  const settle = async (press) => {
    const { form, key, data } = press;
    const overtaken = () => doubts.get(form) !== press || sennight.sending.has(form);
    const campaign = location.pathname.match(/^\/c\/(\w+)/)?.[1] ?? "";
    const asked = await send("GET", `/saved/${key}/?campaign=${campaign}`, key);
    if (overtaken()) return;
    if (asked.status === 401) return sennight.answered(press, asked);
    if (asked.status !== 200) return;
    if (!JSON.parse(asked.responseText).saved) return say(press, NOT_SAVED);
    const again = await send("POST", press.path, key, form.matches("[hx-encoding]") ? data : new URLSearchParams(data));
    if (overtaken()) return;
    if (again.status !== 200 && !(again.status === 422 && press.earlier)) return say(press, SAVED);
    sennight.answered(press, again);
    sennight.refresh();
  };

  // A request that is held up may still arrive, so the page goes on asking, less and less often.
  sennight.settleDoubts = () =>
    (asking = asking.then(async () => {
      await Promise.allSettled([...doubts.values()].map(settle));
      clearTimeout(timer);
      if (doubts.size) timer = setTimeout(sennight.settleDoubts, (pause = Math.min(pause * 1.5, 60000)));
    }));

  sennight.doubt = (press) => {
    doubts.set(press.form, press);
    if (!press.said) say(press, UNKNOWN);
    pause = 1000;
    sennight.settleDoubts();
  };
}
