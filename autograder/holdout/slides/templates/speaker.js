// The speaker view's previews are further copies of this page. reveal.js keeps them on the same
// slide, and this keeps them on the same lecture, with the sliders in the same places. It uses only
// messages, which are all that pages opened from a file may exchange.

const isPreview = new URLSearchParams(location.search).has("receiver");
/** @type {Window | null} */
let speakerView = null;

function share() {
  const state = {
    lecture: location.pathname,
    slide: location.hash,
    places: sliders.map((slider) => slider.value),
  };
  const others = isPreview ? [parent.opener] : [speakerView?.[0], speakerView?.[1]];
  for (const other of others) other?.postMessage(state, "*");
}

/**
 * @param {string} lecture
 * @param {string} slide
 * @param {string[]} places
 */
function follow(lecture, slide, places) {
  if (lecture !== location.pathname) {
    if (isPreview) location.replace(lecture + location.search + slide);
    return;
  }
  for (const [index, slider] of sliders.entries()) {
    if (slider.value === places[index]) continue;
    slider.value = places[index] ?? slider.value;
    showFrame(slider);
  }
}

if (isPreview) document.querySelector("body > nav")?.remove();
addEventListener("message", (event) => {
  const source = /** @type {Window | null} */ (event.source);
  if (source?.opener === window && String(event.data).includes('"heartbeat"')) {
    speakerView = source;
    share();
  } else if (
    event.data?.places &&
    (isPreview ? source === parent.opener : source?.parent === speakerView)
  ) {
    follow(event.data.lecture, event.data.slide, event.data.places);
  }
});
for (const slider of sliders) slider.addEventListener("input", share);
