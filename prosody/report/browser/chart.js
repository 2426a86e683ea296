// Precision against recall: a curve for each system with probabilities, and a dot for its decisions.
const PLOT = { left: 40, top: 8, size: 215 };
const FIRST_HUE = 255;
const GOLDEN_ANGLE = 137.5; // keeps any number of hues apart

function hueStyle(system) {
  return `--hue:${FIRST_HUE + GOLDEN_ANGLE * view.condition.systems.indexOf(system)}`;
}

function precisionRecallChart(systems) {
  const x = (recall) => PLOT.left + PLOT.size * recall;
  const y = (precision) => PLOT.top + PLOT.size * (1 - precision);
  const label = (text, attributes) => make("text", { "text-anchor": "middle", ...attributes }, String(text));
  const chart = make("svg", { width: x(1) + 12, height: y(0) + 34, role: "img", "aria-label": "Precision and recall" });
  for (const tick of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(
      make("path", { class: "grid", d: `M${x(tick)} ${y(0)}V${y(1)}M${x(0)} ${y(tick)}H${x(1)}` }),
      label(100 * tick, { x: x(tick), y: y(0) + 14 }),
      label(100 * tick, { x: x(0) - 5, y: y(tick) + 4, "text-anchor": "end" }),
    );
  }
  chart.append(
    label("recall", { x: x(0.5), y: y(0) + 30 }),
    label("precision", { transform: `translate(9 ${y(0.5)}) rotate(-90)` }),
  );
  const shownLast = [...systems.filter((system) => system !== view.system), view.system];
  for (const system of shownLast) {
    const { curve, overall } = system.figures;
    const isShown = system === view.system;
    const d = `M${curve.map(([recall, precision]) => `${x(recall)} ${y(precision)}`).join("L")}`;
    const dot = { cx: x(overall.recall / 100), cy: y(overall.precision / 100), r: isShown ? 5 : 3.5 };
    const group = make("g", { style: hueStyle(system) }, make("title", {}, system.name));
    if (curve.length) group.append(make("path", { class: isShown ? "curve shown" : "curve", d }));
    group.append(make("circle", { class: "point", ...dot }));
    chart.append(group);
  }
  return chart;
}
