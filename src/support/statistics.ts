const Z_95 = 1.96;

export interface Proportion {
  hits: number;
  total: number;
  /** The rate and its 95% Wilson interval. Null with nothing to count. */
  rate: number | null;
  low: number | null;
  high: number | null;
}

export function proportion(hits: number, total: number): Proportion {
  if (total === 0) return { hits, total, rate: null, low: null, high: null };
  const rate = hits / total;
  const scale = 1 + Z_95 ** 2 / total;
  const centre = (rate + Z_95 ** 2 / (2 * total)) / scale;
  const margin = (Z_95 * Math.sqrt((rate * (1 - rate)) / total + Z_95 ** 2 / (4 * total ** 2))) / scale;
  return { hits, total, rate, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}

export function describeProportion({ hits, total, rate, low, high }: Proportion): string {
  return rate === null ? 'none' : `${rate.toFixed(2)} (${hits}/${total}, ${low?.toFixed(2)}–${high?.toFixed(2)})`;
}
