// The panel's widgets, and the text that they give to copy. Names from files go in only as text.

export const $ = id => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// To that many digits of the largest, so that rounding errors show as 0.
export function rounded(numbers, digits = 4) {
  const largest = Math.max(...numbers.map(Math.abs), 1e-30);
  const decimals = Math.max(0, Math.min(40, digits - 1 - Math.floor(Math.log10(largest))));
  return numbers.map(number => Number(number.toFixed(decimals)) + 0);
}

const list = numbers => numbers.length > 1 ? `[${numbers.join(", ")}]` : `${numbers[0]}`;

export function fillSelect(select, names, chosen) {
  select.replaceChildren(...names.map(name => new Option(name, name, false, name === chosen)));
}

// An empty text hides the box.
export function showText(id, text) {
  const box = $(id);
  const [pre, button] = box.children;
  box.hidden = !text;
  if (pre.textContent !== text) {
    pre.textContent = text;
    button.textContent = "Copy";
  }
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(pre);
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  });
}

export function showProblems(box, diagnostics) {
  box.replaceChildren(...diagnostics.map(({file, line, column, message, source}) => {
    const place = [file, line, column].filter(Boolean).join(":");
    const excerpt = source ? [element("pre", {}, source)] : [];
    return element("div", {className: "problem"}, element("b", {}, place), message, ...excerpt);
  }));
}

// An entry for a shot file's "cameras".
export function cameraText({position, target, fov, size}) {
  const points = rounded([...position, ...target], 5);
  const lens = size > 0 ? `"size": ${rounded([size])}` : `"fov": ${rounded([fov])}`;
  return `"view": {\n  "position": ${list(points.slice(0, 3))},\n  "target": ${list(points.slice(3))},\n  ${lens}\n}`;
}

// What --set calls it.
export function settingName({kind, name, property}) {
  if (kind === "variables") {
    return name;
  }
  return `${kind === "lights" ? "light." : ""}${name}.${property}`;
}

export const setting = held => `${settingName(held)}=${held.value.join(",")}`;

export function flagText(held) {
  const quoted = text => /^[\w.,=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  return held.map(one => `--set ${quoted(setting(one))}`).join(" ");
}

function groupBy(items, field) {
  const keys = [...new Set(items.map(item => item[field]))];
  return keys.map(key => [JSON.stringify(key), items.filter(item => item[field] === key)]);
}

// Members for a shot file, with a key at that time for each value.
export function keyText(held, seconds) {
  const time = Number(seconds.toFixed(4));
  const track = one => `    "${one.property}": [{"time": ${time}, "value": ${list(one.value)}}]`;
  const subject = ([name, tracks]) => `  ${name}: {\n${tracks.map(track).join(",\n")}\n  }`;
  const section = ([kind, all]) => `${kind}: {\n${groupBy(all, "name").map(subject).join(",\n")}\n}`;
  return groupBy(held, "kind").map(section).join(",\n");
}

export class Sliders {
  // `onHold` is given the slider's description, with its new value.
  constructor(box, onHold) {
    Object.assign(this, {box, onHold, layout: "", rows: [], sliders: []});
  }

  makeRow(index, component) {
    const slider = this.sliders[index];
    const letter = slider.value.length > 1 ? (slider.property === "colour" ? "rgb" : "xyz")[component] : "";
    const input = element("input", {type: "range", step: "any"});
    const output = element("output", {});
    input.dataset.set = `${settingName(slider)} ${letter}`.trim();
    input.addEventListener("input", () => {
      const own = this.sliders[index];
      const [, value] = rounded([own.most - own.least, input.valueAsNumber]);
      own.value = rounded(own.value);
      own.value[component] = Math.max(Number(input.min), Math.min(Number(input.max), value));
      output.value = own.value[component];
      this.onHold({...own, value: [...own.value]});
    });
    const label = element("label", {className: "slider"}, `${slider.property} ${letter}`, input, output);
    this.rows.push({index, component, input, output, label});
    return label;
  }

  build() {
    this.rows = [];
    this.box.replaceChildren(...this.sliders.flatMap(({kind, name, value}, index) => {
      const before = this.sliders[index - 1];
      const isNew = before?.name !== name || before.kind !== kind;
      const heading = element("h3", {}, element("span", {}, `${kind.slice(0, -1)} `), name);
      return [...(isNew ? [heading] : []), ...value.map((_, component) => this.makeRow(index, component))];
    }));
  }

  // The elements are kept while they stand for the same things, so that a drag goes on.
  show(sliders, held) {
    this.sliders = sliders.map(slider => held.get(settingName(slider)) ?? slider);
    const layout = sliders.map(slider => `${settingName(slider)} ${slider.value.length}`).join("\n");
    if (layout !== this.layout) {
      this.layout = layout;
      this.build();
    }
    for (const {index, component, input, output, label} of this.rows) {
      const slider = this.sliders[index];
      const value = slider.value[component];
      const isHeld = held.has(settingName(slider));
      label.classList.toggle("held", isHeld);
      if (!isHeld || input.min === "") {
        Object.assign(input, {min: Math.min(slider.least, value), max: Math.max(slider.most, value), value});
      }
      output.value = rounded([slider.most - slider.least, value])[1];
    }
  }
}
