// In the notebook a note is folded away. The speaker should not have to unfold it.
for (const fold of document.querySelectorAll(".notes > details")) {
  fold.querySelector("summary")?.remove();
  fold.replaceWith(...fold.childNodes);
}

// reveal.js ignores the keyboard while a slider has the focus, and a clicker must never be stuck.
const letGo = () => document.activeElement instanceof HTMLElement && document.activeElement.blur();
document.addEventListener("click", (event) => event.detail && letGo());
document.addEventListener("pointerup", () =>
  setTimeout(() => sliders.some((slider) => slider.matches(":focus")) && letGo()),
);
for (const slider of sliders) {
  slider.addEventListener("keydown", (event) => {
    if ([" ", "PageDown", "PageUp"].includes(event.key)) letGo();
  });
}

Reveal.on("pdf-ready", () => {
  for (const answer of document.querySelectorAll("details")) answer.open = true;
  print();
});

Reveal.initialize({
  plugins: [RevealNotes],
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 10,
  center: false,
  transition: "none",
  backgroundTransition: "none",
  controlsTutorial: false,
  slideNumber: "c/t",
  hash: true,
  scrollActivationWidth: null,
  pdfSeparateFragments: false,
});

// A preview opens at the top of its slide. Were it to say so, the projected slide would jump there.
if (Reveal.getConfig().postMessageEvents) {
  Reveal.configure({ postMessageEvents: false });
  Reveal.on("ready", () => Reveal.configure({ postMessageEvents: true }));
}
