// Figures and wide tables are made for a projector. On a phone they shrink to fit, and a tap gives
// one the whole screen, with its sliders.

const stage = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));

/** @param {Element} output */
function enlarge(output) {
  const gap = document.createElement("div");
  gap.style.height = `${output.clientHeight}px`;
  output.replaceWith(gap);
  stage.append(output);
  stage.addEventListener("close", () => gap.replaceWith(output), { once: true });
  stage.showModal();
}

function shrinkTables() {
  for (const table of document.querySelectorAll("table")) {
    if (!table.closest("main .output")) continue;
    table.style.removeProperty("--shrink");
    const room = table.parentElement?.clientWidth ?? 0;
    const isWide = table.offsetWidth > room;
    table.classList.toggle("wide", isWide);
    // Text does not shrink quite in proportion.
    if (isWide) table.style.setProperty("--shrink", `${(0.95 * room) / table.offsetWidth}`);
  }
}

for (const output of document.querySelectorAll(".cell > :is(.output, .control):has(img, table)")) {
  const button = document.createElement("button");
  Object.assign(button, { className: "enlarge", textContent: "Enlarge" });
  button.addEventListener("click", () => enlarge(output));
  output.after(button);
  output.addEventListener("click", (event) => {
    if (!(event.target instanceof Element && event.target.closest("img, table"))) return;
    if (stage.open) stage.close();
    else if (button.checkVisibility()) enlarge(output);
  });
}
addEventListener("resize", shrinkTables);
shrinkTables();
