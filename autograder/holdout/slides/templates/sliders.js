// Every frame is in the page. A slider only chooses which of them is not hidden.

/** @param {Element} within */
const slidersIn = (within) =>
  [...within.querySelectorAll(".sliders input")].filter(
    (slider) => slider instanceof HTMLInputElement,
  );

/** @param {HTMLInputElement} slider */
function showFrame(slider) {
  const control = /** @type {Element} */ (slider.closest(".control"));
  const label = JSON.parse(slider.dataset.labels ?? "")[slider.value];
  slider.ariaValueText = label;
  slider.nextElementSibling?.replaceChildren(label);
  const setting = slidersIn(control)
    .map((each) => each.value)
    .join();
  for (const frame of control.querySelectorAll("[data-setting]")) {
    frame.toggleAttribute("hidden", frame.getAttribute("data-setting") !== setting);
  }
}

const sliders = slidersIn(document.body);
for (const slider of sliders) slider.addEventListener("input", () => showFrame(slider));
