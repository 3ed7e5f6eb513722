import { phrase } from "../dom.js";
import { silence } from "../playback.js";
import { Meter } from "./meter.js";
import { noteMicrophone } from "./presence.js";

// The browser's clean-up distorts speech, and its gain control would hide how near a voice is.
const RAW_AUDIO = { noiseSuppression: false, echoCancellation: false, autoGainControl: false };
// Safari before 18.4 records only MP4/AAC.
const FORMATS = ["audio/webm;codecs=opus", "audio/ogg;codecs=opus", "audio/mp4"];
const BITS_PER_SECOND = 64_000;
const CHUNK_MS = 1000;
// A microphone clicks, and can drop sound, just after it opens.
const SETTLE_MS = 250;
const MUTED_MS = 4000;

const PROBLEMS = {
  NotAllowedError: "micBlocked",
  SecurityError: "micBlocked",
  NotFoundError: "micMissing",
  NotReadableError: "micBusy",
  MutedError: "micMuted",
};

const problemOf = (error) => PROBLEMS[error.name] ?? "micUnsupported";

/** What to tell her about an error from `Recorder.record`. */
export const explain = (error) => phrase(problemOf(error));

/** One press to start and one to stop. `state` is `idle`, `starting` or `recording`. */
export class Recorder {
  state = "idle";
  /** Stands for the microphone of the latest recording. */
  microphone = null;
  #finish = null;

  /** `panel` holds the meter and the clock. */
  constructor(panel, onChange) {
    this.meter = new Meter(panel);
    this.onChange = onChange;
  }

  /**
   * Record until `stop`, `interrupt` or the time limit. Call it inside a press.
   * Resolves to `{blob, interrupted}`, or to null if it ended before the cue.
   */
  async record({ maxSeconds, onChunk = () => {} }) {
    silence(true);
    this.meter.wake();
    this.#set("starting");
    const done = new AbortController();
    const whenDone = (release) =>
      done.signal.aborted ? release() : done.signal.addEventListener("abort", release);
    try {
      let cancelled = false;
      this.#finish = () => (cancelled = true);
      const stream = await navigator.mediaDevices.getUserMedia({ audio: RAW_AUDIO });
      // Let go after each take: while the microphone is open, an iPad plays sound faintly.
      whenDone(() => stream.getTracks().forEach((track) => track.stop()));
      if (cancelled) return null;
      navigator.wakeLock?.request("screen").then(
        (lock) => whenDone(() => lock.release()),
        () => {}, // An LMS's iframe may not allow it. A locked screen is still handled below.
      );
      const recording = await this.#capture(stream, maxSeconds, onChunk, done.signal);
      if (recording) noteMicrophone("");
      return recording;
    } catch (error) {
      noteMicrophone(problemOf(error));
      throw error;
    } finally {
      done.abort();
      silence(false);
      this.meter.stop();
      this.#finish = null;
      this.state = "idle";
    }
  }

  stop() {
    this.#finish?.(false);
  }

  interrupt() {
    this.#finish?.(true);
  }

  #capture(stream, maxSeconds, onChunk, signal) {
    const mimeType = FORMATS.find((format) => MediaRecorder.isTypeSupported(format));
    const media = new MediaRecorder(stream, { mimeType, audioBitsPerSecond: BITS_PER_SECOND });
    const [track] = stream.getAudioTracks();
    // The default device keeps its id when a headset takes over, but not its label.
    this.microphone = `${track.getSettings().deviceId} ${track.label}`;
    const chunks = [];
    // Anything that ends the take without our asking has cut it off.
    let interrupted = true;
    this.#finish = (cutOff) => {
      if (media.state === "inactive") return;
      interrupted = cutOff;
      media.stop();
    };
    const after = (ms, action) => {
      const timer = setTimeout(action, ms);
      signal.addEventListener("abort", () => clearTimeout(timer));
    };
    const cue = () => {
      if (track.muted) return track.addEventListener("unmute", cue, { once: true, signal });
      // A locked screen, a call or another app takes the microphone away.
      track.addEventListener("mute", () => this.interrupt(), { signal });
      this.meter.start(stream);
      this.#set("recording");
    };
    document.addEventListener("visibilitychange", () => document.hidden && this.interrupt(), {
      signal,
    });
    return new Promise((resolve, reject) => {
      after(MUTED_MS, () => track.muted && reject(new DOMException("", "MutedError")));
      media.onstart = () => after(SETTLE_MS, cue);
      media.ondataavailable = ({ data }) => {
        if (data.size) onChunk(chunks.push(data) - 1, data);
      };
      media.onstop = () => {
        const heard = this.state === "recording" && chunks.length > 0;
        resolve(heard ? { blob: new Blob(chunks, { type: chunks[0].type }), interrupted } : null);
      };
      media.start(CHUNK_MS);
      after(maxSeconds * 1000, () => this.stop());
    });
  }

  #set(state) {
    this.state = state;
    if (state === "recording") navigator.vibrate?.(40);
    this.onChange();
  }
}
