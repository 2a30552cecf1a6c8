// Numbers in words. The robot sends null for one that is not known, and may spell out one that is not finite.

export const NOT_FINITE = new Map([["NaN", "NaN"], ["Infinity", "∞"], ["-Infinity", "-∞"]]);

export function fixed(value, digits, unit = "") {
  if (!Number.isFinite(value)) return NOT_FINITE.get(String(value)) ?? "–";
  return `${value.toFixed(digits).replace(/^-(?=[0.]+$)/, "")} ${unit}`.trim();
}

export function quantity(value, unit = "") {
  if (!Number.isFinite(value)) return NOT_FINITE.get(String(value)) ?? "unknown";
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e15) return fixed(value, 0, unit);
  if (unit === "deg") return fixed(value, 6, unit); // of latitude, in which the third decimal is 100 m
  if (size < 1e-3 || size >= 1e12) return `${value.toExponential(1)} ${unit}`.trim();
  return fixed(value, 3, unit);
}

export const toDegrees = (radians) => (radians * 180) / Math.PI;

export const degrees = (radians) => (typeof radians === "number" ? `${fixed(toDegrees(radians), 1)}°` : "–");

export function duration(ms) {
  if (!Number.isFinite(ms)) return "–";
  if (ms >= 120_000) return fixed(ms / 60_000, 0, "min");
  if (ms >= 1000) return fixed(ms / 1000, 1, "s");
  if (ms >= 1 || ms === 0) return fixed(ms, Number.isInteger(ms) ? 0 : 1, "ms");
  return fixed(ms * 1000, ms < 0.01 ? 1 : 0, "µs");
}
