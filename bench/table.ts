/** Prints a Markdown table row by row, since a row can take a minute. */
export function startTable(title: string, columns: string[]): void {
  console.log(`\n## ${title}\n`);
  printRow(columns);
  printRow(columns.map((_, index) => (index === 0 ? '---' : '--:')));
}

export function printRow(cells: (string | number)[]): void {
  console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? rounded(cell) : cell)).join(' | ')} |`);
}

export function rounded(value: number): string {
  return value.toFixed(Number.isInteger(value) || value >= 30 ? 0 : value >= 3 ? 1 : 2);
}

/** Marks a figure that misses its target, which also fails the run. */
export function judged(figure: string, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return isMet ? figure : `**${figure}, missed**`;
}
