// What shows and what is put away: a list that is being searched, a level-up, and a call to roll.
"use strict";
{
  const { all, fold, on } = sennight;
  const PUT_AWAY = "sennight-put-away";
  const putAway = () => JSON.parse(localStorage.getItem(PUT_AWAY) ?? "[]");

  // A call to roll follows the reader about, except while the roll itself is on screen.
  const inView = new IntersectionObserver((changes) => {
    for (const { target, intersectionRatio } of changes) {
      for (const call of all(`[data-until-seen="${target.id}"]`)) call.hidden = intersectionRatio >= 0.5;
    }
  }, { threshold: 0.5 });

  const apply = () => {
    inView.disconnect();
    for (const call of all("[data-until-seen]")) {
      const card = document.getElementById(call.dataset.untilSeen);
      if (card) inView.observe(card);
    }
    for (const input of all("[data-filter]")) {
      for (const row of document.getElementById(input.dataset.filter).children) {
        row.hidden = !fold(row.textContent).includes(fold(input.value));
      }
    }
    for (const element of all("[data-dismissible]")) element.hidden = putAway().includes(element.id);
  };

  on("input", "[data-filter]", apply);
  on("click", "[data-dismiss]", (button) => {
    localStorage.setItem(PUT_AWAY, JSON.stringify([...putAway().slice(-50), button.closest("[data-dismissible]").id]));
    apply();
  });
  document.addEventListener("sennight:morphed", apply);
  apply();
}
