// The picture, and the camera that dragging it moves.

const RADIANS_A_PIXEL = 0.006;
const STEEPEST = 1.55; // radians; at the poles the camera would have no up
const LEAST_DRAG = 4; // pixels; less is a click

const add = (a, b, times = 1) => a.map((x, i) => x + times * b[i]);

function toOrbit({position, target}) {
  const out = add(position, target, -1);
  const distance = Math.hypot(...out);
  const latitude = Math.max(-STEEPEST, Math.min(STEEPEST, Math.asin(out[1] / distance)));
  return {distance, latitude, longitude: Math.atan2(out[0], out[2])};
}

function fromOrbit(camera, {distance, latitude, longitude}) {
  const level = Math.cos(latitude);
  const out = [level * Math.sin(longitude), Math.sin(latitude), level * Math.cos(longitude)];
  return {...camera, position: add(camera.target, out, distance)};
}

function orbit(camera, dx, dy) {
  const o = toOrbit(camera);
  o.longitude -= dx * RADIANS_A_PIXEL;
  o.latitude = Math.max(-STEEPEST, Math.min(STEEPEST, o.latitude + dy * RADIANS_A_PIXEL));
  return fromOrbit(camera, o);
}

// The moves are shares of the picture's height. The target follows the pointer.
function pan(camera, dx, dy) {
  const {distance, latitude, longitude} = toOrbit(camera);
  const height = camera.size || 2 * distance * Math.tan(camera.fov * Math.PI / 360);
  const [sin, cos] = [Math.sin(longitude), Math.cos(longitude)];
  const up = [-Math.sin(latitude) * sin, Math.cos(latitude), -Math.sin(latitude) * cos];
  const move = add([-cos * dx, 0, sin * dx], up, dy);
  return {...camera, position: add(camera.position, move, height), target: add(camera.target, move, height)};
}

function zoom(camera, factor) {
  const o = toOrbit(camera);
  const distance = o.distance * factor;
  if (camera.size > 0) {
    return {...camera, size: Math.min(camera.size * factor, 1e12)};
  }
  const isTooNear = distance < 1e-6 * Math.hypot(...camera.target);
  return isTooNear || distance > 1e12 ? camera : fromOrbit(camera, {...o, distance});
}

export class View {
  // `onCamera` is given a function that changes a camera, and `onClick` shares of the picture.
  constructor(canvas, onCamera, onClick) {
    this.canvas = canvas;
    this.shown = null;
    this.turns = {asked: 0, drawn: 0};
    let drag = null;
    canvas.addEventListener("contextmenu", event => event.preventDefault());
    canvas.addEventListener("pointerdown", event => {
      canvas.setPointerCapture(event.pointerId);
      drag = {x: event.clientX, y: event.clientY, pans: event.shiftKey || event.button > 0, hasMoved: false};
    });
    canvas.addEventListener("pointermove", event => {
      const [dx, dy] = drag ? [event.clientX - drag.x, event.clientY - drag.y] : [0, 0];
      if (drag?.hasMoved || Math.hypot(dx, dy) >= LEAST_DRAG) {
        drag = {...drag, x: event.clientX, y: event.clientY, hasMoved: true};
        const {height} = this.box();
        onCamera(camera => drag.pans ? pan(camera, dx / height, dy / height) : orbit(camera, dx, dy));
      }
    });
    canvas.addEventListener("pointercancel", () => { drag = null; });
    canvas.addEventListener("pointerup", event => {
      const box = this.box();
      const share = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
      if (drag && !drag.hasMoved && share.every(s => s >= 0 && s <= 1)) {
        onClick(...share);
      }
      drag = null;
    });
    canvas.addEventListener("wheel", event => {
      event.preventDefault();
      onCamera(camera => zoom(camera, wheelFactor(event)));
    }, {passive: false});
  }

  // Where the picture is in the window. It is fitted into the canvas's own box.
  box() {
    const outer = this.canvas.getBoundingClientRect();
    const scale = Math.min(outer.width / this.canvas.width, outer.height / this.canvas.height);
    const [width, height] = [this.canvas.width * scale, this.canvas.height * scale];
    return {left: outer.left + (outer.width - width) / 2, top: outer.top + (outer.height - height) / 2, width, height};
  }

  // The canvas says what it shows, in its data attributes and by the event "shown".
  async show(frame, entry) {
    if (entry === this.shown) {
      return;
    }
    this.shown = entry;
    const turn = ++this.turns.asked;
    const bitmap = await createImageBitmap(entry.blob);
    if (turn > this.turns.drawn) { // decoding may end out of order
      this.turns.drawn = turn;
      Object.assign(this.canvas, {width: bitmap.width, height: bitmap.height});
      this.canvas.getContext("2d").drawImage(bitmap, 0, 0);
      Object.assign(this.canvas.dataset, {frame, quality: entry.sharp ? "sharp" : "quick"});
      this.canvas.dispatchEvent(new Event("shown"));
    }
    bitmap.close();
  }
}

// Above 1 to zoom out. Some browsers count a wheel's turn in lines.
export function wheelFactor(event) {
  const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30);
  return Math.exp(Math.max(-300, Math.min(300, pixels)) * 0.0015);
}
