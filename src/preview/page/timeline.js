// The time line, and the axis of time that it shares with the curves.
import {wheelFactor} from "./view.js";

export const COLOURS = {text: "#dfe3ec", dim: "#939bad", line: "#2a2f3b", accent: "#ffb347"};
const MARGIN = {left: 64, right: 16};
const RULER = 22;
const ROW = 22;

// The row and the colour of each kind of happening. Any other is an entry of a sequence.
const KINDS = {
  shot: [0, "#3d6fb4"], cut: [0, "#56a0d3"], action: [1, "#3f9468"], contact: [2, "#ff6b6b"],
  footstep: [2, "#c3c9d6"], sound: [2, "#54437c"],
};
const OTHER_KIND = [0, "#66708a"];
const ROW_NAMES = ["shots", "actions", "events"];

// A round step that cuts the span into about that many parts.
export function roundStep(span, parts) {
  const power = 10 ** Math.floor(Math.log10(span / parts));
  return [1, 2, 5, 10].find(n => n * power >= span / parts) * power;
}

// Sizes the canvas's pixels to the screen's, and maps the range of seconds onto it.
export function beginDrawing(canvas, {from, to}) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  return {pen, left, right, height, x: seconds => left + (seconds - from) / (to - from) * (right - left)};
}

export function clipToPlot({pen, left, right, height}) {
  pen.beginPath();
  pen.rect(left - 4, 0, right - left + 8, height);
  pen.clip();
}

export function drawPlayhead({pen, x, height}, seconds) {
  pen.fillStyle = COLOURS.accent;
  pen.fillRect(x(seconds) - 1, 0, 2, height);
}

// Lets a canvas scrub, and zoom `state.range`.
export function followPointer(canvas, state, {onSeek, onRange}) {
  const secondsAt = event => {
    const share = (event.offsetX - MARGIN.left) / (canvas.clientWidth - MARGIN.left - MARGIN.right);
    return state.range.from + Math.max(0, Math.min(1, share)) * (state.range.to - state.range.from);
  };
  let anchor = null;
  canvas.addEventListener("pointerdown", event => {
    canvas.setPointerCapture(event.pointerId);
    anchor = event.shiftKey ? secondsAt(event) : null;
    onSeek(secondsAt(event));
  });
  canvas.addEventListener("pointermove", event => {
    if (canvas.hasPointerCapture(event.pointerId)) {
      onSeek(secondsAt(event));
    }
  });
  canvas.addEventListener("pointerup", event => {
    if (anchor !== null && anchor !== secondsAt(event)) {
      onRange(Math.min(anchor, secondsAt(event)), Math.max(anchor, secondsAt(event)));
    }
  });
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    const [fixed, factor] = [secondsAt(event), wheelFactor(event)];
    onRange(fixed + (state.range.from - fixed) * factor, fixed + (state.range.to - fixed) * factor);
  }, {passive: false});
}

// Each with its row and colour. A cut lasts until the next, and is named after its camera.
export function layOut(happenings, seconds) {
  const cuts = happenings.filter(h => h.kind === "cut");
  const ends = new Map(cuts.map((cut, i) => [cut, cuts[i + 1]?.start ?? seconds]));
  const isOneShot = happenings.filter(h => (KINDS[h.kind] ?? OTHER_KIND)[0] === 0).length === cuts.length + 1;
  const isSound = h => h.kind === "sound"; // they are long, and go under the rest
  return [...happenings].sort((a, b) => isSound(b) - isSound(a)).map(h => {
    const [row, colour] = KINDS[h.kind] ?? OTHER_KIND;
    const mark = {...h, row, colour, label: h.name.split("/").pop()};
    if (h.kind === "cut" && isOneShot) {
      return {...mark, end: ends.get(h), colour: KINDS.shot[1]};
    }
    return h.kind === "footstep" ? {...mark, end: h.start} : mark;
  });
}

function drawRuler(axis, {from, to}) {
  const {pen, x, height} = axis;
  const step = roundStep(to - from, Math.max(2, (axis.right - axis.left) / 70));
  for (let i = Math.ceil(from / step); i * step <= to; i++) {
    pen.fillStyle = COLOURS.line;
    pen.fillRect(x(i * step), 0, 1, height);
    pen.fillStyle = COLOURS.dim;
    pen.fillText(`${Number((i * step).toPrecision(9))} s`, x(i * step) + 5, 9);
  }
}

function drawMark({pen, x, left}, mark) {
  const [start, top] = [x(mark.start), RULER + 3 + mark.row * ROW];
  const width = Math.max(x(mark.end) - start - 1, 3);
  pen.fillStyle = "#14161b";
  pen.fillRect(start - 1, top, width + 2, ROW - 4);
  pen.fillStyle = mark.colour;
  pen.fillRect(start, top, width, ROW - 4);
  const textStart = Math.max(start, left) + 5;
  if (pen.measureText(mark.label).width < start + width - textStart) {
    pen.fillStyle = "white";
    pen.fillText(mark.label, textStart, top + ROW / 2 - 1);
  }
}

export function drawTimeline(canvas, state, cache) {
  const axis = beginDrawing(canvas, state.range);
  const {pen, x} = axis;
  const {rate} = state.project;
  pen.fillStyle = COLOURS.dim;
  ROW_NAMES.forEach((name, row) => pen.fillText(name, 14, RULER + (row + 0.55) * ROW));
  clipToPlot(axis);
  drawRuler(axis, state.range);
  for (const [frame, {sharp}] of cache.frames) {
    pen.fillStyle = sharp ? "#6fcf8d" : "#4b6a58";
    pen.fillRect(x(frame / rate), RULER - 4, x((frame + 1) / rate) - x(frame / rate) + 0.5, 3);
  }
  state.marks.forEach(mark => drawMark(axis, mark));
  drawPlayhead(axis, state.frame / rate);
}

// Names what is under the pointer, for a tooltip.
export function describeMarks(canvas, state, event) {
  const {from, to} = state.range;
  const secondsAPixel = (to - from) / (canvas.clientWidth - MARGIN.left - MARGIN.right);
  const seconds = from + (event.offsetX - MARGIN.left) * secondsAPixel;
  const row = Math.floor((event.offsetY - RULER) / ROW);
  const slack = 4 * secondsAPixel;
  return state.marks
    .filter(m => m.row === row && seconds > m.start - slack && seconds < m.end + slack)
    .map(m => `${m.kind} ${m.name}${m.actor ? ` (${m.actor})` : ""} at ${m.start.toFixed(2)} s`)
    .slice(0, 8).join("\n");
}
