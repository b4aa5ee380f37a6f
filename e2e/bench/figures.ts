// How the benchmarks sum up and print their figures.

export function report(what: string, figure: number, limit: number, unit: string, aside: string): void {
  const verdict = figure <= limit ? "within" : "OVER";
  console.log(`\n${what}: ${figure.toFixed(0)} ${unit}, ${verdict} ${limit} ${unit} (${aside})`);
}

export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;
}
