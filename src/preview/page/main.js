// The page's state, and the loop that asks the server for what it lacks, one thing at a time.
import {$, Sliders, cameraText, element, fillSelect, flagText, keyText, rounded, setting, settingName, showProblems, showText} from "./controls.js";
import {drawCurves, isMoving, valueAt} from "./curves.js";
import {Fault, FrameCache, ask, pause, watchFiles} from "./link.js";
import {describeMarks, drawTimeline, followPointer, layOut} from "./timeline.js";
import {View} from "./view.js";

const CHOICES = ["renderer", "factor", "spline"];
const ACTION_KEYS = "1234567890";
const MOST_FRAMES_AHEAD = 2000;

// The address may end in ?cache=MEGABYTES.
export const cache = new FrameCache((Number(new URLSearchParams(location.search).get("cache")) || 256) * 2 ** 20);

export const state = {
  project: null, // as it last loaded without errors
  isFaulty: false,
  isConnected: true,
  revision: null, // of the files
  frame: 0,
  isPlaying: false,
  range: {from: 0, to: 1}, // seconds that the time line shows
  isZoomed: false,
  marks: [],
  subject: null, // whose curves are shown
  trackName: null,
  tracks: [],
  ownCamera: null, // the shot's, at this frame
  picked: null,
  // What is being tried.
  choices: new Map(),
  held: new Map(),
  cues: [],
  camera: null,
};

// Each is counted up when its answers go out of date; `answered` has the counts last answered.
const wanted = {project: 1, pictures: 1, values: 1, curves: 1};
const answered = {project: 0, values: 0, curves: 0};
let click = null;
let running = null; // the task that is being asked
let wake = () => {};

const view = new View($("picture"), moveCamera, (x, y) => {
  click = state.project?.sequence ? null : {x, y};
  update();
});
const sliders = new Sliders($("sliders"), held => {
  state.held.set(settingName(held), held);
  reload();
});

const seconds = () => state.frame / state.project.rate;
const filmSeconds = () => state.project.frames / state.project.rate;
const track = () => state.tracks.find(t => t.name === state.trackName) ?? state.tracks.find(isMoving) ?? state.tracks[0];

function trial() {
  const options = [...state.choices, ...[...state.held.values()].map(held => ["set", setting(held)])];
  return {options, cues: state.cues.map(cue => `${cue}\n`).join("")};
}

// What changes

function forgetPictures() {
  wanted.pictures++;
  cache.clear();
}

function reload() {
  wanted.project++;
  wanted.values++;
  wanted.curves++;
  forgetPictures();
  update();
}

function seek(frame) {
  if (!state.project) {
    return;
  }
  const before = state.frame;
  state.frame = Math.max(0, Math.min(state.project.frames - 1, frame));
  wanted.values += state.frame !== before;
  update();
}

function setRange(from, to) {
  if (state.project && (to - from) * state.project.rate >= 1) {
    state.range = {from: Math.max(0, from), to: Math.min(filmSeconds(), to)};
    state.isZoomed = state.range.from > 0 || state.range.to < filmSeconds();
    wanted.curves++;
    update();
  }
}

function moveCamera(change) {
  const camera = state.camera ?? state.ownCamera;
  if (camera) {
    state.camera = change(camera);
    forgetPictures();
    update();
  }
}

function chooseSubject(name) {
  state.subject = name;
  wanted.curves++;
  wanted.values++;
  const {joints, variables} = state.project;
  fillSelect($("subject"), [...new Set([...variables, ...joints, name].filter(Boolean))], name);
  update();
}

function cue(words) {
  const time = Math.floor(seconds() * 1e4) / 1e4;
  state.cues.push(`${time} ${$("actor").value} ${words}`);
  reload();
  setPlaying(true);
}

// Playing

let lastTick = 0; // when the present frame was due, in milliseconds

function nextFrame(frame, steps) {
  const {frames, rate} = state.project;
  const first = Math.min(frames - 1, Math.ceil(state.range.from * rate - 1e-6));
  const count = Math.max(1, Math.min(frames, Math.ceil(state.range.to * rate - 1e-6)) - first);
  return frame < first || frame >= first + count ? first + (steps - 1) % count : first + (frame - first + steps) % count;
}

// It keeps to the film's rate over frames that are drawn, and waits for one that is not.
function tick(now) {
  if (!state.isPlaying) {
    return;
  }
  requestAnimationFrame(tick);
  const period = 1000 / state.project.rate;
  lastTick = Math.max(lastTick, now - 250 - period); // after the tab was hidden
  let frame = state.frame;
  while (now - lastTick >= period) {
    const isDrawn = cache.get(nextFrame(frame, 1));
    frame = isDrawn ? nextFrame(frame, 1) : frame;
    lastTick = isDrawn ? lastTick + period : now - 0.9 * period;
  }
  if (frame !== state.frame) {
    seek(frame);
  }
}

function setPlaying(isPlaying) {
  if (state.project && isPlaying !== state.isPlaying) {
    state.isPlaying = isPlaying;
    lastTick = performance.now();
    requestAnimationFrame(tick);
    update();
  }
}

// Asking

function acceptProject(project) {
  const errors = project.diagnostics.filter(d => d.severity === "error");
  const warnings = project.diagnostics.filter(d => d.severity === "warning");
  showProblems($("errors"), errors);
  showProblems($("warnings").lastChild, warnings);
  $("errors").hidden = project.ok;
  $("warnings").hidden = warnings.length === 0;
  $("name").textContent = project.name;
  document.title = `${project.name} - keyrender`;
  if (project.revision !== state.revision) {
    state.revision = project.revision;
    wanted.values++;
    wanted.curves++;
    forgetPictures();
  }
  state.isFaulty = !project.ok;
  if (project.ok) {
    showProject(project);
  }
}

function showProject(project) {
  const time = state.project ? seconds() : project.start;
  state.project = project;
  state.marks = layOut(project.happenings, filmSeconds());
  if (!state.isZoomed || state.range.to > filmSeconds()) {
    Object.assign(state, {range: {from: 0, to: filmSeconds()}, isZoomed: false});
  }
  document.body.classList.toggle("sequence", project.sequence);
  $("sequence-note").hidden = !project.sequence;
  for (const name of CHOICES) {
    fillSelect($(name), project.choices[name].names, project.choices[name].own);
  }
  if (!project.sequence) {
    showCast(project);
    chooseSubject(state.subject ?? project.mover ?? project.variables[0] ?? project.joints[0] ?? null);
  }
  seek(Math.round(time * project.rate));
}

function showCast({actors, actions}) {
  $("cues").hidden = actors.length === 0;
  fillSelect($("actor"), actors, $("actor").value);
  $("actions").replaceChildren(...[...actions, "stop"].map((name, i) => {
    const key = i < actions.length ? ACTION_KEYS[i] : "x";
    const button = element("button", {onclick: () => cue(name)}, ...(key ? [element("kbd", {}, key)] : []), name);
    button.dataset.key = key ?? "";
    return button;
  }));
}

function acceptPick(picked) {
  state.picked = picked.point ? picked : null;
  $("picked").hidden = !picked.point;
  $("pick-hint").hidden = Boolean(picked.point);
  $("go").hidden = !picked.point || state.project.actors.length === 0;
  if (picked.point) {
    $("picked-joint").textContent = picked.joint ?? "none";
    $("picked-material").textContent = picked.material ?? picked.material_number ?? "unnamed";
    $("picked-point").textContent = rounded(picked.point).join(", ");
  }
  if (picked.joint) {
    chooseSubject(picked.joint);
  }
}

function acceptTracks(tracks) {
  state.tracks = tracks.filter(t => t.curve.length > 0);
  $("tracks").replaceChildren(...state.tracks.map(({name}) => element("button", {
    value: name,
    onclick() {
      state.trackName = name;
      update();
    },
  }, name.split(".").pop())));
}

// A task that keeps `answered[about]` up with `wanted[about]`.
function refresh(about, members, accept) {
  const count = wanted[about];
  return count === answered[about] ? null : {question: {about, ...members}, accept(answer) {
    answered[about] = count;
    accept(answer);
  }};
}

// A picture that comes too late for the cache is still shown, so that a drag moves smoothly.
function draw(frame, sharp) {
  const count = wanted.pictures;
  return {question: {about: "frame", frame, sharp, camera: state.camera}, count, accept(blob) {
    if (count === wanted.pictures) {
      cache.put(frame, {blob, sharp});
    }
    if (!cache.get(state.frame) && !sharp) {
      view.show(frame, {blob, sharp});
    }
  }};
}

// The first frame to come that is not drawn, or else not sharp, as far as half the cache reaches.
function drawAhead() {
  let [bytes, blurred] = [0, null];
  for (let step = 1; step <= Math.min(state.project.frames, MOST_FRAMES_AHEAD); step++) {
    const frame = nextFrame(state.frame, step);
    const entry = cache.get(frame);
    if (!entry) {
      return draw(frame, false);
    }
    bytes += entry.blob.size;
    if (bytes > cache.mostBytes / 2) {
      return null;
    }
    blurred = blurred ?? (entry.sharp ? null : frame);
  }
  return blurred === null ? null : draw(blurred, true);
}

function inspect() {
  const {frame, camera, subject: name} = state;
  if (click) {
    const asked = click;
    return {question: {about: "pick", frame, camera, ...asked}, accept(picked) {
      click = click === asked ? null : click;
      acceptPick(picked);
    }};
  }
  const needsValues = !state.isPlaying || !state.ownCamera;
  return refresh("curves", {frame, name, ...state.range}, acceptTracks) ??
    (needsValues ? refresh("values", {frame, name}, values => {
      state.ownCamera = values.camera;
      sliders.show(values.sliders, state.held);
    }) : null);
}

// After each load one picture comes first, or a slider's drag would only ever load.
let owesPicture = false;

function nextTask() {
  const load = refresh("project", {}, project => {
    acceptProject(project);
    owesPicture = project.ok;
  });
  if (state.isFaulty || !state.project || (load && !owesPicture)) {
    return load;
  }
  const entry = cache.get(state.frame);
  if (!entry) {
    return draw(state.frame, false);
  }
  const sharpen = () => entry.sharp ? null : draw(state.frame, true);
  return load ?? (state.project.sequence ? null : inspect()) ?? (state.isPlaying ? drawAhead() : sharpen());
}

async function run(task) {
  running = {...task, stop: new AbortController()};
  owesPicture = false;
  try {
    const answer = await ask({...task.question, trial: trial()}, running.stop.signal);
    if (answer) {
      task.accept(answer);
    }
  } catch (error) {
    if (error instanceof Fault) {
      wanted.project++; // whose answer says what is wrong
    } else {
      console.warn(error);
      await pause(1000);
    }
  }
  running = null;
}

async function work() {
  for (;;) {
    const task = state.isConnected ? nextTask() : null;
    showStatus(task);
    await (task ? run(task) : new Promise(resolve => { wake = resolve; }));
    update();
  }
}

// Only sharp frames are slow enough to be worth calling off. The next question ends their drawing.
function dropStaleTask() {
  if (!running?.question.sharp) {
    return;
  }
  const next = nextTask()?.question;
  const isStillWanted = next?.sharp && (state.isPlaying || next.frame === running.question.frame);
  if (!isStillWanted || running.count !== wanted.pictures) {
    running.stop.abort();
  }
}

// Showing

function showStatus(task) {
  let status = task ? "drawing" : "ready";
  if (!state.isConnected) {
    status = "disconnected";
  } else if (state.isFaulty) {
    status = "error";
  } else if (task?.question.sharp) {
    status = "sharpening";
  }
  $("status").value = $("status").dataset.state = status;
}

function showTrial() {
  const held = [...state.held.values()];
  showText("camera-text", state.camera ? cameraText(state.camera) : "");
  showText("key-text", keyText(held, seconds()));
  showText("flag-text", flagText(held));
  showText("cue-text", state.cues.length > 0 ? `keyrender-cues 1 live\n${trial().cues}` : "");
  $("reset-camera").hidden = !state.camera;
  $("reset-sliders").hidden = held.length === 0;
  $("reset-cues").hidden = state.cues.length === 0;
}

function showTime() {
  $("play").textContent = state.isPlaying ? "Pause" : "Play";
  $("clock").value = `${seconds().toFixed(2)} s \u00b7 frame ${state.frame} of ${state.project.frames}`;
  $("whole").hidden = !state.isZoomed;
  drawTimeline($("timeline"), state, cache);
  const shown = track();
  drawCurves($("curves"), shown, state.range, seconds());
  const isInRange = seconds() >= state.range.from && seconds() <= state.range.to;
  $("reading").value = shown && isInRange ? rounded([1, ...valueAt(shown, seconds())]).slice(1).join(", ") : "";
  for (const button of $("tracks").children) {
    button.setAttribute("aria-pressed", button.value === shown.name);
  }
}

function update() {
  const entry = cache.get(state.frame);
  if (entry) {
    cache.put(state.frame, entry);
    view.show(state.frame, entry);
  }
  dropStaleTask();
  wake();
  if (state.project) {
    showTrial();
    showTime();
  }
}

// Listening

function step(frames) {
  setPlaying(false);
  seek(state.frame + frames);
}

function pressKey(event) {
  const isTyping = event.target.matches("select") || (event.target.matches("input") && event.key !== " ");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  const stride = event.shiftKey ? 10 : 1;
  const action = [...$("actions").children].find(button => button.dataset.key === event.key);
  const act = {
    " ": () => setPlaying(!state.isPlaying),
    ArrowLeft: () => step(-stride),
    ArrowRight: () => step(stride),
    Home: () => step(-Infinity),
    End: () => step(Infinity),
  }[event.key] ?? (event.repeat || $("cues").hidden ? null : action?.onclick);
  if (act) {
    event.preventDefault();
    document.activeElement.blur(); // or Space would press a button too
    act();
  }
}

const buttons = {
  "play": () => setPlaying(!state.isPlaying),
  "first": () => step(-Infinity),
  "back": () => step(-1),
  "forward": () => step(1),
  "whole": () => setRange(0, Infinity),
  "go"() {
    const [x, , z] = rounded(state.picked.point);
    cue(`go ${x} ${z}`);
  },
  "reset-camera": () => moveCamera(() => null),
  "reset-cues"() {
    state.cues = [];
    reload();
  },
  "reset-sliders"() {
    state.held.clear();
    reload();
  },
};
Object.entries(buttons).forEach(([id, act]) => $(id).addEventListener("click", act));

for (const name of CHOICES) {
  $(name).addEventListener("change", () => {
    state.choices.set(name, $(name).value);
    reload();
  });
}
$("subject").addEventListener("change", () => chooseSubject($("subject").value));
for (const canvas of [$("timeline"), $("curves")]) {
  followPointer(canvas, state, {onSeek: time => step(Math.round(time * (state.project?.rate ?? 0)) - state.frame), onRange: setRange});
}
$("timeline").addEventListener("pointermove", event => {
  $("timeline").title = describeMarks($("timeline"), state, event);
});
addEventListener("keydown", pressKey);
addEventListener("resize", update);

watchFiles(revision => {
  state.isConnected = revision !== null;
  if (state.isConnected && revision !== state.revision) {
    state.revision = revision;
    reload();
  }
  update();
});
work();
