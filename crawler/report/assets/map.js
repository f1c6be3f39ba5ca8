// Regions shaded by count, and records with coordinates as points. Both lead to their lists.
"use strict";

const pointSpacing = () => (PHONE.matches ? 44 : 30); // pixels; nearer points are drawn as one
const FINGER = 32; // pixels by which a tap may miss a region
const DEEPEST_ZOOM = 14;
const NAMED_POINTS = 12;
const REGIONS_RANKED = 10;

// The countries that have some of the counted regions, the fullest first, each with its own counts.
function byCountry(counts) {
  const total = (country) => country.counts.reduce((sum, [, count]) => sum + count, 0);
  const countsOf = (country) => [...counts].filter(([code]) => code !== NONE && countryOfRegion(code) === country);
  return COUNTRIES.map((country) => ({ country, counts: countsOf(country) })).sort((a, b) => total(b) - total(a));
}

// Most regions are smaller than a finger, so a tap goes to the nearest that has records.
function goToNearestRegion({ target, currentTarget, clientX, clientY }) {
  if (target.closest("a")) return;
  const distance = (shape) => {
    const { left, top, width, height } = shape.getBoundingClientRect();
    return shape === target ? 0 : Math.hypot(left + width / 2 - clientX, top + height / 2 - clientY);
  };
  const [nearest] = [...currentTarget.querySelectorAll("[data-link]")].sort((a, b) => distance(a) - distance(b));
  if (nearest && distance(nearest) <= FINGER) location.hash = nearest.dataset.link;
}

// The regions are also listed beside it, so the keyboard passes over them here.
function Outlines({ country, counts, link, chosen }) {
  const [byRegion, most] = [new Map(counts), largest(counts.map(([, count]) => count))];
  const shapes = Object.entries(country.outlines).map(([code, outline]) => {
    const count = byRegion.get(code) ?? 0;
    const shade = chosen ? `shade${Number(chosen.includes(code))}` : shadeOf(count, most);
    const shape = html`<path class=${shade} d=${outline} data-link=${count ? link(code) : undefined}>
      <title>${regionName(code)}: ${formatNumber(count)}</title>
    </path>`;
    return count && !PHONE.matches ? html`<a href=${link(code)} data-count=${count} tabindex="-1">${shape}</a>` : shape;
  });
  return html`<g aria-hidden="true">${country.frame && html`<path class="frame" d=${country.frame} />`}${shapes}</g>`;
}

function Legend({ counts }) {
  const most = largest(counts.map(([, count]) => count));
  const steps = most ? [...shadeSteps(most)] : [];
  return html`<figcaption aria-hidden="true">
    ${steps.map(([least, step]) => html`<span><i class="shade${step}" />${formatNumber(least)}${least < most && "+"}</span>`)}
  </figcaption>`;
}

function RegionMap({ country, counts, link, box = country.box, chosen, children }) {
  const [left, top, right, bottom] = box;
  return html`<figure class="map">
    <svg
      viewBox="${left} ${top} ${right - left} ${bottom - top}"
      role="group"
      aria-label=${WORDS.countries[country.name]}
      onClick=${goToNearestRegion}
    >
      <${Outlines} ...${{ country, counts, link, chosen }} />
      ${children}
    </svg>
    ${!chosen && html`<${Legend} counts=${counts} />`}
  </figure>`;
}

// What to show: the chosen points, else the chosen regions, else the country. All but a whole country get a square.
function boxFor(state, country, points) {
  const places = points.map((point) => country.project(...point));
  const outlines = (state.region ?? []).map((code) => own(country.outlines, code) ?? "").flatMap(cornersOf);
  const followsPoints = places.length && (state.at || state.municipality || !country.box);
  if (!followsPoints && !outlines.length) return boxAround([country.box.slice(0, 2), country.box.slice(2), ...places]);
  const [left, top, right, bottom] = boxAround(followsPoints ? places : places.concat(outlines));
  const half = 0.62 * Math.max(right - left, bottom - top, country.unitsPerDegree / 500);
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return [x - half, y - half, x + half, y + half];
}

// The records of each cell of a grid, at their centre. Cells halve with each zoom, so they lie within those chosen.
function cellsOf(located, zoom) {
  const cells = new Map();
  for (const position of located) {
    const point = valueAt("point", position);
    const number = cellOf(point, zoom);
    if (!cells.has(number)) cells.set(number, { number, position, count: 0, centre: [0, 0] });
    const cell = cells.get(number);
    cell.count += 1;
    for (const axis of [0, 1]) cell.centre[axis] += (point[axis] - cell.centre[axis]) / cell.count;
  }
  return [...cells.values()];
}

// Each cell joins a fuller one that would otherwise cover it.
function clustersOf(cells, country, spacing) {
  const clusters = [];
  for (const { number, position, count, centre } of cells.sort((a, b) => b.count - a.count)) {
    const [x, y] = country.project(...centre);
    const near = clusters.find((other) => Math.hypot(other.x - x, other.y - y) < spacing);
    if (near) Object.assign(near, { count: near.count + count, cells: [...near.cells, number] });
    else clusters.push({ x, y, position, count, cells: [number] });
  }
  return clusters;
}

// A bar of a round length, since a map that shows only points says nothing else of its size.
function Scale({ country, box: [left, top, right, bottom] }) {
  const unitsPerMetre = country.unitsPerKilometre / 1000;
  const most = (right - left) / 4 / unitsPerMetre;
  const metres = [5, 2, 1].map((step) => step * 10 ** Math.floor(Math.log10(most))).find((length) => length <= most);
  const unit = (bottom - top) / 400;
  return html`<g class="scale" transform="translate(${left} ${bottom}) scale(${unit})">
    <path d="M12,-16v4h${(metres * unitsPerMetre) / unit}v-4" />
    <text x="12" y="-21">${metres < 1000 ? `${metres} m` : `${metres / 1000} km`}</text>
  </g>`;
}

function Points({ state, country, box, located, records }) {
  const pixels = PHONE.matches ? Math.min(innerWidth - 62, 480) : 480;
  const unit = (box[2] - box[0]) / pixels;
  const spacing = pointSpacing() * unit;
  const fitting = Math.min(Math.ceil(Math.log2(country.unitsPerDegree / spacing)), DEEPEST_ZOOM);
  const zoom = Math.max(fitting, ...(state.at ?? []).map((part) => parseInt(part) || fitting));
  const inCountry = cellsOf(located, zoom).filter((cell) => countryOfPoint(cell.centre) === country);
  const clusters = clustersOf(inCountry, country, spacing);
  return clusters.map(({ x, y, position, count, cells }) => {
    const at = [zoom, ...cells].join("_");
    const title = count === 1 && records.has(position) ? titleOf(records.get(position)) : "";
    const isNamed = title && clusters.length <= NAMED_POINTS && (state.at || state.municipality);
    return html`<a key=${at} class="point" href=${linkTo(state, { at })} data-count=${count}>
      <title>${title || WORDS.records(count)}</title>
      <g transform="translate(${x} ${y}) scale(${unit})">
        <circle class="reach" r=${pointSpacing() / 2 + 1} />
        <circle r=${count === 1 ? 6 : 7 + 2.6 * formatNumber(count).length} />
        ${count > 1 && html`<text dy="0.35em">${formatNumber(count)}</text>`}
        ${isNamed && html`<text class="name" y="20" lang=${languageOf(title)}>${title.replace(/^(.{11}).{2,}/u, "$1…")}</text>`}
      </g>
    </a>`;
  });
}

// Beside the map are the regions, or the municipalities of those that were chosen.
function Areas({ state, counts }) {
  const name = state.region ? "municipality" : "region";
  const areas = state.region ? [...countChoices(state, name)].slice(0, REGIONS_RANKED) : counts;
  const link = (choice) => linkTo(state, { [name]: choice });
  return html`<div>
    <${Ranking} counts=${areas.slice(0, REGIONS_RANKED)} name=${FACETS[name].name} link=${link} />
    <p class="chips">
      ${areas.slice(REGIONS_RANKED).map(([code, count]) => html`<${Count} href=${link(code)} name=${regionName(code)} count=${count} />`)}
    </p>
  </div>`;
}

function MapView({ state, positions, records }) {
  const located = positions.filter((position) => valueAt("point", position));
  const points = tally("point", located).values;
  const link = (region) => linkTo(state, { region });
  const maps = byCountry(countChoices(state, "region")).flatMap(({ country, counts }) => {
    const itsPoints = points.filter((point) => countryOfPoint(point) === country);
    const hasRegions = !state.at && counts.some(([code]) => state.region?.includes(code) ?? true);
    if (!hasRegions && !itsPoints.length) return [];
    const hasScale = (state.at || state.municipality) && itsPoints.length > 0 && country.isToScale?.(...itsPoints[0]);
    const box = (country.box || itsPoints.length > 0) && boxFor(state, country, itsPoints);
    return html`<section key=${country.name} class="card beside" aria-label=${WORDS.countries[country.name]}>
      ${
        box &&
        html`<${RegionMap} ...${{ country, counts, link, box }} chosen=${state.region ?? (state.at && [])}>
          <${Points} ...${{ state, country, box, located, records }} />
          ${hasScale && html`<${Scale} ...${{ country, box }} />`}
        <//>`
      }
      ${hasRegions && html`<${Areas} ...${{ state, counts }} />`}
    </section>`;
  });
  const isPartial = located.length > 0 && located.length < positions.length;
  return [maps, isPartial && html`<p class="note">${WORDS.onlySomePoints}</p>`];
}
