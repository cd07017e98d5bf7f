// Just before printing, sets the party sheet in the largest type that keeps it to one page.
"use strict";
addEventListener("beforeprint", () => {
  const sheet = document.querySelector(".paper.many");
  if (!sheet) return;
  sheet.classList.add("measuring");
  for (const density of [0, 1, 2, 3, 4, 5]) {
    sheet.dataset.density = density;
    if (sheet.scrollHeight <= sheet.clientHeight) break;
  }
  sheet.classList.remove("measuring");
});
