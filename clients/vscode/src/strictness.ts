export interface Strictness {
  sensitivity: string;
  threshold: number | null;
}

const SENSITIVITIES = ["low", "medium", "high"];

/** The setting that flags one step more (+1) or less (-1), or undefined at the end of the scale. */
export function step(now: Strictness, direction: 1 | -1): [key: keyof Strictness, value: string | number] | undefined {
  if (now.threshold === null) {
    const sensitivity = SENSITIVITIES[SENSITIVITIES.indexOf(now.sensitivity) + direction];
    return sensitivity ? ["sensitivity", sensitivity] : undefined;
  }
  const threshold = Math.min(1, Math.max(0, Math.round(100 * now.threshold - 10 * direction) / 100));
  return threshold === now.threshold ? undefined : ["threshold", threshold];
}
