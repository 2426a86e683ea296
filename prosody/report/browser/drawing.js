// Under each word: pitch, energy, and at its end the probability of a boundary. Only what is near the window is drawn.
const STRIP = { contours: 34, bars: 18 }; // pixels; transcript.css leaves room for them
const BAR_WIDTH = 5;
const GAP_WIDTH = 14; // of the place to click
const SPACE_WIDTH = 5;
const LEAST_BAR = 0.03;
const nearBlocks = new Set();

const blockWatcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) nearBlocks.add(target);
      else nearBlocks.delete(target);
    }
    drawNearBlocks();
  },
  { rootMargin: "400px" },
);

function drawWhenNear(block) {
  blockWatcher.observe(block);
}

function forgetDrawings() {
  blockWatcher.disconnect();
  nearBlocks.clear();
}

function drawNearBlocks() {
  drawIfNear([...nearBlocks].flatMap((block) => [...block.children].map((node) => node.sentence)));
}

// All are measured before any is changed, so the page is laid out once.
function drawIfNear(candidates) {
  const width = main.clientWidth;
  const due = candidates.filter((own) => nearBlocks.has(own.node.parentNode) && own.drawnAt !== width);
  const drawings = due.map(drawing);
  due.forEach((sentence, number) => {
    sentence.node.querySelector("svg")?.remove();
    sentence.node.querySelector(".words").append(drawings[number]);
    sentence.drawnAt = width;
  });
}

function contoursOf(channel) {
  const sound = data.sounds[channel.sound];
  return (sound.decoded ??= { rate: sound.rate, pitch: bytes(sound.pitch), energy: bytes(sound.energy) });
}

// The paths of the time from `start` to `end`, stretched over a box.
function contourPaths({ rate, pitch, energy }, [start, end], { left, right, top, height }) {
  const [first, last] = [Math.round(start * rate), Math.min(Math.round(end * rate), pitch.length - 1)];
  const paths = { energy: "", pitch: "" };
  if (last <= first) return paths;
  const y = (level) => (top + height * (1 - level / 255)).toFixed(1);
  for (let frame = first; frame <= last; frame++) {
    const x = (left + ((right - left) * (frame - first)) / (last - first)).toFixed(1);
    paths.energy += `L${x} ${y(energy[frame])}`;
    if (pitch[frame]) paths.pitch += `${frame > first && pitch[frame - 1] ? "L" : "M"}${x} ${y(pitch[frame])}`;
  }
  return { ...paths, energy: `M${left} ${y(0)}${paths.energy}L${right} ${y(0)}Z` };
}

function wordContours(draft, at, box) {
  const heard = draft.heard(at);
  if (!heard) return [];
  const pause = shownPause(draft, at);
  const edge = box.right + SPACE_WIDTH;
  const pauseBox = { ...box, left: edge, right: edge + PIXELS_PER_PAUSE_SECOND * pause };
  const contours = contoursOf(draft.channel);
  return [
    contourPaths(contours, heard, { ...box, right: edge }),
    contourPaths(contours, [heard[1], heard[1] + pause], pauseBox),
  ];
}

// The track runs from 0 to 1, and the tick is the threshold.
function probabilityBar(probability, verdict, { right, top, height }) {
  const x = right - BAR_WIDTH;
  const y = (value) => top + height * (1 - value);
  const bar = make(
    "g",
    { class: verdict },
    make("rect", { class: "track", x, y: top, width: BAR_WIDTH, height }),
    make("rect", { class: "bar", x, y: y(probability), width: BAR_WIDTH, height: height * probability }),
  );
  const { threshold } = view.system;
  if (threshold !== null) bar.append(make("path", { class: "threshold", d: `M${x - 2} ${y(threshold)}H${right + 2}` }));
  return bar;
}

function clickableGap(at, probability, { right, top, height }) {
  const chance = probability === null ? "" : `Boundary probability ${probability.toFixed(2)}. `;
  const place = { x: right - (BAR_WIDTH + GAP_WIDTH) / 2, y: top, width: GAP_WIDTH, height };
  const gap = make("rect", { class: "gap", ...place }, make("title", {}, `${chance}Click to add or remove the end.`));
  gap.at = at;
  return gap;
}

// A word and its verdict's sign are boxes of their own, and a long word may wrap.
function lastLineOf(node) {
  const rects = [...node.getClientRects()];
  const { top, bottom } = rects.at(-1);
  const line = rects.filter((rect) => rect.bottom > top);
  const [lefts, rights] = [line.map((rect) => rect.left), line.map((rect) => rect.right)];
  return { left: Math.min(...lefts), right: Math.max(...rights), bottom };
}

function drawing({ draft, first, stop, node }) {
  if (!draft.channel.heard && !draft.perMille) return make("svg", {});
  const height = draft.channel.heard ? STRIP.contours : STRIP.bars;
  const frame = node.querySelector(".words").getBoundingClientRect();
  const isMirrored = node.querySelector("p").matches(":dir(rtl)");
  const [paths, bars] = [[], []];
  for (let at = first; at < stop; at++) {
    const rect = lastLineOf(draft.nodes[at]);
    const left = isMirrored ? frame.right - rect.right : rect.left - frame.left;
    const box = { left, right: left + rect.right - rect.left, top: rect.bottom - frame.top + 3, height };
    const [probability, verdict] = [draft.probability(at), draft.verdict(at)];
    paths.push(...wordContours(draft, at, box));
    if (probability !== null && (probability >= LEAST_BAR || verdict)) {
      bars.push(probabilityBar(probability, verdict, box));
    }
    bars.push(clickableGap(at, probability, box));
  }
  const energy = make("path", { class: "loudness", d: paths.map((own) => own.energy).join("") });
  const pitch = make("path", { class: "contour", d: paths.map((own) => own.pitch).join("") });
  return fill(make("svg", { class: isMirrored ? "mirrored" : "", "aria-hidden": true }), [energy, pitch, ...bars]);
}
