/** The upper bounds of the response-time buckets, in milliseconds. */
export const LATENCY_BOUNDS = [10, 25, 50, 100, 250, 500, 1000, 2500, 5000, Infinity];
const MAX_STEPS = 60;

/** Responses over time and by latency, in a fixed amount of memory. */
export class Timings {
  stepSeconds = 0.125;
  steps: number[] = [];
  latencies = LATENCY_BOUNDS.map(() => 0);

  note(atSeconds: number, latencyMs = 0): void {
    while (atSeconds >= MAX_STEPS * this.stepSeconds) {
      const { steps } = this;
      this.steps = Array.from(
        { length: Math.ceil(steps.length / 2) },
        (_, index) => (steps[2 * index] ?? 0) + (steps[2 * index + 1] ?? 0),
      );
      this.stepSeconds *= 2;
    }
    const step = Math.floor(atSeconds / this.stepSeconds);
    while (this.steps.length <= step) this.steps.push(0);
    this.steps[step] = (this.steps[step] ?? 0) + 1;
    const bucket = LATENCY_BOUNDS.findIndex((bound) => latencyMs < bound);
    this.latencies[bucket] = (this.latencies[bucket] ?? 0) + 1;
  }
}
