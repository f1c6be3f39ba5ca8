// Where coordinates lie on the outlines, which scripts/derive_maps.py drew by the same projections.
"use strict";

const radians = (degrees) => (degrees * Math.PI) / 180;

// Albers' equal-area projection, with the figures by which us-atlas places the states.
function albers(parallels, meridian, centre, scale, [left, top]) {
  const [lower, upper] = parallels.map((degrees) => Math.sin(radians(degrees)));
  const cone = (lower + upper) / 2;
  const plane = (latitude, offset) => {
    const radius = Math.sqrt(1 + lower * upper - 2 * cone * Math.sin(radians(latitude))) / cone;
    return [radius * Math.sin(cone * radians(offset)), radius * Math.cos(cone * radians(offset))];
  };
  const [centreX, centreY] = plane(...centre);
  return (latitude, longitude) => {
    const [x, y] = plane(latitude, longitude - meridian);
    return [left + scale * (x - centreX), top + scale * (y - centreY)];
  };
}

const lowerStates = albers([29.5, 45.5], -96, [38.7, -0.6], 1300, [487.5, 305]);
const alaska = albers([55, 65], -154, [58.5, -2], 455, [88.4, 566.3]);
const hawaii = albers([8, 18], -157, [19.9, -3], 1300, [221, 580.6]);

// A point belongs to the first country that `holds` it. A box is [left, top, right, bottom].
// The insets of Okinawa and Alaska are not to its scale.
const COUNTRIES = [
  {
    name: "japan",
    outlines: OUTLINES.japan,
    box: [0, 0, 920, 1010],
    frame: "M60,330h190l70,-70v-170", // sets off the inset of Okinawa
    unitsPerDegree: 55,
    unitsPerKilometre: 68 / 111,
    isToScale: (latitude) => latitude >= 27.1,
    holds: (latitude, longitude) =>
      latitude > 20 && latitude < 46 && longitude > (latitude > 34 ? 129.15 : 122.5) && longitude < 154,
    project: (latitude, longitude) =>
      latitude < 27.1 && longitude < 131.5
        ? [130 + (longitude - 127.6) * 170, 290 - (latitude - 26) * 190]
        : [(longitude - 129.3) * 55, (45.7 - latitude) * 68],
  },
  {
    name: "us",
    outlines: OUTLINES.us,
    box: [-20, 0, 970, 610],
    unitsPerDegree: 17,
    unitsPerKilometre: 1300 / 6371,
    isToScale: (latitude) => latitude < 50,
    holds: (latitude, longitude) =>
      longitude < -66 && (longitude < -129 ? latitude > 18 : latitude > 24 && latitude < 50),
    project: (latitude, longitude) =>
      (longitude > -129 ? lowerStates : latitude > 30 ? alaska : hawaii)(latitude, longitude),
  },
  {
    name: "elsewhere",
    outlines: {},
    unitsPerDegree: 50,
    holds: () => true,
    project: (latitude, longitude) => [longitude * 50, -latitude * 60],
  },
];

const countryOfPoint = (point) => COUNTRIES.find((country) => country.holds(...point));
const countryOfRegion = (code) =>
  COUNTRIES.find((country) => Object.hasOwn(country.outlines, code)) ?? COUNTRIES.at(-1);

function boxAround(points) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [box[0], box[1], box[2], box[3]] = [
      Math.min(box[0], x),
      Math.min(box[1], y),
      Math.max(box[2], x),
      Math.max(box[3], y),
    ];
  }
  return box;
}

// An outline has only absolute moves, and lines relative to them.
function cornersOf(outline) {
  let [x, y] = [0, 0];
  return [...outline.matchAll(/(M?)(-?[\d.]+),(-?[\d.]+)/g)].map(
    ([, isMove, across, down]) => ([x, y] = [Number(across) + (isMove ? 0 : x), Number(down) + (isMove ? 0 : y)]),
  );
}
