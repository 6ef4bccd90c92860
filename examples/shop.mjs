// Renders a page every 10 ms for 24 seconds, while two timers do heavier work now and then. The
// viewer's heat map shows those as patterns, where a flame graph would only add them up.
const products = Array.from({ length: 30_000 }, (_, id) => ({ id, price: (id * 7919) % 1000 }));

function renderRow({ id, price }) {
  return `<tr><td>${id}</td><td>${(price / 7).toFixed(2)}</td></tr>`;
}

function renderPage() {
  return products.slice(0, 1500).map(renderRow).join("");
}

function rebuildIndex() {
  return products.map(({ id, price }) => `${price}/${id}`).sort();
}

function saveSnapshot() {
  return structuredClone([products, JSON.parse(JSON.stringify(products))]);
}

const timers = [
  setInterval(renderPage, 10),
  setInterval(rebuildIndex, 1030),
  setInterval(saveSnapshot, 3300),
];
setTimeout(() => timers.forEach(clearInterval), 24_000);
