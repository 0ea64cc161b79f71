// Plots one track. A point is [time, x] or [time, x, y, z].
import {COLOURS, beginDrawing, clipToPlot, drawPlayhead, roundStep} from "./timeline.js";

const COMPONENT_COLOURS = ["#ff7a7a", "#6fcf8d", "#6aaeff"];
const PADDING = 12;

function valueRange(curve) {
  const values = curve.flatMap(point => point.slice(1));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const isFlat = most - least <= 1e-9 * (1 + Math.abs(most));
  const spare = isFlat ? 1 + Math.abs(most) / 10 : 0;
  return [least - spare, most + spare];
}

export function isMoving({curve}) {
  return curve.some(point => point.some((value, i) => i > 0 && Math.abs(value - curve[0][i]) > 1e-4));
}

// Between the points around that time.
export function valueAt({curve}, seconds) {
  const found = curve.findIndex(point => point[0] > seconds);
  const after = curve[found < 0 ? curve.length - 1 : found];
  const before = found > 0 ? curve[found - 1] : after;
  const share = after === before ? 0 : (seconds - before[0]) / (after[0] - before[0]);
  return before.map((value, i) => value + (after[i] - value) * share).slice(1);
}

function drawLevels({pen, left, right, height}, [least, most], y) {
  const step = roundStep(most - least, Math.max(2, height / 36));
  pen.textAlign = "right";
  for (let i = Math.ceil(least / step); i * step <= most; i++) {
    pen.fillStyle = COLOURS.line;
    pen.fillRect(left, y(i * step), right - left, 1);
    pen.fillStyle = COLOURS.dim;
    pen.fillText(Number((i * step).toPrecision(6)), left - 10, y(i * step));
  }
}

function drawComponent({pen, x}, track, component, y) {
  pen.strokeStyle = pen.fillStyle = track.curve[0].length > 2 ? COMPONENT_COLOURS[component - 1] : COLOURS.text;
  pen.lineWidth = 1.5;
  pen.beginPath();
  track.curve.forEach(point => pen.lineTo(x(point[0]), y(point[component])));
  pen.stroke();
  for (const key of track.keys) {
    pen.beginPath();
    pen.arc(x(key[0]), y(key[component]), 2.5, 0, 2 * Math.PI);
    pen.fill();
  }
}

// `track` may be undefined.
export function drawCurves(canvas, track, range, seconds) {
  const axis = beginDrawing(canvas, range);
  if (!track) {
    axis.pen.fillStyle = COLOURS.dim;
    axis.pen.fillText("Nothing moves this.", axis.left, axis.height / 2);
    return;
  }
  const [least, most] = valueRange(track.curve);
  const y = value => PADDING + (most - value) / (most - least) * (axis.height - 2 * PADDING);
  drawLevels(axis, [least, most], y);
  clipToPlot(axis);
  for (let component = 1; component < track.curve[0].length; component++) {
    drawComponent(axis, track, component, y);
  }
  drawPlayhead(axis, seconds);
}
