// Reads a sum as people type it or copy it from a price tag.

const UNITS = { 千: 1e3, 万: 1e4, 億: 1e8 };
const LARGEST = 1e15;

/**
 * Takes `１，５００`, `1 500`, `1,00,000`, `1.500,50`, `12,5`, `€20` and `3万`.
 * @param {string} typed
 * @param {number} decimals Those of the currency. With none, `50.000` is fifty thousand.
 * @returns {number | undefined}
 */
export function readAmount(typed, decimals) {
  const plain = typed.normalize("NFKC").replaceAll("、", ",").replaceAll("。", ".").replace(/[\s'’\p{Sc}]|円$/gu, "");
  const [, figure, unit] = plain.match(/^([\d.,]*\d[.,]?)([千万億]?)$/) ?? [];
  if (!figure) return undefined;
  const amount = Number(withDecimalPoint(figure, decimals === 0 && !unit)) * (UNITS[unit] ?? 1);
  return amount < LARGEST ? amount : undefined;
}

function withDecimalPoint(figure, isWhole) {
  if (/^[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*|,)?$/.test(figure)) return figure.replaceAll(",", "");
  const isDotted = /^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(figure) && (isWhole || /\..*[.,]/.test(figure));
  return (isDotted ? figure.replaceAll(".", "") : figure).replace(",", ".");
}
