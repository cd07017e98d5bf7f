// Searching a list as you type, and putting away a level-up once it has been enjoyed.
"use strict";
{
  const { all, fold, on } = sennight;
  const PUT_AWAY = "sennight-put-away";
  const putAway = () => JSON.parse(localStorage.getItem(PUT_AWAY) ?? "[]");

  const apply = () => {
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
