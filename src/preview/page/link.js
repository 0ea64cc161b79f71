// Questions to the server, and the cache of the frames that it has drawn.

const client = Math.random();
const STALE = 409;
const FAULTY = 422;

// Thrown if the project has errors.
export class Fault extends Error {}

// Gives the response, or null if the question was overtaken or called off.
export async function ask(question, signal) {
  try {
    const body = JSON.stringify({client, ...question});
    const response = await fetch("ask", {method: "POST", body, signal});
    if (response.status === STALE) {
      return null;
    }
    if (response.status === FAULTY) {
      throw new Fault();
    }
    if (!response.ok) {
      throw new Error(`the server answered ${response.status}`);
    }
    return await (question.about === "frame" ? response.blob() : response.json());
  } catch (error) {
    if (signal?.aborted) {
      return null;
    }
    throw error;
  }
}

export function pause(milliseconds) {
  return new Promise(resolve => setTimeout(resolve, milliseconds));
}

// Reports the number of the files' revision whenever it changes, and null if the server is gone.
export async function watchFiles(report) {
  let known = null;
  for (;;) {
    let revision = null;
    try {
      const response = await fetch(known === null ? "revision" : `revision?known=${known}`);
      revision = response.ok ? await response.json() : null;
    } catch {
      revision = null;
    }
    report(revision);
    known = revision;
    if (revision === null) {
      await pause(1000);
    }
  }
}

// PNG files by frame number. Past its limit, it drops those that were shown longest ago.
export class FrameCache {
  constructor(mostBytes) {
    this.mostBytes = mostBytes;
    this.clear();
  }

  clear() {
    this.frames = new Map();
    this.bytes = 0;
  }

  // {blob, sharp}, or undefined.
  get(frame) {
    return this.frames.get(frame);
  }

  // Also makes it the last to be dropped.
  put(frame, entry) {
    this.remove(frame);
    this.frames.set(frame, entry);
    this.bytes += entry.blob.size;
    while (this.bytes > this.mostBytes && this.frames.size > 1) {
      this.remove(this.frames.keys().next().value);
    }
  }

  remove(frame) {
    this.bytes -= this.frames.get(frame)?.blob.size ?? 0;
    this.frames.delete(frame);
  }
}
