// Just before printing, lays the party out in the largest type that keeps it to one page and breaks no word.
"use strict";
{
  const POINTS = [7, 7.5, 8, 8.5, 9, 9.5, 10, 11, 12];
  const POINTS_OVER_SEVERAL_PAGES = 9;
  const LINES = [1.25, 1.4, 1.6, 1.8, 2, 2.2];
  // Sheets side by side, and columns of skills in each. The earlier is preferred.
  const SHAPES = [[2, 1], [1, 2], [3, 1], [1, 3], [4, 1], [2, 2], [1, 4], [1, 5], [1, 6]];

  const layOut = (paper) => {
    const set = ({ points, shape: [across, columns], line = LINES[0] }) => {
      const values = { type: `${points}pt`, across, columns, line: `${line}em` };
      for (const [name, value] of Object.entries(values)) paper.style.setProperty(`--${name}`, value);
    };
    const rows = [...paper.querySelectorAll(".ruled > li")];
    const keepsWords = (layout) => {
      set(layout);
      return rows.every((row) => row.scrollWidth <= row.clientWidth);
    };
    const fits = (layout) => keepsWords(layout) && paper.scrollHeight <= paper.clientHeight;
    const layouts = (points, shapes) => shapes.map((shape) => ({ points, shape }));

    const largest = (crowded) => {
      paper.classList.toggle("crowded", crowded);
      let best = null;
      for (const points of POINTS) {
        const found = layouts(points, SHAPES).find(fits);
        if (!found) break;
        best = found;
      }
      return best;
    };
    // The skills' halves and fifths are left out only if that is what keeps the party to one page.
    const best = largest(false) ?? largest(true);
    // What room is left goes to the lines, for a pencil.
    if (best) return set(LINES.map((line) => ({ ...best, line })).findLast(fits));
    paper.classList.remove("crowded");
    const fullWidth = layouts(POINTS_OVER_SEVERAL_PAGES, SHAPES.filter(([across]) => across === 1));
    set({ ...(fullWidth.findLast(keepsWords) ?? fullWidth[0]), line: LINES[2] });
  };

  addEventListener("beforeprint", () => {
    const paper = document.querySelector(".paper.many");
    if (!paper) return;
    paper.classList.add("measuring");
    layOut(paper);
    paper.classList.remove("measuring");
  });
}
