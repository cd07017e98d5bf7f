// Fetches the page again. hx-sync on #refresher makes this give way to a save, so an old page never covers a newer one.
"use strict";
{
  const { on } = sennight;
  let wanted = false;
  let running = null;
  let request = null;

  // False if the server could not be asked. A refresh that gives way to a save is made when the save ends.
  const catchUp = async () => {
    let answered = true;
    while (wanted) {
      // First, so that the page does not take a save of its own for somebody else's.
      await sennight.settleDoubts();
      if (sennight.leaving) return true;
      request = null;
      await htmx.ajax("GET", location.pathname + location.search, { source: "#refresher" }).catch(() => {});
      if (!request) return true;
      answered = request.status > 0 && request.status < 500;
    }
    return answered;
  };

  sennight.refresh = () => {
    wanted = true;
    return (running ??= catchUp().finally(() => (running = null)));
  };

  on("htmx:beforeSend", "#refresher", (_, { detail }) => {
    request = detail.xhr;
    wanted = false;
  });
  on("htmx:sendAbort", "#refresher", () => (wanted = true));
  on("htmx:beforeSend", "form[hx-post]", (form, { target, detail }) => {
    if (target === form) detail.xhr.addEventListener("loadend", () => wanted && sennight.refresh());
  });

  // If the seat, the session or the page has gone, a reload shows why.
  on("htmx:beforeOnLoad", "#refresher", (_, event) => {
    const { xhr, pathInfo } = event.detail;
    const gone = sennight.leadsAway(xhr, pathInfo.requestPath) || [403, 404].includes(xhr.status);
    if (gone || sennight.leaving) event.preventDefault();
    if (gone && !sennight.leaving) location.reload();
  });
}
